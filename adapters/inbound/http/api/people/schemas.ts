import { z } from 'zod';
import type { SubscriberInput } from '../../../../../application/people/commands.js';
import { subscriberVersion } from '../../../../../application/people/version.js';
import { hasMuted, startedBots } from '../../../../../domain/people/bots.js';
import { categories } from '../../../../../domain/people/consent.js';
import { type Attributes, attributesOf, subscriberRoles } from '../../../../../domain/people/profile.js';
import { isReachable } from '../../../../../domain/people/reachability.js';
import { type SubscriberRow, subscriberStatuses } from '../../../../../projections/people/subscribers.js';
import { formatOptionalTime, identifier, timeAnswer, timeInput, versionAnswer } from '../../frame/schemas.js';
import { fieldValue } from '../audiences/schemas.js';
import { count, senderInput } from '../kernel/schemas.js';

const readOnly = z.unknown().optional().describe('Read-only. It is ignored, so that an answer can be sent back');

export const settableStatus = z.enum(subscriberStatuses).exclude(['erased']);

/** The same in a request and in an answer. */
const attributes = {
  name: z.string().nullable(),
  telegramId: z.int().positive().nullable(),
  username: z.string().trim().nullable().describe('Their Telegram username, stored without the @'),
  email: z.string().trim().nullable(),
  language: identifier.nullable(),
  timezone: z.string().trim().nullable().describe('An IANA name, such as Europe/Moscow'),
  role: z.enum(subscriberRoles),
  leaderId: identifier.nullable(),
  magnetParentId: identifier.nullable(),
  funnelStage: z.int().nonnegative().nullable(),
  source: identifier.nullable(),
} satisfies { [Name in Exclude<keyof Attributes, 'joinedAt'>]: z.ZodType<Attributes[Name]> };

export const subscriberInput: z.ZodType<SubscriberInput> = z
  .strictObject({
    id: identifier.describe('Your own key. It outlives erasure, so keep personal data out of it'),
    ...attributes,
    joinedAt: timeInput.describe('By default, when they were first stored'),
    lastActiveAt: timeInput.nullable(),
    optinMarketing: z.boolean().describe('Short for consent.marketing'),
    consent: z.partialRecord(z.enum(categories), z.boolean()),
    reconsent: z
      .boolean()
      .describe(
        'The person agreed again. Without it, a withdrawn consent stays withdrawn, and a list that they left stays left',
      ),
    status: settableStatus.describe('Active undoes unconfirmed and deleted, but neither unsubscribed nor bounced'),
    lists: z.array(identifier).nullable().describe("Replaces the person's lists"),
    fields: z
      .record(z.string(), fieldValue.nullable())
      .nullable()
      .describe('Changes the named fields; null removes one'),
    sender: senderInput.describe('The bot that they have started. With a telegramId, `default` if not given'),
    reachability: readOnly,
    bots: readOnly,
    withdrawn: readOnly,
    leftLists: readOnly,
    version: readOnly,
  })
  .partial();

export const subscriberAnswer = z.object({
  id: z.string(),
  version: versionAnswer,
  ...attributes,
  joinedAt: timeAnswer.nullable(),
  lastActiveAt: timeAnswer.nullable(),
  optinMarketing: z.boolean(),
  consent: z.record(z.enum(categories), z.boolean()),
  withdrawn: z.array(z.enum(categories)).describe('The consents that only reconsent restores'),
  status: z.enum(subscriberStatuses),
  lists: z.array(z.string()),
  leftLists: z.array(z.string()).describe('The lists they left themselves, which only reconsent restores'),
  fields: z.record(z.string(), fieldValue),
  reachability: z.object({ telegram: z.boolean(), email: z.boolean() }),
  bots: z
    .array(z.object({ name: z.string(), reachable: z.boolean(), muted: z.boolean() }))
    .describe('Those that they have started'),
});

export function showSubscriber(row: SubscriberRow): z.output<typeof subscriberAnswer> {
  const { id, consent, lists, fields, reachability } = row;
  return {
    id,
    version: subscriberVersion(row),
    ...attributesOf(row),
    joinedAt: formatOptionalTime(row.joinedAt),
    lastActiveAt: formatOptionalTime(row.activeAt || null),
    optinMarketing: consent.marketing,
    consent,
    withdrawn: categories.filter((category) => row.answers[category] === 'withdrawn'),
    status: row.status,
    lists,
    leftLists: row.leftLists,
    fields,
    reachability,
    bots: startedBots(row).map((name) => ({
      name,
      reachable: isReachable(row, 'telegram', name),
      muted: hasMuted(row, 'marketing', name),
    })),
  };
}

export const funnelAnswer = z.object({
  total: count,
  stages: z.array(z.object({ stage: z.int().nullable(), count })).describe('In order; those at no stage come last'),
});
