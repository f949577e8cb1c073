import { sentenceOf } from '../../../domain/kernel/reason.js';
import { jobs } from '../../../projections/delivery/jobs.js';
import { asError } from '../../ports/observability.js';
import type { App } from '../../runtime/app.js';
import { type Lease, whileLeased } from '../../runtime/lease.js';
import { repeatOnNews } from '../../runtime/on-news.js';
import { batched } from '../../runtime/together.js';
import { createWakeup } from '../../runtime/wakeup.js';
import { repeat, untilBeat } from '../../runtime/workers.js';
import { followLimits } from '../limits/follow-limits.js';
import { watchLimits } from '../limits/lane-limits.js';
import { ownAttempts } from '../limits/own-attempts.js';
import { laneInFlightMetric, laneJobsMetric, laneRateMetric, laneUpMetric, laneWaitMetric } from '../metrics.js';
import { beatOf } from '../pacing/beat.js';
import { windowMs } from '../pacing/budget.js';
import { loadImposedWait } from '../pacing/imposed-wait.js';
import { startLaneClock } from '../pacing/lane-clock.js';
import { beginOutage, beginWait, freshCondition } from '../pacing/lane-condition.js';
import { laneLease, type LaneNote } from '../pacing/lane-status.js';
import type { Lane } from '../pacing/lane.js';
import { repliesElsewhere } from '../pacing/reserved-share.js';
import { dispatch, type Traffic } from './dispatcher.js';
import type { Drive } from './drive.js';
import { createJudge } from './judge.js';
import { createScheduler, type JobKinds } from './scheduler.js';
import { type StallWatch, watchStalls } from './stall-watch.js';

const lookEveryMs = 200;
/** While jobs wait for room, the scheduler looks again as soon as a run makes some, but no more often than this. */
const minLookMs = 10;
const reportEveryMs = 1000;
const idleProbeWatchMs = 60_000;

/**
 * Drives the lane whenever this process holds its lease. On `signal` it finishes what is in flight. `lanes` are all
 * that this process may drive.
 */
export function runSender(
  app: App,
  lane: Lane,
  kinds: JobKinds,
  signal: AbortSignal,
  lanes: readonly Lane[] = [],
): Promise<void> {
  const beat = beatOf(app.clock, lane, lanes);
  let stalls: StallWatch | undefined;
  const note = (): string => JSON.stringify(noteOf(app, lane, stalls));
  const drive = (lease: Lease): Promise<void> =>
    driveLane({ app, lane, lease, beat, stalls: (stalls = watchStalls(app, lane)) }, kinds).finally(
      () => (stalls = undefined),
    );
  return whileLeased(app, laneLease(lane.id), signal, drive, note);
}

async function driveLane(
  given: Pick<Drive, 'app' | 'lane' | 'lease' | 'beat' | 'stalls'>,
  kinds: JobKinds,
): Promise<void> {
  const { app, lane, lease } = given;
  const { clock } = app;
  const wait = await loadImposedWait(app, lease, lane.id);
  lane.condition = freshCondition();
  if (wait.until > clock.elapsed()) beginWait(lane.condition, wait.until);
  const driving = { held: lease.held, repliesElsewhere: await repliesElsewhere(app, lane.id) };
  const judge = createJudge(app, lane, wait.record);
  const [work, room] = [createWakeup(clock), createWakeup(clock)];
  const drive: Drive = {
    ...given,
    laneClock: startLaneClock(clock),
    limits: watchLimits(app),
    ownAttempts: ownAttempts(clock),
    rowOf: batched((ids) => app.documents.getMany(jobs, ids)),
    judge,
    work,
    room,
  };
  const traffic: Traffic = { runs: new Map(), inFlight: 0 };

  lane.driving = driving;
  app.logger.info({ lane: lane.id }, 'driving the lane');
  await Promise.all([
    schedule(drive, traffic, kinds),
    dispatch(drive, traffic, false),
    dispatch(drive, traffic, true),
    watchProvider(drive),
    followLimits(drive, kinds),
    repeat(app, 'lane report', reportEveryMs, lease.signal, async () => {
      report(drive, traffic);
      driving.repliesElsewhere = await repliesElsewhere(app, lane.id);
    }),
  ]);
  await Promise.all([...traffic.runs.values()].map(({ ended }) => ended));
  lane.driving = undefined;
  report(drive, traffic);
  // The next driver starts with empty budgets, so the lease is kept until the last message has left the sliding second.
  await clock.sleep(Math.max(0, lane.gate.lastTurnAt() + windowMs - clock.elapsed()));
}

function schedule(drive: Drive, { runs }: Traffic, kinds: JobKinds): Promise<void> {
  const { app, lease, room, stalls } = drive;
  const scheduler = createScheduler(drive, runs, kinds);
  return repeatOnNews(app, 'scheduler', 0, lease.signal, async () => {
    const wakes = room.wakes();
    const wantsRoom = await scheduler.look().catch((error: unknown) => {
      stalls.hindered({ code: 'store-unavailable', detail: asError(error).message });
      throw error;
    });
    await app.clock.sleep(wantsRoom ? minLookMs : untilBeat(app.clock.elapsed(), lookEveryMs), lease.signal);
    if (wantsRoom && room.wakes() === wakes) await room.wait(lookEveryMs, lease.signal);
    return wantsRoom ? 0 : scheduler.quietMs();
  });
}

/** Probes once at the start, so that a bad token shows before the first job, and then during each outage. */
async function watchProvider({ app, lane, lease, work }: Drive): Promise<void> {
  const { condition } = lane;
  let probed = false;
  await repeat(app, 'probe', 0, lease.signal, async () => {
    const { outage, episode } = condition;
    const restMs = outage ? outage.probeAt - app.clock.elapsed() : probed ? idleProbeWatchMs : 0;
    if (restMs > 0) return lane.wentDown.wait(restMs, lease.signal);
    probed = true;
    const probe = await lane.channel.probe(lease.signal);
    if (condition.episode !== episode || lease.signal.aborted) return;
    if (!probe.up) {
      if (!outage) app.logger.error({ lane: lane.id, reason: sentenceOf(probe.reason) }, 'lane is down');
      beginOutage(condition, app.clock, probe.reason);
    } else if (outage) {
      app.logger.info({ lane: lane.id }, 'lane is up again');
      condition.outage = undefined;
      work.wake();
    }
  });
}

function noteOf({ clock }: App, lane: Lane, stalls: StallWatch | undefined): LaneNote {
  const { outage, waitUntil } = lane.condition;
  const rateOf = (paid: boolean): number => Math.round(lane.budgetsFor(paid)[0].rate(clock.elapsed()) * 100) / 100;
  const waitMs = waitUntil - clock.elapsed();
  const common = {
    rate: rateOf(false),
    paidRate: rateOf(true),
    ...(waitMs > 0 && { waitUntil: new Date(clock.now() + waitMs).toISOString() }),
    stall: stalls?.stall(),
    unproven: !stalls?.isProven(),
  };
  if (outage) return { state: 'down', detail: sentenceOf(outage.reason), cause: outage.reason, ...common };
  return waitMs > 0
    ? { state: 'waiting', detail: 'the provider told us to wait', ...common }
    : { state: 'ready', ...common };
}

function report({ app, lane }: Drive, traffic: Traffic): void {
  const { clock, metrics } = app;
  const labels = { lane: lane.id };
  metrics.set(laneUpMetric, lane.condition.outage ? 0 : 1, labels);
  metrics.set(laneWaitMetric, Math.max(0, lane.condition.waitUntil - clock.elapsed()) / 1000, labels);
  metrics.set(laneRateMetric, lane.budgetsFor(false)[0].rate(clock.elapsed()), labels);
  metrics.set(laneJobsMetric, traffic.runs.size, labels);
  metrics.set(laneInFlightMetric, traffic.inFlight, labels);
}
