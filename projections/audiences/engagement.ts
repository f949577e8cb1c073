import type { EngagementCondition } from '../../domain/audiences/audience.js';
import type { LedgerRow } from '../delivery/ledger.js';
import type { Filter } from '../kernel/collection.js';

export type Copy = Pick<LedgerRow, 'status' | 'bounce' | 'openedAt' | 'clicks'>;

/** Most rows of a ledger say no more than this, so only the `eventful` ones need to be read. */
export const plainCopy: Copy = { status: 'sent' };
const marked = { field: 'marks', gt: 0 };
export const eventful: Filter = [{ anyOf: [[{ field: 'status', notIn: ['sent'] }], [marked]] }];

const receptionOf = ({ received, opened, clicked }: EngagementCondition): boolean | undefined =>
  received ?? (opened === undefined && clicked === undefined ? true : undefined);

/**
 * `copies` are one person's rows in that broadcast's ledger: none if it was not for them, and several after a merge. A
 * row holds no machine's open or click. Someone who may have the message counts neither as reached nor as missed, so
 * that writing to the missed repeats nothing in silence.
 */
export function hasEngaged(wanted: EngagementCondition, copies: readonly Copy[]): boolean {
  const agrees = (answer: boolean | undefined, holds: (copy: Copy) => boolean): boolean =>
    answer === undefined || answer === copies.some(holds);
  const received = receptionOf(wanted);
  return (
    agrees(received, ({ status, bounce }) => (status === 'sent' && !bounce) || (status === 'unknown' && !received)) &&
    agrees(wanted.opened, ({ openedAt }) => openedAt !== undefined) &&
    agrees(wanted.clicked, ({ clicks }) => clicks !== undefined)
  );
}

/** The rows of a job's ledger that these conditions may tell from having no row at all. */
export function tellingRows(job: string, conditions: readonly EngagementCondition[]): Filter {
  const anyRowTells = conditions.some(
    (each) => each.broadcastId === job && receptionOf(each) !== undefined && !each.opened && !each.clicked,
  );
  return [{ field: 'job', eq: job }, ...(anyRowTells ? [] : [marked])];
}
