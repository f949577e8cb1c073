import { type Broadcast, trackingOf } from '../../domain/broadcasts/broadcast.js';
import type { LeftOut } from '../../domain/broadcasts/roll-call.js';
import type { BroadcastRow } from '../../projections/broadcasts/broadcasts.js';
import { type RollCallRow, rollCalls } from '../../projections/broadcasts/roll-calls.js';
import { type JobRow, jobs, type Stats, statsOf } from '../../projections/delivery/jobs.js';
import { ledger, repeatedIn } from '../../projections/delivery/ledger.js';
import { tallies, type Tally } from '../../projections/delivery/tallies.js';
import { type Amendments, amendmentsOf } from '../amendments/report.js';
import type { NamedAuthor } from '../people/authors.js';
import type { App } from '../runtime/app.js';
import { creatorOf } from './authorship.js';
import { type Waiting, waitingIn, wavesLeft } from './waves.js';

export interface BroadcastView extends Broadcast, Partial<Amendments> {
  id: string;
  stats: Stats & Partial<Record<'bounced' | 'opened' | 'clicked' | 'unsubscribed', number>>;
  /** People who were sent it again after an attempt in doubt. */
  possibleDuplicates: number;
  /** When its ledger expired, if it has. The counts stay. */
  ledgerExpiredAt: number | null;
  /** Counted whenever sending stops or ends. */
  leftOut: LeftOut;
  /** Those in `stats` whom the ledger does not name. */
  unlisted: number;
  /** It has stopped midway, and its ledger is still being brought into line with `stats`. */
  settling: boolean;
  waiting?: Waiting | null;
  /** All that was counted after sending. */
  tally?: Tally;
  /** Only a whole view has it. */
  createdBy?: NamedAuthor;
}

/** A broadcast with the counts of its own sending, and no more. */
export async function countedView({ documents }: App, id: string, state: Broadcast): Promise<BroadcastView> {
  // Read first, so that it never lists more people than the job has.
  const call = await documents.get(rollCalls, id);
  const [job, possibleDuplicates] = await Promise.all([
    documents.get(jobs, id),
    documents.count(ledger, repeatedIn(id)),
  ]);
  return counted(id, state, { call, job, possibleDuplicates });
}

type CountedView = BroadcastView & { inFlight: number; sleepsUntil?: number };

/** The same for hundreds at once, in a few reads. Those on their first stretch of sending have had no roll call. */
export async function countedViews(
  { documents }: App,
  rows: readonly BroadcastRow[],
): Promise<Map<string, CountedView>> {
  const ids = rows.map(({ id }) => id);
  const stoppedOnce = rows.filter(({ status, resumedAt }) => status !== 'sending' || resumedAt !== undefined);
  const calls = await documents.getMany(
    rollCalls,
    stoppedOnce.map(({ id }) => id),
  );
  const jobRows = await documents.getMany(jobs, ids);
  const anyRepeated = (await documents.count(ledger, repeatedIn(...ids))) > 0;
  const views = new Map<string, CountedView>();
  for (const row of rows) {
    const { id } = row;
    const job = jobRows.get(id);
    const possibleDuplicates = anyRepeated ? await documents.count(ledger, repeatedIn(id)) : 0;
    views.set(id, {
      ...counted(id, row, { call: calls.get(id), job, possibleDuplicates }),
      inFlight: job?.counts.sending ?? 0,
      sleepsUntil: row.status === 'sending' && job?.deferredUnder ? job.resumesAt : undefined,
    });
  }
  return views;
}

interface Counts {
  call: RollCallRow | undefined;
  job: JobRow | undefined;
  possibleDuplicates: number;
}

function counted(id: string, state: Broadcast, { call, job, possibleDuplicates }: Counts): BroadcastView {
  const cancelled = state.status === 'cancelled';
  const stats = statsOf(job, call?.latest?.listed ?? state.estimate, cancelled);
  return {
    ...state,
    id,
    stats,
    // A retry makes recipients pending before it reopens the broadcast.
    status: state.status === 'done' && stats.pending > 0 ? 'sending' : state.status,
    possibleDuplicates: job?.expired?.possibleDuplicates ?? possibleDuplicates,
    ledgerExpiredAt: job?.expired?.at ?? null,
    leftOut: call?.latest?.leftOut ?? {},
    unlisted: stats.total - statsOf(job, 0, cancelled).total,
    settling: call?.due === true || (cancelled && (job?.counts.waiting ?? 0) > 0),
  };
}

export async function wholeView(app: App, id: string, state: Broadcast): Promise<BroadcastView> {
  // Read first, so that it never counts someone whom `sent` does not.
  const tally = (await app.documents.get(tallies, id))?.tally ?? {};
  const counts = await countedView(app, id, state);
  const view = {
    ...counts,
    waiting: waitingIn(await wavesLeft(app, id, state, counts.stats.pending)),
    ...(await amendmentsOf(app, id, state)),
    createdBy: await creatorOf(app, id, state),
    tally,
  };
  const { bounced = 0, opened = 0, clicked = 0, unsubscribed = 0 } = tally;
  // Of a Telegram broadcast that is not tracked, all that can be known is who tapped its unsubscribe button.
  if (state.channel !== 'email' && !trackingOf(state).clicks) {
    return unsubscribed === 0 ? view : { ...view, stats: { ...view.stats, unsubscribed } };
  }
  return { ...view, stats: { ...view.stats, bounced, opened, clicked, unsubscribed } };
}
