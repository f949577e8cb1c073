import { z } from 'zod';
import { broadcastVersion } from '../../../../../application/broadcasts/version.js';
import type { BroadcastView } from '../../../../../application/broadcasts/views.js';
import { mailContentAnswer } from '../../../../../application/content/mail/content.js';
import { contentAnswer, mannerInput } from '../../../../../application/content/telegram/content-schema.js';
import { shownStatus } from '../../../../../domain/broadcasts/approval.js';
import {
  broadcastStatuses,
  type Review,
  reviewOutcomes,
  trackingOf,
} from '../../../../../domain/broadcasts/broadcast.js';
import { onUnknownPolicies } from '../../../../../domain/delivery/delivery.js';
import { channels } from '../../../../../domain/kernel/channel.js';
import { defaultSender } from '../../../../../domain/kernel/sender.js';
import { categories } from '../../../../../domain/people/consent.js';
import { formatOptionalTime, formatTime, timeAnswer, versionAnswer } from '../../frame/schemas.js';
import { amendmentAnswer, showAmendment } from '../amendments/schemas.js';
import { audienceInput as audience } from '../audiences/schemas.js';
import { authorAnswer } from '../kernel/authors.js';
import { optionalReasonFields, reasonCode, showOptionalReason } from '../kernel/reasons.js';
import { count, senderInput } from '../kernel/schemas.js';
import { anyContent } from './content.js';
import { showWaiting, timeFields, waitingAnswer, withOneOfTheTimes } from './timing.js';

export const trackingInput = z
  .union(
    [z.boolean(), z.strictObject({ opens: z.boolean().optional(), clicks: z.boolean().optional() })],
    'expected true, false, or {opens, clicks}',
  )
  .transform((given) => (typeof given === 'boolean' ? { opens: given, clicks: given } : given))
  .optional()
  .describe('On by default for email. Telegram has only clicks, off by default');

const spec = z.strictObject({
  name: z
    .string()
    .trim()
    .max(200)
    .transform((given) => given || null)
    .nullable()
    .optional()
    .describe('What lists and reports call it. Recipients never see it'),
  channel: z.enum(channels).optional(),
  sender: senderInput.optional(),
  audience,
  category: z
    .enum(categories)
    .optional()
    .describe('Marketing by default. The others also reach people whose status is unsubscribed'),
  content: anyContent,
  tracking: trackingInput,
  ...timeFields,
  ...mannerInput,
  onUnknown: z.enum(onUnknownPolicies).optional().describe('For a message that may or may not have arrived'),
  paid: z.boolean().optional().describe("Telegram's paid broadcasts, which cost Stars"),
  priority: z.int().optional().describe('A higher one goes first; 0 by default'),
});

export const broadcastInput = withOneOfTheTimes(
  spec.extend({ draft: z.boolean().optional().describe('Only save it') }),
);

export const broadcastChanges = withOneOfTheTimes(spec.partial());

export const countInput = withOneOfTheTimes(
  z.strictObject({
    channel: z.enum(channels).default('telegram'),
    sender: senderInput.optional(),
    audience,
    category: z.enum(categories).default('marketing'),
    ...timeFields,
  }),
);

const amongSent = count.optional().describe('People among the sent; for email, and for tracked links');

export const statsAnswer = z.object({
  total: count,
  sent: count,
  failed: count,
  skipped: count,
  unknown: count,
  pending: count,
  bounced: amongSent,
  opened: amongSent,
  clicked: amongSent,
  unsubscribed: amongSent,
});

const approvalAnswer = z.object({
  state: z.enum(reviewOutcomes),
  requestedAt: timeAnswer,
  correction: contentAnswer.nullable().describe('What the copies are to say, if the request is for a correction'),
  rejectedBecause: z.string().nullable(),
});

const showApproval = ({ outcome, requestedAt, correction, reason }: Review): z.output<typeof approvalAnswer> => ({
  state: outcome,
  requestedAt: formatTime(requestedAt),
  correction: correction ?? null,
  rejectedBecause: reason ?? null,
});

export const broadcastAnswer = z.object({
  id: z.string(),
  name: z.string().nullable(),
  version: versionAnswer,
  status: z.enum(broadcastStatuses),
  ...optionalReasonFields('Why it has failed, was rejected, or has paused by itself'),
  channel: z.enum(channels),
  sender: z.string(),
  audience,
  category: z.enum(categories),
  content: z.union([mailContentAnswer, contentAnswer]),
  contentVersion: z.int(),
  tracking: z.object({ opens: z.boolean(), clicks: z.boolean() }),
  sendAt: timeAnswer.nullable(),
  sendAtLocal: z.string().nullable(),
  onUnknown: z.enum(onUnknownPolicies),
  silent: z.boolean(),
  linkPreview: z.boolean(),
  paid: z.boolean(),
  priority: z.int(),
  authorId: z.string().nullable().describe('The leader who wrote it in the bot'),
  approval: approvalAnswer.nullable().describe("The latest request to approve a leader's broadcast"),
  createdBy: authorAnswer.optional(),
  stats: statsAnswer,
  waiting: waitingAnswer,
  replied: count.describe('People who wrote to the bot in reply to it'),
  possibleDuplicates: count.describe('People who were sent it again after an attempt in doubt'),
  leftOut: z
    .partialRecord(reasonCode, count)
    .describe('Those in its audience who were never planned, by reason code. Counted when sending stops or ends'),
  unlisted: count.describe('Those in stats whom the ledger does not name'),
  ledgerExpiredAt: timeAnswer.nullable().describe('When retention removed who got it. Its counts stay'),
  recall: amendmentAnswer,
  correction: amendmentAnswer,
  createdAt: timeAnswer,
  startedAt: timeAnswer.nullable(),
  finishedAt: timeAnswer.nullable(),
});

export const showBroadcast = (view: BroadcastView): z.output<typeof broadcastAnswer> => ({
  id: view.id,
  name: view.name ?? null,
  version: broadcastVersion(view),
  status: shownStatus(view),
  ...showOptionalReason(view.cause),
  channel: view.channel,
  sender: view.sender ?? defaultSender,
  audience: view.audience,
  category: view.category,
  content: view.content,
  contentVersion: view.contentVersion,
  tracking: trackingOf(view),
  sendAt: formatOptionalTime(view.sendAt),
  sendAtLocal: view.sendAtLocal ?? null,
  onUnknown: view.onUnknown,
  silent: view.silent ?? false,
  linkPreview: view.linkPreview ?? true,
  paid: view.paid,
  priority: view.priority,
  authorId: view.authorId,
  createdBy: view.createdBy,
  approval: view.review ? showApproval(view.review) : null,
  stats: view.stats,
  waiting: showWaiting(view.waiting),
  replied: view.tally?.replied ?? 0,
  possibleDuplicates: view.possibleDuplicates,
  leftOut: view.leftOut,
  unlisted: view.unlisted,
  ledgerExpiredAt: formatOptionalTime(view.ledgerExpiredAt),
  recall: showAmendment(view.recall),
  correction: showAmendment(view.correction),
  createdAt: formatTime(view.createdAt),
  startedAt: formatOptionalTime(view.startedAt),
  finishedAt: formatOptionalTime(view.finishedAt),
});
