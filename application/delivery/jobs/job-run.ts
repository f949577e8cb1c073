import { extended } from '../../../domain/kernel/extended.js';
import { sentenceOf } from '../../../domain/kernel/reason.js';
import type { JobRow } from '../../../projections/delivery/jobs.js';
import { asError } from '../../ports/observability.js';
import { StoreUnavailable } from '../../ports/store-unavailable.js';
import { LeaseLost } from '../../runtime/lease.js';
import { createWakeup } from '../../runtime/wakeup.js';
import { childOf } from '../../runtime/workers.js';
import type { StallReason } from '../pacing/lane-status.js';
import type { Drive } from './drive.js';
import type { Failure, JobKind } from './job-kind.js';
import { watchJob } from './job-watch.js';
import { findOpenChunks, type OpenChunks } from './open-chunks.js';
import { readyTargets } from './ready-targets.js';
import { keepSupplied, markGone, settleRest, type Supply } from './supply.js';

/**
 * `starting`: it is finding its place in the log. `ready`: it has a target for the next turn. `planning`: its kind has
 * nobody for it yet. `waiting`: all its targets wait for a time. `busy`: it has attempts in flight, or is ending.
 */
export type RunState = 'starting' | 'ready' | 'planning' | 'waiting' | 'busy';

/**
 * One stretch of work on one job. Whatever changes under it (a pause, a retry, a store outage) simply ends it: the
 * next run finds its place from the log, as it would after a crash.
 */
export interface Run extends Supply {
  state: () => RunState;
  /** The most targets to prepare at once. It shrinks when preparing is slow. */
  batchLimit: number;
  /** How many to prepare even when fewer may go. It grows while the limits hold back everyone who is prepared. */
  lookAhead: number;
  stop: (failure?: Failure) => void;
  /** The run does not end before `task` has, and ends if it throws. The value is then undefined. */
  track: <Value>(task: Promise<Value>) => Promise<Value | undefined>;
  /** Never rejects. */
  ended: Promise<void>;
}

export const modeOf = ({ control }: JobRow): 'run' | 'hold' | 'stop' =>
  control === 'hold' || control === 'stop' ? control : 'run';

const afterTroubleMs = 1000;

export function startRun(drive: Drive, kind: JobKind, listed: JobRow): Run {
  const { app, lease, stalls } = drive;
  const { clock, logger, readModels } = app;
  const stopper = childOf(lease.signal);
  const tasks = new Set<Promise<unknown>>();
  let sendable: OpenChunks | undefined;
  let failure: Failure | undefined;
  let troubled = false;
  let epoch: string | undefined;

  function stop(cause?: Failure): void {
    failure ??= cause;
    // With a reason given, no exception object is built.
    stopper.abort('stopped');
  }

  function onError(thrown: unknown): undefined {
    const error = asError(thrown);
    const passing = error instanceof StoreUnavailable || error instanceof LeaseLost;
    const cause: StallReason = { code: passing ? 'store-unavailable' : 'unexpected-error', detail: error.message };
    if (!troubled && !(error instanceof LeaseLost)) logger.error({ job: listed.id, error }, 'job interrupted');
    troubled = true;
    stalls.hindered(cause);
    stop(passing ? undefined : { cause });
  }

  async function work(): Promise<void> {
    epoch = await readModels.epoch();
    await readModels.catchUp();
    const found = await drive.rowOf(listed.id);
    if (!found?.queue || !lease.held()) return;
    // A start that was reached once stays reached, even if the clock has been set back since.
    if (found.startsAt > clock.now() && found.startsAt !== listed.startsAt) return;
    run.job = found;
    run.watch = watchJob(found);
    const open = await findOpenChunks(drive, found);
    await run.stopIfRebuilt();
    if (run.signal.aborted) return;
    if (modeOf(found) !== 'run') return settleRest(run, open);
    if (kind.begin) {
      await kind.begin(found);
      await readModels.catchUp();
    }
    sendable = open;
    return keepSupplied(run, open);
  }

  async function wrapUp(): Promise<void> {
    await markGone(run, false);
    if (!failure || !lease.held()) return;
    logger.error({ job: listed.id, cause: sentenceOf(failure.cause) }, 'job failed');
    await kind.fail(run.job, failure);
  }

  async function live(): Promise<void> {
    await work().catch(onError);
    stop();
    // A claim that was being recorded adds its attempts as it ends.
    while (tasks.size > 0) await Promise.all(tasks);
    await wrapUp().catch(onError);
    if (troubled) await clock.sleep(afterTroubleMs, lease.signal);
  }

  function state(): RunState {
    if (run.targets.any()) return 'ready';
    // After trouble it holds its place, or an outage would have every due job started in vain.
    if (run.phase === 'starting' || troubled) return 'starting';
    return tasks.size > 0 || run.signal.aborted ? 'busy' : run.phase;
  }

  const run: Run = extended(drive, {
    job: listed,
    kind,
    startedUnder: drive.limits.now(),
    phase: 'starting',
    exhausted: false,
    watch: watchJob(listed),
    targets: readyTargets(drive, () => (sendable && !stopper.signal.aborted ? sendable.writers() : [])),
    signal: stopper.signal,
    changed: createWakeup(clock),
    batchLimit: Infinity,
    lookAhead: 0,
    state,
    stop,
    async stopIfRebuilt() {
      if ((await readModels.epoch()) !== epoch) stop();
    },
    track<Value>(task: Promise<Value>) {
      const tracked: Promise<Value | undefined> = task.catch(onError).finally(() => {
        tasks.delete(tracked);
        run.changed.wake();
      });
      tasks.add(tracked);
      return tracked;
    },
    ended: Promise.resolve().then(live),
  });
  drive.limits.runs.set(run.ended, run.startedUnder);
  void run.ended.then(() => drive.limits.runs.delete(run.ended));
  return run;
}
