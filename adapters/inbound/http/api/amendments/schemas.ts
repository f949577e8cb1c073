import { z } from 'zod';
import type { AmendmentReport } from '../../../../../application/amendments/report.js';
import { optionalReasonFields, showOptionalReason } from '../kernel/reasons.js';
import { count } from '../kernel/schemas.js';

/** Null until one is asked for. */
export const amendmentAnswer = z
  .object({
    status: z.enum(['running', 'done', 'failed', 'superseded']),
    ...optionalReasonFields('Why it has stopped. Ask for it again to go on'),
    total: count.describe('The sent copies that it concerns'),
    done: count.describe('Deleted or edited'),
    failed: count.describe('Could not be deleted or edited; the list of copies says why'),
    pending: count,
    inDoubt: count.describe('Copies that may exist, and whose ids are not known'),
  })
  .nullable();

export function showAmendment(report: AmendmentReport | null | undefined): z.output<typeof amendmentAnswer> {
  if (!report) return null;
  const { status, reason, stats, inDoubt } = report;
  const { total, sent, failed, unknown, pending } = stats;
  return { status, ...showOptionalReason(reason), total, done: sent, failed: failed + unknown, pending, inDoubt };
}
