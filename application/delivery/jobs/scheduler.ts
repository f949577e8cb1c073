import type { JobRow } from '../../../projections/delivery/jobs.js';
import { createAgenda, type Item } from './agenda.js';
import type { Drive } from './drive.js';
import type { JobKind } from './job-kind.js';
import { modeOf, type Run, startRun } from './job-run.js';
import type { Sighting } from './stall-watch.js';

export type JobKinds = Readonly<Record<string, JobKind>>;

/** Decides which of the due jobs have a run: those that can go next, and no more than the lane will soon take. */
export interface Scheduler {
  /** Looks at the queue once. True when jobs are left that want a run as soon as there is room. */
  look: () => Promise<boolean>;
  /** How long after a look there is no need for another, unless the read models change. */
  quietMs: () => number;
}

/** What is remembered of a job between its runs. */
interface Between {
  /** When its last run ended, and the change of its terms that the run knew. */
  endedAt: number;
  changeKey: string;
  /** Set when it gave up its run because others were ahead of it for each of these chats. */
  chats?: readonly string[];
}

/** How many broadcasts of one priority share the lane at once, not counting those that cannot go. */
const maxSharing = 2000;
/** Runs are started this far ahead of their turns, since starting one takes several round trips to the stores. */
const leadMs = 500;
const maxAhead = 300;
/** How many jobs keep their runs while they wait for one chat. */
const maxPerChat = 3;
/** A job whose run has ended usually leaves the queue within this time, once the read models have the news. */
const restMs = 200;
/** A job whose run ended this recently is going round in circles, and not merely waiting for its turn. */
const circlingMs = 5000;

const sharesWith = (a: JobRow, b: JobRow | undefined): boolean =>
  a.rank === 'bulk' && b?.rank === 'bulk' && a.priority === b.priority;

export function createScheduler(drive: Drive, runs: Map<string, Run>, kinds: JobKinds): Scheduler {
  const { app, lane, lease, stalls } = drive;
  const { clock, tuning } = app;
  const agenda = createAgenda(drive);
  const between = new WeakMap<Item, Between>();
  const enough = Math.max(tuning.runsAhead, Math.min((lane.rate * leadMs) / 1000, maxAhead));
  /** A strand's next job waits until the run before it has ended, with whatever that has in flight. */
  const busyStrands = new Set<string | undefined>();

  function start(item: Item, kind: JobKind): Run {
    const { id, strand, changeKey } = item.job;
    const run = startRun(drive, kind, item.job);
    runs.set(id, run);
    if (strand !== undefined) busyStrands.add(strand);
    between.set(item, { endedAt: between.get(item)?.endedAt ?? -Infinity, changeKey });
    void run.ended.then(() => {
      runs.delete(id);
      busyStrands.delete(strand);
      between.set(item, { changeKey, ...between.get(item), endedAt: clock.elapsed() });
      drive.room.wake();
    });
    return run;
  }

  function mayStart(item: Item): boolean {
    const { endedAt = -Infinity, changeKey } = between.get(item) ?? {};
    const resting = changeKey === item.job.changeKey && clock.elapsed() - endedAt < restMs;
    return !resting && !busyStrands.has(item.job.strand) && !lease.signal.aborted;
  }

  function stopOutdatedRuns(): void {
    for (const [id, run] of runs) {
      const job = agenda.get(id)?.job;
      if (run.startedUnder !== drive.limits.now()) run.stop();
      // The run may have read a newer row than the agenda has.
      if (job && job.changeKey <= run.job.changeKey) continue;
      if (!job || modeOf(job) !== modeOf(run.job) || job.requeues !== run.job.requeues) run.stop();
      else {
        const { priority, place, offered, changeKey } = job;
        if (offered !== run.job.offered) run.changed.wake();
        run.job = { ...run.job, priority, place, offered, changeKey };
      }
    }
  }

  /** Whether the job waits only for chats that enough better jobs wait for. If not, it is counted among those. */
  function isCrowdedOut(item: Item, waiting: Map<string, number>): boolean {
    const { id, changeKey } = item.job;
    const [run, before] = [runs.get(id), between.get(item)];
    const chats =
      (before?.changeKey === changeKey ? before.chats : undefined) ?? (run?.exhausted && run.targets.chats());
    if (!chats) return false;
    if (chats.every((chat) => (waiting.get(chat) ?? 0) >= maxPerChat)) {
      between.set(item, { endedAt: -Infinity, ...before, changeKey, chats });
      run?.stop();
      return true;
    }
    for (const chat of chats) waiting.set(chat, (waiting.get(chat) ?? 0) + 1);
    return false;
  }

  /** Walks one tier in the lane's order, and starts runs until enough can go. Gives the jobs that must wait for room. */
  function fill(paid: boolean): { unstarted: Item[]; full: boolean } {
    const waitingForChats = new Map<string, number>();
    const unstarted: Item[] = [];
    let [ahead, sharing, starting] = [0, 0, 0];
    let previous: JobRow | undefined;
    const isFull = (): boolean => ahead >= enough || sharing >= maxSharing || starting >= enough;

    for (const item of agenda.front(paid)) {
      if (!sharesWith(item.job, previous)) [ahead, sharing] = [ahead + sharing, 0];
      previous = item.job;
      const kind = kinds[item.job.kind];
      // A kind that this version does not know is left for a newer copy.
      if (!kind || isCrowdedOut(item, waitingForChats)) continue;
      let run = runs.get(item.job.id);
      if (!run && isFull()) unstarted.push(item);
      else if (!run && mayStart(item)) run = start(item, kind);
      const state = run?.state();
      if (state === 'starting') starting++;
      if (state === 'starting' || state === 'ready') sharing++;
    }
    if (previous?.rank === 'prompt') ahead += sharing;
    return { unstarted, full: isFull() };
  }

  async function serve(paid: boolean): Promise<boolean> {
    let { unstarted, full } = fill(paid);
    if (!full && agenda.hasMore(paid)) {
      await agenda.extend(paid);
      ({ unstarted, full } = fill(paid));
      // There is room still, which no run will come to say.
      if (!full && agenda.hasMore(paid)) void clock.sleep(restMs / 10).then(drive.room.wake);
    }
    const last = unstarted.length > 3 * tuning.jobsPerPage ? unstarted[tuning.jobsPerPage] : undefined;
    if (last) agenda.shorten(last, ({ job }) => runs.has(job.id));
    return unstarted.length > 0 || agenda.hasMore(paid);
  }

  function sight(item: Item): Sighting {
    const [run, before] = [runs.get(item.job.id), between.get(item)];
    const state = run?.state();
    if (!kinds[item.job.kind]) return 'unknown-kind';
    if ((state === 'waiting' && !run?.targets.anyStandsBack()) || before?.chats) return 'excused';
    const circling = clock.elapsed() - (before?.endedAt ?? -Infinity) < circlingMs;
    return circling || state === 'starting' || state === 'planning' ? 'on-its-own' : 'in-line';
  }

  return {
    quietMs: () => (runs.size > 0 ? 0 : agenda.emptyForMs()),
    async look() {
      await agenda.refresh();
      stopOutdatedRuns();
      const wanting = [await serve(false), await serve(true)];
      await stalls.note(agenda.items(), sight);
      return wanting.includes(true);
    },
  };
}
