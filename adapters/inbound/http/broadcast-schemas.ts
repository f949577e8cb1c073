import { z } from 'zod';
import type { BroadcastView, RecipientView } from '../../../application/broadcasts/queries.js';
import { contentAnswer, contentInput } from '../../../application/content/content-schema.js';
import { type Audience, categories, channels } from '../../../domain/audience.js';
import { broadcastStatuses } from '../../../domain/broadcast.js';
import { onUnknownPolicies } from '../../../domain/delivery.js';
import { recipientStatuses } from '../../../projections/ledger.js';
import { formatOptionalTime, formatTime, identifier, timeAnswer, timeInput } from './schemas.js';

const maxLists = 100;
const maxSegmentFields = 50;

const segment = z
  .strictObject({
    funnelStageMin: z.int().optional(),
    funnelStageMax: z.int().optional(),
    inactiveDays: z.int().min(1).max(36_500).optional(),
    fields: z
      .record(identifier, z.union([z.string(), z.number(), z.boolean()], 'expected a string, a number or a boolean'))
      .refine((fields) => Object.keys(fields).length <= maxSegmentFields, `expected at most ${maxSegmentFields} fields`)
      .optional(),
  })
  .refine(({ funnelStageMin = -Infinity, funnelStageMax = Infinity }) => funnelStageMin <= funnelStageMax, {
    path: ['funnelStageMin'],
    error: 'expected no more than funnelStageMax',
  });

const oneScope = 'exactly one of leaderId, lists and everyone';

const audience = z
  .strictObject({
    leaderId: identifier.optional(),
    lists: z.array(identifier).min(1, 'expected at least one list').max(maxLists).optional(),
    everyone: z.literal(true).optional(),
    segment: segment.optional(),
  })
  .refine(({ segment, ...scopes }) => Object.keys(scopes).length === 1, `expected ${oneScope}`)
  .describe(`Names ${oneScope}`) as z.ZodType<Audience>;

const spec = z.strictObject({
  channel: z.enum(channels).optional(),
  audience,
  category: z.enum(categories).optional().describe('Marketing by default'),
  content: contentInput,
  sendAt: timeInput
    .transform((ms) => Math.max(ms, 0))
    .nullable()
    .optional()
    .describe('Null, absent or in the past means now'),
  onUnknown: z.enum(onUnknownPolicies).optional().describe('For a message that may or may not have arrived'),
  paid: z.boolean().optional().describe("Telegram's paid broadcasts, which cost Stars"),
  priority: z.int().optional().describe('A higher one goes first; 0 by default'),
});

export const broadcastInput = spec.extend({ draft: z.boolean().optional().describe('Only save it') });

export const broadcastChanges = spec.partial();

export const countInput = z.strictObject({
  channel: z.enum(channels).default('telegram'),
  audience,
  category: z.enum(categories).default('marketing'),
});

export const count = z.int().min(0);

export const broadcastAnswer = z.object({
  id: z.string(),
  status: z.enum(broadcastStatuses),
  reason: z.string().nullable().describe('Why it has failed'),
  channel: z.enum(channels),
  audience,
  category: z.enum(categories),
  content: contentAnswer,
  contentVersion: z.int(),
  sendAt: timeAnswer.nullable(),
  onUnknown: z.enum(onUnknownPolicies),
  paid: z.boolean(),
  priority: z.int(),
  authorId: z.string().nullable().describe('The leader who wrote it in the bot'),
  stats: z.object({ total: count, sent: count, failed: count, skipped: count, unknown: count, pending: count }),
  createdAt: timeAnswer,
  startedAt: timeAnswer.nullable(),
  finishedAt: timeAnswer.nullable(),
});

export const showBroadcast = (view: BroadcastView): z.output<typeof broadcastAnswer> => ({
  id: view.id,
  status: view.status,
  reason: view.cause,
  channel: view.channel,
  audience: view.audience,
  category: view.category,
  content: view.content,
  contentVersion: view.contentVersion,
  sendAt: formatOptionalTime(view.sendAt),
  onUnknown: view.onUnknown,
  paid: view.paid,
  priority: view.priority,
  authorId: view.authorId,
  stats: view.stats,
  createdAt: formatTime(view.createdAt),
  startedAt: formatOptionalTime(view.startedAt),
  finishedAt: formatOptionalTime(view.finishedAt),
});

export const recipientAnswer = z.object({
  subscriberId: z.string(),
  status: z.enum(recipientStatuses),
  attempts: count,
  reason: z.string().nullable(),
  possibleDuplicate: z.boolean(),
  messageIds: z.array(z.int()),
  contentVersion: z.int().nullable(),
  sentAt: timeAnswer.nullable(),
});

export const showRecipient = (view: RecipientView): z.output<typeof recipientAnswer> => ({
  ...view,
  sentAt: formatOptionalTime(view.sentAt),
});
