import { z } from 'zod';
import { dataInput } from '../../../../../application/content/data-schema.js';
import { mailContentAnswer } from '../../../../../application/content/mail/content.js';
import { contentAnswer } from '../../../../../application/content/telegram/content-schema.js';
import { contentWarnings } from '../../../../../application/content/warnings.js';
import {
  cancelMessage,
  resolveMessage,
  retryMessage,
  sendMessage,
} from '../../../../../application/messages/commands.js';
import { getMessage, listMessages, type MessageView } from '../../../../../application/messages/queries.js';
import { createOnce } from '../../../../../application/runtime/idempotency.js';
import { onUnknownPolicies } from '../../../../../domain/delivery/delivery.js';
import { resolutions } from '../../../../../domain/delivery/target.js';
import { channels } from '../../../../../domain/kernel/channel.js';
import type { Result } from '../../../../../domain/kernel/result.js';
import { defaultSender } from '../../../../../domain/kernel/sender.js';
import { messageStatuses } from '../../../../../domain/messages/status.js';
import { categories } from '../../../../../domain/people/consent.js';
import { route, type Route } from '../../frame/route.js';
import {
  formatOptionalTime,
  formatTime,
  identifier,
  pageOf,
  pageQuery,
  showing,
  timeAnswer,
} from '../../frame/schemas.js';
import { shownPage } from '../kernel/pages.js';
import { optionalReasonFields, showOptionalReason } from '../kernel/reasons.js';
import { warned, warnings } from '../kernel/warnings.js';
import { attachment, messageInput } from './schemas.js';

export const messageAnswer = z.object({
  id: z.string(),
  status: z.enum(messageStatuses),
  ...optionalReasonFields(),
  channel: z.enum(channels),
  sender: z.string(),
  subscriberId: z.string(),
  category: z.enum(categories).nullable(),
  content: z.union([mailContentAnswer, contentAnswer]),
  data: dataInput,
  attachments: z.array(attachment),
  onUnknown: z.enum(onUnknownPolicies),
  silent: z.boolean(),
  linkPreview: z.boolean(),
  attempts: z.int(),
  possibleDuplicate: z.boolean(),
  messageIds: z.array(z.int()),
  createdAt: timeAnswer,
  sendAt: timeAnswer.nullable(),
  sentAt: timeAnswer.nullable(),
});

export function showMessage(view: MessageView): z.output<typeof messageAnswer> {
  const { id, status, reason, channel, subscriberId, category, content, onUnknown } = view;
  const {
    attempts,
    possibleDuplicate,
    messageIds,
    data = {},
    attachments = [],
    silent = false,
    linkPreview = true,
  } = view;
  return {
    id,
    ...{ status, ...showOptionalReason(reason), channel, subscriberId, category, content, onUnknown },
    ...{ data, attachments, silent, linkPreview, attempts, possibleDuplicate, messageIds },
    sender: view.sender ?? defaultSender,
    createdAt: formatTime(view.createdAt),
    sendAt: formatOptionalTime(view.sendAt),
    sentAt: formatOptionalTime(view.sentAt),
  };
}

const shown = showing(showMessage);

const params = z.object({ id: identifier });

export function messageRoutes(): Route[] {
  const about = (method: 'GET' | 'POST', path: string, summary: string, perform: typeof getMessage): Route =>
    route({
      method,
      path,
      summary,
      right: method === 'GET' ? 'read single messages' : 'handle single messages',
      params,
      answer: messageAnswer,
      handle: async ({ app, actor, params: { id } }) => shown(await perform(app, actor, id)),
    });

  return [
    route({
      method: 'POST',
      path: '/messages',
      summary: 'Send one message to one subscriber or address, ahead of all broadcasts',
      right: 'handle single messages',
      body: messageInput,
      idempotent: true,
      status: 201,
      answer: messageAnswer.extend({ warnings }),
      async handle({ app, actor, body, idempotency }) {
        const create = (id: string): Promise<Result<MessageView>> => sendMessage(app, actor, id, body);
        const sent = await createOnce(app, idempotency, create, (id) => getMessage(app, actor, id));
        return warned(shown(sent), () => contentWarnings(app, body.content));
      },
    }),
    route({
      method: 'GET',
      path: '/messages',
      summary: 'List single messages, newest first',
      right: 'read single messages',
      query: pageQuery.extend({ subscriberId: identifier.optional(), status: z.enum(messageStatuses).optional() }),
      answer: pageOf(messageAnswer),
      handle: async ({ app, actor, query }) => shownPage(await listMessages(app, actor, query), showMessage),
    }),
    about('GET', '/messages/{id}', 'Read a single message and what became of it', getMessage),
    about('POST', '/messages/{id}/cancel', 'Cancel a single message that has not gone', cancelMessage),
    about('POST', '/messages/{id}/retry', 'Try a failed single message again', retryMessage),
    route({
      method: 'POST',
      path: '/messages/{id}/resolve',
      summary: 'Settle a single message whose status is unknown',
      right: 'handle single messages',
      params,
      body: z.strictObject({ outcome: z.enum(resolutions) }),
      answer: messageAnswer,
      handle: async ({ app, actor, params: { id }, body }) => shown(await resolveMessage(app, actor, id, body.outcome)),
    }),
  ];
}
