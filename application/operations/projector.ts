import { delivery } from '../../domain/delivery/delivery.js';
import { parseStream } from '../../domain/kernel/aggregate.js';
import { message } from '../../domain/messages/message.js';
import { address } from '../../domain/people/address.js';
import { subscriber } from '../../domain/people/subscriber.js';
import { type Group, groups } from '../../projections/kernel/collection.js';
import type { Checkpoint } from '../ports/document-store.js';
import type { RecordedEvent } from '../ports/event-log.js';
import type { Metric } from '../ports/observability.js';
import { StoreUnavailable } from '../ports/store-unavailable.js';
import type { App } from '../runtime/app.js';
import { findInstallation } from '../runtime/installation.js';
import { type Lease, whileLeased } from '../runtime/lease.js';
import { childOf, repeat } from '../runtime/workers.js';
import { advancing, ownCheckpoint, resetGroup } from './checkpoints.js';
import { type Faults, projectorLease, troubleOf } from './group-status.js';

const projected: Metric = { name: 'vestnik_events_projected_total', help: 'Events folded into the read models' };

/** A sender or an import commits hundreds of times a second. Letting its events gather saves most of the read models' writes. */
const gatherMs = 25;
/** Above this many events a millisecond, as in a fast campaign, a longer wait lets an attempt and its outcome share a write. */
const flood = { eventsPerMs: 1.5, gatherMs: 100 };
/** A next generation that has not moved for this long was left by a rebuild that died. */
const abandonedMs = 60_000;

/** By prefix, how large a batch must be to suggest bulk work. A smaller one goes at once, since someone waits for it. */
const bulkFrom = new Map([
  [delivery.prefix, 0],
  [message.prefix, 20],
  [subscriber.prefix, 100],
  [address.prefix, 100],
]);
/** A batch of this size means that more is waiting already. */
const backlogFrom = 1000;

const isWorthGathering = (events: readonly RecordedEvent[]): boolean =>
  events.length < backlogFrom &&
  events.every(({ stream }) => events.length >= (bulkFrom.get(parseStream(stream).prefix) ?? Infinity));

/** One term of holding the projector's lease. */
interface Tenure {
  app: App;
  lease: Lease;
  /** They travel in the lease's note, so that any process can tell why a group is stuck. */
  faults: Faults;
  following: Map<Group, { epoch: string; stop: () => void }>;
}

/** Keeps every group up to date whenever this process holds the lease. No group waits for another. */
export function runProjector(app: App, signal: AbortSignal): Promise<void> {
  const faults: Faults = {};
  async function work({ signal: leased, held }: Lease): Promise<void> {
    const term = childOf(leased);
    const tenure: Tenure = { app, lease: { signal: term.signal, held }, faults, following: new Map() };
    const watching = [watchForResets(tenure), dropAbandoned(tenure)];
    await Promise.all([...groups.map((group) => keepUp(tenure, group, () => term.abort())), ...watching]);
  }
  return whileLeased(app, projectorLease, signal, work, () => JSON.stringify(faults));
}

function keepUp(tenure: Tenure, group: Group, resign: () => void): Promise<void> {
  const { app, lease, faults } = tenure;
  let failingSince = 0;
  return repeat(app, `${group} projector`, 0, lease.signal, async () => {
    try {
      if (lease.held()) await follow(tenure, group);
    } catch (error) {
      if (!faults[group]) failingSince = app.clock.elapsed();
      const { code } = (faults[group] = troubleOf(error));
      // A standby may reach a store that this copy cannot.
      if (group === 'sending' && code === 'store' && app.clock.elapsed() - failingSince > app.tuning.leaseMs) resign();
      throw error;
    }
  });
}

/** Returns when someone else has reset, switched or advanced the group, to start again from where it is. */
async function follow({ app, lease, faults, following }: Tenure, group: Group): Promise<void> {
  let checkpoint = await usableCheckpoint(app, group);
  const advance = advancing(app, group);
  const reading = childOf(lease.signal);
  let waitMs = gatherMs;
  following.set(group, { epoch: checkpoint.epoch, stop: () => reading.abort() });
  if (group === 'sending') app.readModels.news.setProjectedHere(true);
  try {
    for await (const events of app.log.subscribe(checkpoint.position, reading.signal)) {
      const next = lease.held() && (await advance(checkpoint, events));
      if (!next) return;
      checkpoint = next;
      faults[group] = undefined;
      if (group === 'sending') app.metrics.add(projected, {}, events.length);
      app.readModels.advanced.wake();
      // No sender waits for the other groups, and on a server each of their batches is several round trips.
      waitMs = group !== 'sending' || events.length > flood.eventsPerMs * waitMs ? flood.gatherMs : gatherMs;
      if (isWorthGathering(events)) await app.clock.sleep(waitMs, reading.signal);
    }
  } finally {
    following.delete(group);
    if (group === 'sending') app.readModels.news.setProjectedHere(false);
    reading.abort();
  }
}

async function usableCheckpoint(app: App, group: Group): Promise<Checkpoint> {
  const { logIdentity } = await app.installation();
  // A store that was emptied under a running service may be half restored, and nothing may be sent from that.
  if ((await findInstallation(app))?.logIdentity !== logIdentity) {
    throw new StoreUnavailable('The event log', 'it was replaced while this process ran. Restart it');
  }
  const own = await ownCheckpoint(app, group);
  if (own) return own;
  const fresh = await resetGroup(app, group);
  app.logger.info({ group }, 'building the read models from the start of the log');
  return fresh;
}

/** While the log is quiet, no write would tell of a reset. Only sending is in a hurry to hear of one. */
async function watchForResets({ app, lease, following }: Tenure): Promise<void> {
  const watch = (group: Group): Promise<void> =>
    repeat(app, 'reset watch', app.tuning.leaseMs / (group === 'sending' ? 16 : 1), lease.signal, async () => {
      const epoch = following.get(group)?.epoch;
      if (epoch === undefined || (await app.documents.checkpoint(group))?.epoch === epoch) return;
      for (const { stop } of following.values()) stop();
    });
  await Promise.all(groups.map(watch));
}

function dropAbandoned({ app, lease }: Tenure): Promise<void> {
  const seen = new Map<Group, Checkpoint | undefined>();
  return repeat(app, 'rebuild watch', 0, lease.signal, async () => {
    for (const group of groups) {
      const [before, now] = [seen.get(group), await app.documents.checkpoint(group, 'next')];
      seen.set(group, now);
      if (!now || now.epoch !== before?.epoch || now.position !== before.position) continue;
      app.logger.warn({ group }, 'dropping what an unfinished rebuild left');
      await app.documents.dropNext(now.epoch);
    }
    await app.clock.sleep(abandonedMs, lease.signal);
  });
}
