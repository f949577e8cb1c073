import { type Actor, botOf, personIdOf } from '../../domain/access/actor.js';
import { forbidden, may } from '../../domain/access/may.js';
import { noSuchBroadcast } from '../../domain/broadcasts/broadcast-rules.js';
import { type Broadcast, type BroadcastStatus, trackingOf } from '../../domain/broadcasts/broadcast.js';
import type { LeftOut } from '../../domain/broadcasts/roll-call.js';
import { ledgerExpired } from '../../domain/delivery/expiry.js';
import type { Reason } from '../../domain/kernel/reason.js';
import { ok, type Result } from '../../domain/kernel/result.js';
import { laneOf } from '../../domain/kernel/sender.js';
import { type BroadcastRow, broadcasts } from '../../projections/broadcasts/broadcasts.js';
import { type RollCallRow, rollCalls } from '../../projections/broadcasts/roll-calls.js';
import { type Aftermath, aftermathConditions, type AftermathFilter } from '../../projections/delivery/aftermath.js';
import { type JobRow, jobs, type Stats, statsOf } from '../../projections/delivery/jobs.js';
import { ledger, type LedgerRow, type RecipientStatus, repeatedIn } from '../../projections/delivery/ledger.js';
import { tallies, type Tally } from '../../projections/delivery/tallies.js';
import type { Condition, Filter } from '../../projections/kernel/collection.js';
import { findPage, type Page, type PageRequest } from '../../projections/kernel/page.js';
import { type Amendments, amendmentsOf } from '../amendments/report.js';
import { hasExpired } from '../delivery/expiry.js';
import type { NamedAuthor } from '../people/authors.js';
import type { App } from '../runtime/app.js';
import { type Waiting, waitingIn, wavesLeft } from './waves.js';
import { creatorOf } from './authorship.js';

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

export interface RecipientView extends Aftermath {
  subscriberId: string;
  status: RecipientStatus;
  attempts: number;
  reason: Reason | null;
  possibleDuplicate: boolean;
  messageIds: number[];
  contentVersion: number | null;
  sentAt: number | null;
}

export type LedgerFilter = AftermathFilter & { status?: RecipientStatus; possibleDuplicate?: true };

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

export const recipientView = ({
  id,
  job,
  chunk,
  order,
  doubtedIn,
  repeated,
  marks,
  status,
  target,
  ...aftermath
}: LedgerRow): RecipientView => ({
  ...aftermath,
  subscriberId: target.id,
  status,
  attempts: target.attempts,
  reason: target.reason ?? null,
  possibleDuplicate: target.possibleDuplicate ?? false,
  messageIds: target.messageIds ?? [],
  contentVersion: target.contentVersion ?? null,
  sentAt: target.sentAt ?? null,
});

export async function getBroadcast(app: App, actor: Actor, id: string): Promise<Result<BroadcastView>> {
  await app.readModels.catchUp();
  const row = await app.documents.get(broadcasts, id);
  if (!row || !may(actor, 'see a broadcast', { ownerId: row.authorId })) return noSuchBroadcast();
  return ok(await wholeView(app, id, row));
}

const settlingMs = 3000;
const settlingPollMs = 50;

/**
 * Like `getBroadcast`, for a reader of the ledger: right after a pause or a cancellation, it gives the ledger a moment to
 * name everyone. With `whileListing`, it waits for as long as names are being added.
 */
export async function getSettledBroadcast(
  app: App,
  actor: Actor,
  id: string,
  { whileListing = false } = {},
): Promise<Result<BroadcastView>> {
  let seen = { unlisted: Infinity, at: app.clock.elapsed() };
  for (;;) {
    const found = await getBroadcast(app, actor, id);
    if (!found.ok || !found.value.settling) return found;
    const { unlisted } = found.value;
    if (whileListing && unlisted < seen.unlisted) seen = { unlisted, at: app.clock.elapsed() };
    if (app.clock.elapsed() - seen.at > settlingMs) return found;
    await app.clock.sleep(settlingPollMs);
  }
}

/** Newest first. A person sees only their own, of the bot that they are talking to. */
export async function listBroadcasts(
  app: App,
  actor: Actor,
  { status, authorId, ...page }: PageRequest & { status?: BroadcastStatus; authorId?: string },
): Promise<Page<BroadcastView>> {
  const author = may(actor, 'see every broadcast') ? authorId : (personIdOf(actor) ?? '');
  const where: Condition[] = [];
  if (author !== undefined) where.push({ field: 'authorId', eq: author });
  const bot = botOf(actor);
  if (bot !== undefined) where.push({ field: 'lane', eq: laneOf('telegram', bot) });
  if (status !== undefined) where.push({ field: 'shownStatus', eq: status });
  await app.readModels.catchUp();
  const found = await findPage(app.documents, broadcasts, { where, orderBy: 'createdKey', descending: true }, page);
  return { ...found, items: await Promise.all(found.items.map((row) => wholeView(app, row.id, row))) };
}

export async function listRecipients(
  app: App,
  actor: Actor,
  id: string,
  request: PageRequest & LedgerFilter,
): Promise<Result<Page<RecipientView>>> {
  const visible = await getSettledBroadcast(app, actor, id);
  if (!visible.ok) return visible;
  if (!may(actor, 'see who got a broadcast', { ownerId: visible.value.authorId }))
    return forbidden('see who got a broadcast');
  const page = await readLedger(app, id, request);
  // Asked last, so that a page which lost rows meanwhile is never given.
  return (await hasExpired(app, id)) ? ledgerExpired() : ok(page);
}

export const ledgerConditions = (job: string, { status, possibleDuplicate, ...aftermath }: LedgerFilter): Filter => [
  ...(possibleDuplicate ? repeatedIn(job) : [{ field: 'job', eq: job }]),
  ...(status === undefined ? [] : [{ field: 'status', eq: status }]),
  ...aftermathConditions(aftermath),
];

export async function readLedger(
  app: App,
  job: string,
  request: PageRequest & LedgerFilter,
): Promise<Page<RecipientView>> {
  const found = await findPage(
    app.documents,
    ledger,
    { where: ledgerConditions(job, request), orderBy: 'order' },
    request,
  );
  return { ...found, items: found.items.map(recipientView) };
}
