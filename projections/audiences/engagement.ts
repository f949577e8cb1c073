import type { EngagementCondition } from '../../domain/audiences/audience.js';
import type { LedgerRow } from '../delivery/ledger.js';
import type { Filter } from '../kernel/collection.js';

const receptionOf = ({ received, opened, clicked }: EngagementCondition): boolean | undefined =>
  received ?? (opened === undefined && clicked === undefined ? true : undefined);

/**
 * `copies` are one person's rows in that broadcast's ledger: none if it was not for them, and several after a merge. A
 * row holds no machine's open or click. Someone who may have the message counts neither as reached nor as missed, so
 * that writing to the missed repeats nothing in silence.
 */
export function hasEngaged(wanted: EngagementCondition, copies: readonly LedgerRow[]): boolean {
  const agrees = (answer: boolean | undefined, holds: (copy: LedgerRow) => boolean): boolean =>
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
  return [{ field: 'job', eq: job }, ...(anyRowTells ? [] : [{ field: 'marks', gt: 0 }])];
}
