import type { JobRow } from '../../../projections/delivery/jobs.js';
import {
  type Alarm,
  alarms,
  changedJobs,
  dueJobs,
  headsOf,
  inLaneOrder,
  isDue,
  jobsByAlarm,
  latestWait,
  type Moment,
} from '../../../projections/delivery/queue.js';
import { maxClockSkewMs } from '../../ports/clock.js';
import type { Checkpoint } from '../../ports/document-store.js';
import type { Drive } from './drive.js';

/** The same object for as long as its job stays on the agenda. */
export interface Item {
  job: JobRow;
}

/**
 * The front of a lane's queue: every job that is due and first in its strand, up to a horizon in the lane's order.
 * All other jobs are only rows. The agenda hears of one when it changes, when its time comes, or when the horizon
 * passes it, and so reads no job twice for the same news.
 */
export interface Agenda {
  /** Takes in what has changed or fallen due since the last call. */
  refresh: () => Promise<void>;
  /** How long it will stay empty, unless the rows change. Zero when it is not empty. */
  emptyForMs: () => number;
  get: (id: string) => Item | undefined;
  items: () => Iterable<Item>;
  /** One tier's items up to its horizon, in the lane's order. */
  front: (paid: boolean) => Item[];
  /** Whether due jobs may lie beyond the tier's horizon. */
  hasMore: (paid: boolean) => boolean;
  /** Moves the tier's horizon on, until it has passed a job that can go or reached the end. */
  extend: (paid: boolean) => Promise<void>;
  /** Draws the horizon back to `last`, and forgets the tier's later items except those that `keep` asks for. */
  shorten: (last: Item, keep: (item: Item) => boolean) => void;
}

/** Every place begins with a digit. */
const [beforeAll, afterAll] = ['', '~'];
const maxPassedStrands = 1000;

export function createAgenda({ app, lane, lease, laneClock, limits }: Drive): Agenda {
  const { clock, documents, readModels } = app;
  const { jobsPerPage: limit } = app.tuning;
  const items = new Map<string, Item>();
  /** The id of each strand's job among the items. */
  const heads = new Map<string, string>();
  const horizons = new Map<boolean, string>();
  const horizonOf = (paid: boolean): string => horizons.get(paid) ?? beforeAll;
  const moment = (): Moment => ({ startsAt: clock.now(), resumesAt: laneClock.now() });
  /** The items hold all changes up to `seen`, and all jobs that were due at `now`. */
  let seen: Checkpoint | undefined;
  let now = moment();
  /** No queued job falls due between `now` and this. */
  let quietUntil = moment();

  function forget(id = ''): void {
    const strand = items.get(id)?.job.strand;
    if (strand !== undefined) heads.delete(strand);
    items.delete(id);
  }

  /** When the wall clock has been set back, times that it had passed lie ahead again, and the queue is read afresh. */
  function followClockBack(): void {
    const startsAt = clock.now();
    if (startsAt >= now.startsAt) return;
    [now, quietUntil] = [
      { ...now, startsAt },
      { ...quietUntil, startsAt },
    ];
    horizons.clear();
  }

  function put(job: JobRow): void {
    followClockBack();
    const item = items.get(job.id);
    if (!isDue(job, now) || (!item && job.place > horizonOf(job.paid))) {
      forget(job.id);
      return;
    }
    if (item) item.job = job;
    else items.set(job.id, { job });
    if (job.strand !== undefined) heads.set(job.strand, job.id);
  }

  /** News of any job in a strand may mean that another is now its first. */
  async function consider(found: readonly JobRow[]): Promise<void> {
    for (const job of found) if (job.strand === undefined) put(job);
    const strands = [...new Set(found.flatMap(({ strand }) => strand ?? []))];
    const firsts = await headsOf(documents, lane.id, strands, now);
    for (const strand of strands) {
      const head = firsts.get(strand);
      if (heads.get(strand) !== head?.id) forget(heads.get(strand));
      if (head) put(head);
    }
  }

  async function startOver(): Promise<void> {
    seen = undefined;
    for (const known of [items, heads, horizons]) known.clear();
    await readModels.catchUp();
    const checkpoint = await documents.checkpoint();
    await limits.refresh();
    laneClock.reached(await latestWait(documents, lane.id));
    [seen, now, quietUntil] = [checkpoint, moment(), { startsAt: 0, resumesAt: 0 }];
  }

  async function takeInChanges(from: Checkpoint, to: Checkpoint): Promise<void> {
    // A job that was accepted after a change of the limits must not start without it.
    await limits.refresh();
    for await (const changed of changedJobs(documents, lane.id, from.position, to.position)) {
      for (const job of changed) {
        // An earlier driver's append can land late, or be missing from read models that are still being built.
        if (job.waitedAt > laneClock.now() + maxClockSkewMs) laneClock.reached(job.waitedAt);
        if (job.deferredUnder !== null && job.deferredUnder !== limits.now().key) limits.changed.wake();
        for (const alarm of alarms) {
          if (job[alarm] > now[alarm]) quietUntil[alarm] = Math.min(quietUntil[alarm], job[alarm]);
        }
      }
      await consider(changed);
      await clock.sleep(0);
    }
    seen = to;
  }

  async function takeInDue(alarm: Alarm): Promise<void> {
    followClockBack();
    const [after, time] = [now[alarm], moment()[alarm]];
    let due: JobRow[] = [];
    if (time >= quietUntil[alarm]) {
      const [next] = await jobsByAlarm(documents, lane.id, alarm, { after: time, limit: 1 });
      due = await jobsByAlarm(documents, lane.id, alarm, { after, upTo: time, limit });
      quietUntil[alarm] = next?.[alarm] ?? Infinity;
    }
    now = { ...now, [alarm]: time };
    // Of a crowd that falls due together only the best are wanted, and the lane's order finds those.
    if (due.length === limit) horizons.clear();
    else if (due.length > 0) await consider(due).catch(orLookAgain);
  }

  /** The alarms that rang will not ring again, so the lane's order must find their jobs. */
  function orLookAgain(error: unknown): never {
    horizons.clear();
    throw error;
  }

  async function refresh(): Promise<void> {
    const checkpoint = await documents.checkpoint();
    if (!seen || checkpoint?.epoch !== seen.epoch) await startOver();
    else if (checkpoint.position > seen.position) await takeInChanges(seen, checkpoint);
    for (const alarm of alarms) await takeInDue(alarm);
  }

  async function extend(paid: boolean): Promise<void> {
    /** Strands whose first job is known, so that the store can pass over one chat's long backlog. */
    const passed = new Set<string>();
    for (const before = items.size; items.size === before && horizonOf(paid) !== afterAll && !lease.signal.aborted;) {
      const without = [...passed].slice(0, maxPassedStrands);
      const page = await dueJobs(documents, { lane: lane.id, paid, now, after: horizonOf(paid), without, limit });
      horizons.set(paid, page[limit - 1]?.place ?? afterAll);
      await consider(page.filter(({ strand }) => strand === undefined || !passed.has(strand))).catch(orLookAgain);
      for (const { strand } of page) if (strand !== undefined) passed.add(strand);
      // The clock was set back meanwhile, so the walk begins again and has passed nothing.
      if (!horizons.has(paid)) passed.clear();
      if (page.length === limit) await clock.sleep(0);
    }
  }

  return {
    refresh,
    extend,
    emptyForMs: () => (items.size > 0 ? 0 : Math.min(...alarms.map((alarm) => quietUntil[alarm] - moment()[alarm]))),
    get: (id) => items.get(id),
    items: () => items.values(),
    hasMore: (paid) => horizonOf(paid) !== afterAll,
    front: (paid) =>
      [...items.values()]
        .filter(({ job }) => job.paid === paid && job.place <= horizonOf(paid))
        .sort((a, b) => inLaneOrder(a.job, b.job)),
    shorten({ job: { paid, place } }, keep) {
      horizons.set(paid, place);
      for (const item of items.values()) {
        if (item.job.paid === paid && item.job.place > place && !keep(item)) forget(item.job.id);
      }
    },
  };
}
