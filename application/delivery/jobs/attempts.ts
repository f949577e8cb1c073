import { forgive, settle, type Verdict } from '../../../domain/delivery/attempt.js';
import { failUnsent, givePlaceBack, skip, startAttempts, targetOf } from '../../../domain/delivery/delivery.js';
import type { Deferred } from '../../../domain/delivery/eligibility.js';
import type { Dispatch } from '../../ports/channel.js';
import { LeaseLost } from '../../runtime/lease.js';
import type { Place } from '../limits/own-attempts.js';
import { attemptSecondsMetric, attemptsMetric, repeatsMetric } from '../metrics.js';
import { isOpen } from '../pacing/lane-condition.js';
import type { ChunkWriter } from './chunk-writer.js';
import { deferTargets, maxUnrecordedMs } from './deferrals.js';
import type { Run } from './job-run.js';
import { maxLagMs, prepare } from './preparation.js';

/** An attempt that is in the log and has not left yet. */
export interface Claim {
  writer: ChunkWriter;
  target: string;
  dispatch: Dispatch;
  contentVersion: number;
  /** The `clock.elapsed()` as of which consent, scope, pause and cancel were checked. */
  checkedAt: number;
  episode: number;
  /** Set when the copy counts against the cap. */
  place?: Place;
}

/** How far behind the log those checks may be when the attempt finally leaves. */
const maxLagAtSendMs = 3000;

/** Checks up to `limit` targets that are due, and records an attempt for each that still qualifies. */
export async function claimAttempts(run: Run, limit: number, expect: (address: string) => void): Promise<Claim[]> {
  const { app, lane } = run;
  const due = run.targets.take(Math.max(limit, Math.min(run.lookAhead, run.batchLimit)));
  if (!due) return [];
  const { writer } = due;
  const { episode } = lane.condition;
  const batch = await prepare(run, writer, due.targets);
  if (!batch) return [];

  const { contentVersion, checkedAt, admission } = batch;
  const going = new Map<string, Dispatch>();
  const places = new Map<string, Place>();
  const deferred: (Deferred & { target: string })[] = [];
  const settled: Promise<unknown>[] = [];
  let heldBack = 0;
  for (const item of batch.prepared) {
    const { target } = item;
    const answer = 'dispatch' in item ? admission.ask(target, item.reader) : item;
    if ('deferUntil' in answer || ('dispatch' in item && 'skip' in answer)) heldBack++;
    if ('skip' in answer) settled.push(writer.record((chunk) => skip(chunk, [target], answer.skip)));
    else if ('fail' in answer) settled.push(writer.record((chunk) => failUnsent(chunk, target, answer.fail)));
    else if ('deferUntil' in answer) {
      const waitMs = answer.deferUntil - app.clock.now();
      if (waitMs > maxUnrecordedMs) deferred.push({ ...answer, target });
      else run.targets.postpone(target, waitMs);
    }
    // An attempt that waited for its chat would sit in doubt, and hold up the others.
    else if ('dispatch' in item && going.size < limit && !run.targets.waitsForChat(target, item.dispatch)) {
      going.set(target, item.dispatch);
      expect(item.dispatch.address);
      const place = admission.takePlace(target, item.reader);
      if (place) places.set(target, place);
    }
  }
  run.lookAhead = going.size === 0 ? 2 * heldBack : 0;
  if (deferred.length > 0) settled.push(...deferTargets(run, writer, deferred, admission.under));

  let claimed: readonly string[] = [];
  try {
    if (going.size > 0 && batch.reserve && !(await batch.reserve())) {
      run.stop();
      going.clear();
    }
    // The job's start has been reached, even if the clock has just been set back.
    const at = Math.max(app.clock.now(), run.job.startsAt);
    const countedOn = places.size > 0 ? lane.id : undefined;
    const starting = writer.record((chunk) => startAttempts(chunk, [...going.keys()], contentVersion, at, countedOn));
    const [[started]] = await Promise.all([starting, ...settled]);
    if (started?.type === 'AttemptsStarted') claimed = started.targets;
  } finally {
    for (const [target, place] of places) if (!claimed.includes(target)) place.cancel();
  }
  // It has begun, as its row will soon say, and a clock that is set back must not hold it again.
  if (claimed.length > 0 && run.job.startsAt > 0) run.job = { ...run.job, startsAt: 0 };
  if (settled.length > 0) run.stalls.moved(run.job.id);
  return claimed.flatMap((target) => {
    const dispatch = going.get(target);
    return dispatch
      ? [{ writer, target, dispatch, contentVersion, checkedAt, episode, place: places.get(target) }]
      : [];
  });
}

/** Waits for the claim's turn, sends it, and records what came of it. */
export const attempt = (run: Run, claim: Claim): Promise<void> =>
  claim.place ? send(run, claim).finally(claim.place.end) : send(run, claim);

async function send(run: Run, claim: Claim): Promise<void> {
  const { app, lane, lease, job } = run;
  const { clock, metrics } = app;
  const { writer, target, dispatch, episode, place } = claim;
  const timeOf = ({ kind }: Verdict): number => (kind === 'delivered' ? clock : run.laneClock).now();
  const recordOutcome = (verdict: Verdict): Promise<unknown> =>
    writer.record((chunk) => settle(chunk, target, verdict, job, timeOf(verdict)));
  async function record(verdict: Verdict): Promise<unknown> {
    const recording = recordOutcome(verdict);
    if (!place) return recording;
    // The two are asked for together, and so share one append.
    const [, given] = await Promise.all([recording, writer.record((chunk) => givePlaceBack(chunk, target, lane.id))]);
    if (given.length > 0) place.giveBack();
    return given;
  }
  const wanted = (): boolean =>
    !run.signal.aborted &&
    isOpen(lane.condition, clock) &&
    lane.condition.episode === episode &&
    !lane.channel.blocked?.(dispatch) &&
    clock.elapsed() - claim.checkedAt <= maxLagAtSendMs;

  // A blocked attempt waits before the gate. If it waited after its turn, all who were blocked would leave at once.
  const blocked = lane.channel.blocked?.(dispatch);
  if (blocked) await blocked;
  const { address, weight, paid } = dispatch;
  const turn = await lane.gate.turn({ rank: job.rank, address, weight, budgets: lane.budgetsFor(paid), wanted });
  if (!lease.held()) throw new LeaseLost();
  if (!turn) {
    await record({ kind: 'released', reachedProvider: false });
    return;
  }

  const sentAt = clock.elapsed();
  const at = clock.now();
  const outcome = await lane.channel.perform(dispatch);
  if (outcome.kind === 'delivered') turn.answered();
  metrics.add(attemptsMetric, { lane: lane.id, outcome: outcome.kind });
  metrics.observe(attemptSecondsMetric, (clock.elapsed() - sentAt) / 1000, { lane: lane.id });
  const { possibleDuplicate, refusals = 0 } = targetOf(writer.chunk(), target) ?? {};
  if (possibleDuplicate) metrics.add(repeatsMetric, { lane: lane.id });

  if (outcome.kind === 'moved' && run.kind.moved && outcome.address !== address) {
    run.targets.postpone(target, maxLagMs);
    await record({ kind: 'released', reachedProvider: true });
    await run.kind.moved(job, { target, from: address, to: outcome.address });
    return;
  }
  if (outcome.kind === 'not-sent') {
    run.targets.standBack(target);
    run.stalls.hindered({ code: 'provider-down', cause: outcome.reason });
  }
  if (outcome.kind === 'gone') run.watch.noteGone({ target, address, reason: outcome.reason, at }, outcome.doubtful);
  const failure = run.watch.failureAfter(outcome, claim.contentVersion);
  if (failure) run.stop(failure);
  const key = `${job.id}/${target}`;
  const takeBack = (): Promise<unknown> => writer.record((chunk) => forgive(chunk, target));
  const tried = { key, paid, refusedBefore: refusals > 0, episode, sentAt, forgive: takeBack };
  const verdict = await run.judge.verdict(tried, outcome);
  if (verdict.kind === 'delivered' && run.beat.periodMs() > 0) await clock.sleep(run.beat.after(0));
  await record(verdict);
  if (verdict.kind !== 'released') run.stalls.moved(job.id);
}
