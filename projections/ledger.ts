import { delivery, parseChunkId } from '../domain/delivery.js';
import { evolveTarget, type Move, moveOf, planned, type Target, type TargetState } from '../domain/target.js';
import type { Collection } from './collection.js';
import { changeJob, type Counts } from './jobs.js';
import { sortable } from './page.js';
import { type Change, projection, update, upsert } from './projection.js';

export const recipientStatuses = ['pending', 'sent', 'failed', 'skipped', 'unknown'] as const;
export type RecipientStatus = (typeof recipientStatuses)[number];

export interface LedgerRow {
  id: string;
  job: string;
  chunk: number;
  /** The order of planning, within the job. */
  order: string;
  status: RecipientStatus;
  target: Target;
  /** The job, once an attempt was in doubt: the person may have a copy whose id nobody knows. */
  doubtedIn?: string;
}

export const ledger: Collection<LedgerRow> = {
  name: 'ledger',
  fields: { job: 'string', status: 'string', order: 'string', doubtedIn: 'string' },
  indexes: [['job', 'order'], ['job', 'status', 'order'], ['doubtedIn']],
};

export const ledgerId = (job: string, target: string): string => `${job}/${target}`;

export const ledgerOrder = (chunk: number, place: number): string => sortable(chunk, 7) + sortable(place, 4);

export interface ChunkRow {
  id: string;
  job: string;
  number: number;
  /** Targets still pending. A resume reads only the chunks that have some. */
  open: number;
}

export const chunks: Collection<ChunkRow> = {
  name: 'chunks',
  fields: { job: 'string', number: 'number', open: 'number' },
  indexes: [['job', 'number', 'open']],
};

const statusOf = (state: TargetState): RecipientStatus =>
  state === 'waiting' || state === 'sending' ? 'pending' : state;

const isOpen = (state: TargetState | undefined): number => (state && statusOf(state) === 'pending' ? 1 : 0);

function moved(counts: Counts, { targets, from, to }: Move): Counts {
  const next = { ...counts };
  if (from) next[from] -= targets.length;
  if (to) next[to] += targets.length;
  return next;
}

export const ledgerProjection = projection(delivery, {
  version: 'ledger-1',
  collections: [ledger, chunks],
  project(event, { id }): Change[] {
    const { job, number } = parseChunkId(id);
    if (event.type === 'TargetsPlanned') {
      const { targets, cursor } = event;
      return [
        changeJob(job, ({ counts }) => ({
          counts: moved(counts, { targets, to: 'waiting' }),
          chunks: number + 1,
          cursor,
        })),
        upsert(chunks, id, () => ({ id, job, number, open: targets.length })),
        ...targets.map((target, place) =>
          upsert(ledger, ledgerId(job, target), () => ({
            id: ledgerId(job, target),
            job,
            chunk: number,
            order: ledgerOrder(number, place),
            status: 'pending' as const,
            target: planned(target),
          })),
        ),
      ];
    }
    const move = moveOf(event);
    const opened = (isOpen(move.to) - isOpen(move.from)) * move.targets.length;
    const requeued = event.type === 'RecipientsRequeued' ? 1 : 0;
    return [
      changeJob(job, ({ counts, requeues }) => ({ counts: moved(counts, move), requeues: requeues + requeued })),
      ...(opened === 0 ? [] : [update(chunks, id, ({ open }) => ({ open: open + opened }))]),
      ...move.targets.map((target) =>
        update(ledger, ledgerId(job, target), (row) => {
          const next = evolveTarget(row.target, event);
          return { target: next, status: statusOf(next.state), doubtedIn: next.mayHaveIt && job };
        }),
      ),
    ];
  },
});
