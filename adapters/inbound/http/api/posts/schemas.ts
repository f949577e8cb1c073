import { z } from 'zod';
import { contentAnswer, contentInput } from '../../../../../application/content/telegram/content-schema.js';
import { postOrSeriesStatuses } from '../../../../../application/posts/queries.js';
import { postVersion } from '../../../../../application/posts/version.js';
import type { PostOrSeriesView } from '../../../../../application/posts/views.js';
import { onUnknownPolicies } from '../../../../../domain/delivery/delivery.js';
import { defaultSender } from '../../../../../domain/kernel/sender.js';
import type { Repeat } from '../../../../../domain/posts/schedule.js';
import {
  formatOptionalTime,
  formatTime,
  identifier,
  pageQuery,
  timeAnswer,
  timeInput,
  versionAnswer,
} from '../../frame/schemas.js';
import { amendmentAnswer, showAmendment } from '../amendments/schemas.js';
import { optionalReasonFields, showOptionalReason } from '../kernel/reasons.js';
import { senderInput } from '../kernel/schemas.js';

const badChat = "expected a chat's id, such as -1001234567890, or its @username";

export const chatText = z
  .string()
  .regex(/^(@[a-z]\w{1,31}|-?[1-9]\d{0,14})$/i, badChat)
  .transform((text) => (text.startsWith('@') ? text : Number(text)));

const chatId = z.union([z.int().refine((id) => id !== 0, badChat), chatText], badChat);

export const repeatInput = z
  .strictObject({
    cron: z.string().max(200).optional().describe('Five fields, such as "0 9 * * 1-5"'),
    timezone: z.string().max(64).optional().describe("With cron: an IANA zone; the service's own by default"),
    everyMinutes: z.number().optional(),
  })
  .refine(
    ({ cron, timezone, everyMinutes }) =>
      everyMinutes === undefined ? cron !== undefined : cron === undefined && timezone === undefined,
    'expected either cron with a timezone, or everyMinutes',
  );

export function repeatOf(given: z.output<typeof repeatInput>, ownZone: string): Repeat {
  const { cron = '', timezone = ownZone, everyMinutes } = given;
  return everyMinutes === undefined ? { cron, timezone } : { everyMinutes };
}

const options = z.strictObject({
  sendAt: timeInput.nullable().optional().describe('Null or absent means now. For a series, its start'),
  expiresAt: timeInput.nullable().optional().describe('A post still unsent then fails; a series ends'),
  repeat: repeatInput.optional().describe('Makes it a series'),
  onUnknown: z.enum(onUnknownPolicies).optional().describe('For a post that may have appeared; hold by default'),
  silent: z.boolean().optional(),
  pin: z.boolean().optional(),
  linkPreview: z.boolean().optional().describe('True by default'),
  tracking: z.boolean().optional().describe('Counts clicks on its links; off by default'),
  topicId: z.int().positive().nullable().optional().describe("A forum's topic"),
});

export const postInput = options.extend({
  sender: senderInput.optional(),
  chatId,
  content: contentInput,
  authorId: identifier.nullable().optional().describe('The subscriber who hears of failures and doubts'),
});

export const postChanges = options.extend({ content: contentInput.optional() });

export const postQuery = pageQuery.extend({
  chatId: chatText.optional(),
  status: z.enum(postOrSeriesStatuses).optional(),
  kind: z.enum(['post', 'series']).optional(),
  seriesId: identifier.optional().describe("That series' occurrences"),
  from: timeInput.optional().describe("Of a post's sendAt, or a series' next time"),
  to: timeInput.optional().describe('Not included'),
  order: z.enum(['asc', 'desc']).default('asc'),
});

export const postAnswer = z.object({
  id: z.string(),
  version: versionAnswer,
  kind: z.enum(['post', 'series']),
  status: z.enum(postOrSeriesStatuses).describe('A series is scheduled, paused or, once ended, cancelled'),
  ...optionalReasonFields('Why it has this status; while it waits, the trouble it last met'),
  sender: z.string(),
  chatId: z.union([z.int(), z.string()]),
  content: contentAnswer,
  sendAt: timeAnswer,
  expiresAt: timeAnswer.nullable(),
  onUnknown: z.enum(onUnknownPolicies),
  silent: z.boolean(),
  pin: z.boolean(),
  linkPreview: z.boolean(),
  tracking: z.boolean(),
  topicId: z.int().nullable(),
  authorId: z.string().nullable(),
  createdAt: timeAnswer,
  messageIds: z.array(z.int()),
  publishedAt: timeAnswer.nullable(),
  possibleDuplicate: z.boolean().describe('It was sent again after an attempt in doubt'),
  pinning: z.object({ status: z.enum(['pending', 'pinned', 'failed']), ...optionalReasonFields() }).nullable(),
  recall: amendmentAnswer,
  correction: amendmentAnswer,
  seriesId: z.string().nullable().describe('The series of which it is an occurrence'),
  repeat: z
    .union([z.object({ cron: z.string(), timezone: z.string() }), z.object({ everyMinutes: z.int() })])
    .nullable(),
  nextTimes: z.array(timeAnswer).describe("A series' next five times"),
});

export function showPost(view: PostOrSeriesView): z.output<typeof postAnswer> {
  const { id, kind, status, chatId, content, onUnknown, silent, pin, linkPreview, topicId, authorId } = view;
  const post = view.kind === 'post' ? view : undefined;
  const series = view.kind === 'series' ? view : undefined;
  return {
    ...{ id, kind, status, ...showOptionalReason(post?.reason), chatId, content },
    version: postVersion(view),
    sender: view.sender ?? defaultSender,
    sendAt: formatTime(view.sendAt),
    expiresAt: formatOptionalTime(view.expiresAt),
    ...{ onUnknown, silent, pin, linkPreview, topicId, authorId },
    tracking: view.tracking ?? false,
    createdAt: formatTime(view.createdAt),
    messageIds: post?.messageIds ?? [],
    publishedAt: formatOptionalTime(post?.publishedAt ?? null),
    possibleDuplicate: post?.possibleDuplicate ?? false,
    pinning: post?.pinning ? { status: post.pinning.status, ...showOptionalReason(post.pinning.reason) } : null,
    recall: showAmendment(post?.recall),
    correction: showAmendment(post?.correction),
    seriesId: post?.seriesId ?? null,
    repeat: series?.repeat ?? null,
    nextTimes: series?.nextTimes.map(formatTime) ?? [],
  };
}
