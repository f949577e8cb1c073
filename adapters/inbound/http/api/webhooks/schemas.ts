import { z } from 'zod';
import { endpointStates, endpointVersion, type EndpointView } from '../../../../../application/webhooks/queries.js';
import { payloadOf } from '../../../../../application/webhooks/request.js';
import { type FeedEvent, feedEventTypes, testType } from '../../../../../domain/webhooks/feed-event.js';
import type { Attempt } from '../../../../../domain/webhooks/outbox.js';
import { type WebhookRow, webhookStatuses } from '../../../../../projections/webhooks/webhooks.js';
import { formatOptionalTime, formatTime, timeAnswer, versionAnswer } from '../../frame/schemas.js';
import { optionalReasonFields, showOptionalReason } from '../kernel/reasons.js';

function isEndpointUrl(text: string): boolean {
  if (!/^https?:\/\/[^\s/?#]\S*$/i.test(text) || !URL.canParse(text)) return false;
  const { username, password } = new URL(text);
  return username + password === '';
}

export const endpointInput = z.strictObject({
  url: z
    .string()
    .trim()
    .max(2000)
    .refine(isEndpointUrl, 'expected a whole http:// or https:// address, without spaces, a login or a password'),
  events: z
    .array(z.enum(feedEventTypes))
    .min(1)
    .max(100)
    .transform((wanted) => feedEventTypes.filter((type) => wanted.includes(type))),
  active: z.boolean().optional().describe('While it is false, events wait'),
});

export const feedEventAnswer = z.object({
  id: z.string().describe('The webhook-id header'),
  type: z.enum([...feedEventTypes, testType]),
  timestamp: timeAnswer,
  data: z.record(z.string(), z.union([z.string(), z.array(z.string()), z.null()])).describe('Ids and codes'),
});

export const showFeedEvent = (event: FeedEvent): z.output<typeof feedEventAnswer> => ({
  id: event.id,
  ...payloadOf(event),
});

export const attemptAnswer = z.object({
  at: timeAnswer,
  delivered: z.boolean(),
  httpStatus: z.int().nullable(),
  milliseconds: z.int(),
  ...optionalReasonFields(),
});

export const showAttempt = ({ at, status, ms, reason }: Attempt): z.output<typeof attemptAnswer> => ({
  at: formatTime(at),
  delivered: !reason,
  httpStatus: status,
  milliseconds: ms,
  ...showOptionalReason(reason ?? null),
});

export const webhookAnswer = feedEventAnswer.extend({
  status: z.enum(webhookStatuses),
  attempts: z.int(),
  lastAttempt: attemptAnswer.nullable(),
  retryAt: timeAnswer.nullable(),
});

export const showWebhook = (row: WebhookRow): z.output<typeof webhookAnswer> => ({
  ...showFeedEvent(row.event),
  status: row.status,
  attempts: row.attempts,
  lastAttempt: row.last ? showAttempt(row.last) : null,
  retryAt: row.status === 'pending' && row.failures > 0 ? formatTime(row.dueAt) : null,
});

export const endpointAnswer = z.object({
  id: z.string(),
  url: z.string(),
  events: z.array(z.enum(feedEventTypes)),
  active: z.boolean(),
  state: z.enum(endpointStates).describe('gone: it answered 410. held: after a restore'),
  ...optionalReasonFields(),
  counts: z.object({ pending: z.int(), delivered: z.int(), failed: z.int() }),
  lastAttempt: attemptAnswer.nullable(),
  oldSecretUntil: timeAnswer.nullable().describe('When the overlap of the last rotation ends, or ended'),
  createdAt: timeAnswer,
  version: versionAnswer,
});

export function showEndpoint(view: EndpointView): z.output<typeof endpointAnswer> {
  const { id, url, events, active, state, reason, counts, lastAttempt, retiring, createdAt } = view;
  return {
    ...{ id, url, events, active, state, ...showOptionalReason(reason), counts },
    lastAttempt: lastAttempt && showAttempt(lastAttempt),
    oldSecretUntil: formatOptionalTime(retiring[0]?.until ?? null),
    createdAt: formatTime(createdAt),
    version: endpointVersion(view),
  };
}
