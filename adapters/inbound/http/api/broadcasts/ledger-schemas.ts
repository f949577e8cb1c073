import { z } from 'zod';
import type { LedgerFilter, RecipientView } from '../../../../../application/broadcasts/ledger.js';
import { bounceClasses } from '../../../../../domain/delivery/bounce.js';
import { recipientStatuses } from '../../../../../projections/delivery/ledger.js';
import { flag, formatOptionalTime, timeAnswer } from '../../frame/schemas.js';
import { optionalReasonFields, showOptionalReason } from '../kernel/reasons.js';
import { count } from '../kernel/schemas.js';

export const recipientAnswer = z.object({
  subscriberId: z.string(),
  status: z.enum(recipientStatuses),
  attempts: count,
  ...optionalReasonFields(),
  possibleDuplicate: z.boolean(),
  messageIds: z.array(z.int()),
  contentVersion: z.int().nullable(),
  sentAt: timeAnswer.nullable(),
  openedAt: timeAnswer.nullable(),
  clicks: count,
  bounce: z.enum(bounceClasses).nullable(),
  bounceStatus: z.string().nullable().describe('Such as 5.1.1'),
  complainedAt: timeAnswer.nullable(),
  unsubscribedAt: timeAnswer.nullable(),
});

export const showRecipient = (view: RecipientView): z.output<typeof recipientAnswer> => ({
  ...view,
  ...showOptionalReason(view.reason),
  sentAt: formatOptionalTime(view.sentAt),
  openedAt: formatOptionalTime(view.openedAt ?? null),
  clicks: view.clicks ?? 0,
  bounce: view.bounce ?? null,
  bounceStatus: view.bounceStatus ?? null,
  complainedAt: formatOptionalTime(view.complainedAt ?? null),
  unsubscribedAt: formatOptionalTime(view.unsubscribedAt ?? null),
});

const has = flag.optional().describe('Whether the row has it');
const bounceFilter = z
  .union([flag, z.enum(bounceClasses)], `expected true, false, or one of ${bounceClasses.join(', ')}`)
  .optional();

/** Each filter goes by the name of the row's field, and by that of its count in `stats`. */
export const ledgerQuery = z.strictObject({
  status: z.enum(recipientStatuses).optional(),
  possibleDuplicate: z
    .literal('true')
    .transform(() => true as const)
    .optional()
    .describe('Only those who may have got it twice'),
  openedAt: has,
  opened: has,
  clicks: has,
  clicked: has,
  unsubscribedAt: has,
  unsubscribed: has,
  bounce: bounceFilter,
  bounced: bounceFilter,
});

export const ledgerFilterOf = (query: z.output<typeof ledgerQuery>): LedgerFilter => ({
  status: query.status,
  possibleDuplicate: query.possibleDuplicate,
  opened: query.openedAt ?? query.opened,
  clicked: query.clicks ?? query.clicked,
  unsubscribed: query.unsubscribedAt ?? query.unsubscribed,
  bounce: query.bounce ?? query.bounced,
});
