import { z } from 'zod';
import { comingTimes, listKnownChats, lookAtChat, trySchedule } from '../../../../../application/posts/lookups.js';
import { ok } from '../../../../../domain/kernel/result.js';
import { type Route, route } from '../../frame/route.js';
import { formatTime, identifier, pageOf, pageQuery, timeAnswer, timeInput } from '../../frame/schemas.js';
import { senderInput } from '../kernel/schemas.js';
import { chatText, repeatInput, repeatOf } from './schemas.js';

const maxTimes = 100;

const chatAnswer = z.object({ id: z.int(), type: z.string(), title: z.string(), username: z.string().nullable() });

export const postLookupRoutes = (timezone: string): Route[] => [
  route({
    method: 'GET',
    path: '/telegram/chats',
    summary: 'List the channels and groups that the bot has met. It may since have lost its rights in one',
    right: 'list every chat',
    query: pageQuery,
    answer: pageOf(chatAnswer),
    handle: ({ app, actor, query }) => listKnownChats(app, actor, query),
  }),
  route({
    method: 'GET',
    path: '/telegram/chats/{chatId}',
    summary: 'Ask Telegram whether the bot may post in a channel or group',
    right: 'list every chat',
    params: z.object({ chatId: chatText }),
    query: z.strictObject({ sender: senderInput.optional() }),
    answer: z.object({ chat: chatAnswer.nullable().describe('Null if the bot sees none'), botMayPost: z.boolean() }),
    handle: ({ app, actor, params, query }) => lookAtChat(app, actor, params.chatId, query.sender),
  }),
  route({
    method: 'POST',
    path: '/previews/times',
    summary: 'Show the first times of a schedule. Nothing is saved',
    right: 'preview content',
    body: z.strictObject({
      repeat: repeatInput,
      sendAt: timeInput.nullable().optional().describe('Its start'),
      seriesId: identifier.optional().describe('The series that would be given this schedule'),
    }),
    answer: z.object({ times: z.array(timeAnswer) }),
    async handle({ app, actor, body }) {
      const found = await trySchedule(app, actor, { ...body, repeat: repeatOf(body.repeat, timezone) });
      return found.ok ? ok({ times: found.value.map(formatTime) }) : found;
    },
  }),
  route({
    method: 'GET',
    path: '/publications/{id}/times',
    summary: "List a series' coming times within a span",
    right: 'see every post',
    params: z.object({ id: identifier }),
    query: z.strictObject({ from: timeInput, to: timeInput.describe('Not included') }),
    answer: z.object({
      times: z.array(timeAnswer).describe(`The first ${maxTimes}`),
      more: z.boolean(),
    }),
    async handle({ app, actor, params: { id }, query }) {
      const found = await comingTimes(app, actor, id, { ...query, limit: maxTimes + 1 });
      if (!found.ok) return found;
      return ok({ times: found.value.slice(0, maxTimes).map(formatTime), more: found.value.length > maxTimes });
    },
  }),
];
