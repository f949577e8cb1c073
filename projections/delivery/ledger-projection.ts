import { delivery, parseChunkId } from '../../domain/delivery/delivery.js';
import { evolveTarget, isPending, type Move, moveOf, planned, type TargetEvent } from '../../domain/delivery/target.js';
import { type Change, projection, update, upsert } from '../kernel/projection.js';
import { chunks } from './chunks.js';
import { countChanges, countedCopies } from './counted-copies.js';
import { deferralChanges, deferredTargets } from './deferred-targets.js';
import { changeJob, type Counts, scheduleAfter } from './jobs.js';
import { ledger, ledgerId, ledgerOrder, type LedgerRow, statusOf } from './ledger.js';

/** Each event of a chunk changes the job's counts, the chunk's row, and the rows of its targets. */
export const ledgerProjection = projection(delivery, {
  version: 'ledger-8',
  collections: [ledger, chunks, countedCopies, deferredTargets],
  project: (event, { id }) =>
    event.type === 'TargetsPlanned' ? ofPlan(id, event.targets, event.cursor) : ofMove(id, event),
});

function ofPlan(chunkId: string, targets: string[], cursor: string | null): Change[] {
  const { job, number } = parseChunkId(chunkId);
  const rowOf = (target: string, place: number): LedgerRow => ({
    id: ledgerId(job, target),
    job,
    chunk: number,
    order: ledgerOrder(number, place),
    status: 'pending',
    target: planned(target),
  });
  return [
    changeJob(job, ({ counts }) => ({ counts: moved(counts, { targets, to: 'waiting' }), chunks: number + 1, cursor })),
    upsert(chunks, chunkId, () => ({ id: chunkId, job, number, open: targets.length })),
    ...targets.map((target, place) => upsert(ledger, ledgerId(job, target), () => rowOf(target, place))),
  ];
}

function ofMove(chunkId: string, event: TargetEvent): Change[] {
  const { job } = parseChunkId(chunkId);
  const move = moveOf(event);
  const morePending = (Number(isPending(move.to)) - Number(isPending(move.from))) * move.targets.length;
  return [
    changeJob(job, (row) => ({ counts: moved(row.counts, move), ...scheduleAfter(row, event) })),
    ...(morePending === 0 ? [] : [update(chunks, chunkId, ({ open }) => ({ open: open + morePending }))]),
    ...move.targets.map((target) => update(ledger, ledgerId(job, target), (row) => evolved(row, event))),
    ...countChanges(job, event),
    ...deferralChanges(job, chunkId, event),
  ];
}

function moved(counts: Counts, { targets, from, to }: Move): Counts {
  const next = { ...counts };
  if (from) next[from] -= targets.length;
  if (to) next[to] += targets.length;
  return next;
}

function evolved(row: LedgerRow, event: TargetEvent): Partial<LedgerRow> {
  const target = evolveTarget(row.target, event);
  return {
    target,
    status: statusOf(target.state),
    doubtedIn: target.mayHaveIt && row.job,
    repeated: target.possibleDuplicate,
  };
}
