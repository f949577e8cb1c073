import { type DeferralEvent, deferralStream } from '../../../domain/delivery/deferral.js';
import { skip } from '../../../domain/delivery/delivery.js';
import { streamOf } from '../../../domain/kernel/aggregate.js';
import { type JobRow, plannedIn } from '../../../projections/delivery/jobs.js';
import { noStream } from '../../ports/event-log.js';
import type { Wakeup } from '../../runtime/wakeup.js';
import type { Drive } from './drive.js';
import type { JobKind } from './job-kind.js';
import type { JobWatch } from './job-watch.js';
import type { OpenChunks } from './open-chunks.js';
import type { ReadyTargets } from './ready-targets.js';

/** The part of a run that keeps targets at hand for the dispatcher. */
export interface Supply extends Drive {
  job: JobRow;
  kind: JobKind;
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
/** Outcomes come by the hundred, and one look serves them all. */
const gatherMs = 25;
const maxSleepMs = 3_600_000;
/** The next run would have to read every open chunk again, so a job with more than this keeps its run and sleeps. */
const maxChunksToDefer = 4;

/** Loads and plans chunks ahead of the dispatcher, until the job is complete or deferred, or the run is stopped. */
export async function keepSupplied(run: Supply, open: OpenChunks): Promise<void> {
  const { app, laneClock, targets, signal } = run;
  const { chunkSize } = app.tuning;
  const startedAt = app.clock.elapsed();
  let { cursor } = run.job;
  let planned = plannedIn(run.job);

  /** Adds one chunk of targets, if there are any to add. */
  async function addMore(): Promise<'added' | 'none' | 'not-now'> {
    const loaded = await open.loadNext();
    if (loaded) {
      targets.allowForSkew(loaded);
      run.work.wake();
      return 'added';
    }
    if (cursor === null && planned >= (run.job.offered ?? 0)) return 'none';
    const runningMs = app.clock.elapsed() - startedAt;
    const plan = await run.kind.plan(run.job, {
      cursor: cursor ?? '',
      limit: chunkSize,
      drained: targets.allTried(),
      runningMs,
      signal,
    });
    await run.stopIfRebuilt();
    if (!plan || signal.aborted) return 'not-now';
    if (plan.targets.length === 0 && plan.cursor === cursor) return 'none';
    if (!(await open.add(plan))) return 'not-now';
    cursor = plan.cursor;
    planned += plan.targets.length;
    run.work.wake();
    if (cursor !== null || run.job.offered !== undefined) await app.readModels.catchUp();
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
    if (cursor === null && open.writers().length === 0 && open.parked().count <= maxChunksToDefer) {
      return putDown(run, open);
    }
    if (run.phase === 'starting') run.room.wake();
    run.phase = more === 'none' && cursor !== null && targets.allTried() ? 'planning' : 'waiting';
    const parkedMs = more ? open.parked().dueAt - laneClock.now() : Infinity;
    const restMs = Math.min(targets.nextInMs(), parkedMs, run.phase === 'planning' ? replanMs : maxSleepMs);
    if (targets.any()) run.work.wake();
    if (run.changed.wakes() === wakes) await run.changed.wait(restMs, signal);
    if (ready > 0) await app.clock.sleep(gatherMs);
  }
}

/** Completes the job, or leaves it to its row until the first of its backoffs ends. */
async function putDown(run: Supply, open: OpenChunks): Promise<void> {
  const { app, job, lease } = run;
  await markGone(run, run.judge.hasDelivered());
  const { count, dueAt } = open.parked();
  if (count === 0) return lease.held() ? run.kind.complete?.(job) : undefined;
  const stream = streamOf(deferralStream, job.id);
  const event: DeferralEvent = { type: 'JobDeferred', until: dueAt, requeues: job.requeues };
  const revision = (await app.log.last(stream))?.revision ?? noStream;
  // After a conflict the job is still due, and its next run defers it.
  if (lease.held()) await app.log.append(stream, revision, [{ id: app.random.uuid(), event }]);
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
