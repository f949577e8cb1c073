import { skip } from '../../../domain/delivery/delivery.js';
import { type JobRow, plannedIn } from '../../../projections/delivery/jobs.js';
import type { Wakeup } from '../../runtime/wakeup.js';
import type { LimitsInForce } from '../limits/lane-limits.js';
import { deferJob } from './deferrals.js';
import type { Drive } from './drive.js';
import type { JobKind } from './job-kind.js';
import type { JobWatch } from './job-watch.js';
import type { OpenChunks } from './open-chunks.js';
import { plannerOf } from './planner.js';
import type { ReadyTargets } from './ready-targets.js';

/** The part of a run that keeps targets at hand for the dispatcher. */
export interface Supply extends Drive {
  job: JobRow;
  kind: JobKind;
  /** When these are replaced, the run ends, since its waits were worked out under them. */
  startedUnder: LimitsInForce;
  watch: JobWatch;
  targets: ReadyTargets;
  /** What the supply is waiting for: its own start, news from its kind's plan, or only attempts and time. */
  phase: 'starting' | 'planning' | 'waiting';
  /** True when its last look found nobody more to load or plan. */
  exhausted: boolean;
  signal: AbortSignal;
  /** Woken when an attempt of this job has been recorded or settled. */
  changed: Wakeup;
  /** Call after reading the read models, before acting on them: half-rebuilt ones would skip or repeat people. */
  stopIfRebuilt: () => Promise<void>;
}

/** How soon to ask again when a plan says "nobody yet". Only an amendment does, and only for seconds. */
const replanMs = 250;
/** Outcomes come by the hundred, and one look serves them all. A very fast lane must not run dry between looks. */
const gatherMs = (rate: number): number => (rate > 2000 ? 5 : 25);
const maxSleepMs = 3_600_000;
/** The next run would have to read every open chunk again, so a job with more than this keeps its run and sleeps. */
const maxChunksToDefer = 4;

/** Loads and plans chunks ahead of the dispatcher, until the job is complete or deferred, or the run is stopped. */
export async function keepSupplied(run: Supply, open: OpenChunks): Promise<void> {
  const { app, laneClock, targets, signal } = run;
  const { chunkSize } = app.tuning;
  const startedAt = app.clock.elapsed();
  const planner = plannerOf(app, run.job, run.kind);
  let { cursor } = run.job;
  let planned = plannedIn(run.job);
  /** On the lane's clock, once the kind has said that there is nobody before then. */
  let nextPlanAt = 0;
  const planWaits = (): boolean => nextPlanAt > laneClock.now();

  /** Adds one chunk of targets, if there are any to add. */
  async function addMore(): Promise<'added' | 'none' | 'not-now'> {
    const loaded = await open.loadNext();
    if (loaded) {
      targets.allowForSkew(loaded);
      run.work.wake();
      return 'added';
    }
    if (planWaits() || (cursor === null && planned >= (run.job.offered ?? 0))) return 'none';
    const runningMs = app.clock.elapsed() - startedAt;
    const plan = await planner.next({
      cursor: cursor ?? '',
      limit: chunkSize,
      drained: targets.allTried(),
      runningMs,
      limits: run.startedUnder,
      signal,
    });
    await run.stopIfRebuilt();
    if (!plan || signal.aborted) return 'not-now';
    if (plan.nextAt !== undefined) nextPlanAt = laneClock.timeOf(plan.nextAt);
    if (plan.targets.length === 0 && plan.cursor === cursor) return 'none';
    if (!(await open.add(plan))) return 'not-now';
    cursor = plan.cursor;
    planned += plan.targets.length;
    run.work.wake();
    if (cursor !== null || run.job.offered !== undefined) await planner.recorded(plan);
    return 'added';
  }

  while (!signal.aborted) {
    const wakes = run.changed.wakes();
    await markGone(run, false);
    open.tidy();
    const ready = targets.count();
    const more = ready < chunkSize ? await addMore() : undefined;
    run.exhausted = more === 'none';
    if (more === 'not-now') return;
    if (more === 'added') continue;
    const planAt = planWaits() ? nextPlanAt : Infinity;
    const hasNoPlan = cursor === null || planAt < Infinity;
    if (hasNoPlan && open.writers().length === 0 && open.parked().count <= maxChunksToDefer) {
      return putDown(run, open, planAt);
    }
    if (run.phase === 'starting') run.room.wake();
    run.phase = more === 'none' && !hasNoPlan && targets.allTried() ? 'planning' : 'waiting';
    const parkedMs = more ? Math.min(open.parked().dueAt, planAt) - laneClock.now() : Infinity;
    const restMs = Math.min(targets.nextInMs(), parkedMs, run.phase === 'planning' ? replanMs : maxSleepMs);
    if (targets.any()) run.work.wake();
    if (run.changed.wakes() === wakes) await run.changed.wait(restMs, signal);
    if (ready > 0) await app.clock.sleep(gatherMs(run.lane.rate));
  }
}

/** Completes the job, or leaves it to its row until the first of its waits ends. `planAt` is Infinity if all are planned. */
async function putDown(run: Supply, open: OpenChunks, planAt: number): Promise<void> {
  const { job, lease } = run;
  await markGone(run, run.judge.hasDelivered());
  const until = Math.min(open.parked().dueAt, planAt);
  if (until === Infinity) return lease.held() ? run.kind.complete?.(job) : undefined;
  const byLimits = planAt < Infinity || open.anyDeferred();
  await deferJob(run.app, job, byLimits ? { until, under: run.startedUnder.key } : { until }, lease);
}

/** Loading a chunk settles the attempts that a crash left open, which is all that a paused job needs. */
export async function settleRest(run: Supply, open: OpenChunks): Promise<void> {
  while (!run.signal.aborted && (await open.loadNext())) {
    for (const writer of run.job.control === 'stop' ? open.writers() : []) {
      await writer.record((chunk) => skip(chunk, [...chunk.places.keys()], { code: 'cancelled' }));
    }
    run.stalls.moved(run.job.id);
    open.tidy();
  }
}

export async function markGone({ watch, kind, job }: Supply, tokenProven: boolean): Promise<void> {
  await Promise.all(watch.takeGone(tokenProven).map(async (gone) => kind.gone?.(job, gone)));
}
