import { z } from 'zod';
import { contentInput } from '../../../../../application/content/telegram/content-schema.js';
import { answer, type Mark, markConversation } from '../../../../../application/conversations/commands.js';
import { readConversation, readEntryFile } from '../../../../../application/conversations/entries.js';
import { listConversations } from '../../../../../application/conversations/inbox.js';
import { getMessage } from '../../../../../application/messages/queries.js';
import { getPerson } from '../../../../../application/people/same-person.js';
import { createOnce } from '../../../../../application/runtime/idempotency.js';
import type { Actor } from '../../../../../domain/access/actor.js';
import { ok } from '../../../../../domain/kernel/result.js';
import { noSuchSubscriber } from '../../../../../domain/people/subscriber-rules.js';
import { conversationStatuses } from '../../../../../projections/conversations/conversations.js';
import { paramOf, rawRoute, route, type Route } from '../../frame/route.js';
import { identifier, pageQuery, showing, showPage } from '../../frame/schemas.js';
import { sendBotFile } from '../content/bot-files.js';
import { messageAnswer, showMessage } from '../messages/messages.js';
import { entryAnswer, itemAnswer, showEntry, showItem, showState, stateAnswer } from './schemas.js';

const params = z.object({ subscriberId: identifier });
const nextCursor = z.string().nullable();

const marking = (mark: Mark, summary: string): Route =>
  route({
    method: 'POST',
    path: `/conversations/{subscriberId}/${mark}`,
    summary,
    right: 'answer in the inbox',
    params,
    body: z.strictObject({
      replies: z.int().min(0).optional().describe('As you last read it. If more have come since, nothing is marked'),
    }),
    answer: stateAnswer,
    handle: async ({ app, actor, params: { subscriberId }, body }) =>
      showing(showState)(await markConversation(app, actor, subscriberId, mark, body.replies)),
  });

export const conversationRoutes = (): Route[] => [
  route({
    method: 'GET',
    path: '/conversations',
    summary: 'List conversations: the unread first, and then the latest',
    right: 'read the inbox',
    query: pageQuery.extend({
      status: z.enum(conversationStatuses).optional(),
      q: z.string().trim().max(200).optional().describe('Words of a name or a message, a username, an email or an id'),
    }),
    answer: z.object({
      items: z.array(itemAnswer),
      nextCursor,
      unread: z.int().describe('How many conversations have unread replies, whatever the filters'),
    }),
    async handle({ app, actor, query }) {
      const found = await listConversations(app, actor, query);
      return found.ok ? ok({ ...showPage(found.value, showItem), unread: found.value.unread }) : found;
    },
  }),
  route({
    method: 'GET',
    path: '/conversations/{subscriberId}',
    summary: "Read one person's replies and the answers to them, oldest first. It marks nothing as read",
    right: 'read the inbox',
    params,
    query: pageQuery.extend({ order: z.enum(['oldest', 'newest']).default('oldest') }),
    answer: z.object({ items: z.array(entryAnswer), nextCursor, conversation: stateAnswer.nullable() }),
    async handle({ app, actor, params: { subscriberId }, query: { order, ...page } }) {
      const found = await readConversation(app, actor, subscriberId, { ...page, descending: order === 'newest' });
      if (!found.ok) return found;
      const { conversation } = found.value;
      const reader = await getPerson(app, subscriberId);
      if (!reader) return noSuchSubscriber();
      return ok({
        ...showPage(found.value, (entry) => showEntry(entry, reader)),
        conversation: conversation ? showState(conversation) : null,
      });
    },
  }),
  route({
    method: 'POST',
    path: '/conversations/{subscriberId}/reply',
    summary: 'Answer a person. It goes as a single message, through the bot that they last wrote to',
    right: 'answer in the inbox',
    params,
    body: z.strictObject({ content: contentInput }),
    idempotent: true,
    status: 201,
    answer: messageAnswer,
    async handle({ app, actor, params: { subscriberId }, body, idempotency }) {
      const create = (id: string): ReturnType<typeof answer> => answer(app, actor, id, subscriberId, body.content);
      return showing(showMessage)(await createOnce(app, idempotency, create, (id) => getMessage(app, actor, id)));
    },
  }),
  marking('read', 'Mark a conversation as read'),
  marking('close', "Close a conversation. The person's next message opens it again"),
  marking('reopen', 'Open a closed conversation again'),
  rawRoute({
    method: 'GET',
    path: '/conversations/{subscriberId}/files/{id}/{place}',
    summary: 'Fetch a photo, voice or other file of one message in a conversation, by its place among the media',
    right: 'read the inbox',
    params: params.extend({ id: identifier, place: z.string().describe('From 0') }),
    produces: 'application/octet-stream',
    async serve({ app, actor, request, response }) {
      const param = (name: string): string => paramOf(request, name);
      const file = await readEntryFile(app, actor as Actor, param('subscriberId'), param('id'), Number(param('place')));
      sendBotFile(response, file);
    },
  }),
];
