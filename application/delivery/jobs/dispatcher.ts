import { windowMs } from '../pacing/budget.js';
import { isOpen } from '../pacing/lane-condition.js';
import { attempt, claimAttempts } from './attempts.js';
import type { Drive } from './drive.js';
import type { Run } from './job-run.js';
import { createTurns, outranks } from './turns.js';

export interface Traffic {
  runs: Map<string, Run>;
  /** Attempts being recorded, or recorded and not yet settled. */
  inFlight: number;
}

const minLeadMs = 25;
const maxLeadMs = 250;
const minBatchMs = 10;
/**
 * Attempts are recorded in batches worth this much time: the more, the longer recording takes, as on a busy thread. A
 * slow lane would save little, and a batch goes to one job, which makes the shares of many uneven.
 */
const batchMsFor = (recordingMs: number, intervalMs: number): number =>
  intervalMs > minBatchMs ? minBatchMs : Math.min(Math.max(minBatchMs, 6 * recordingMs), 80);
const maxBatch = 250;
const maxSleepMs = 1000;
/** Whatever lets a message go wakes the dispatcher, so this is only a backstop. */
const idleMs = 30_000;
/** How long the lane keeps a turn for a job that is planning more people, and how often it looks. */
const refill = { maxMs: 300, lookMs: 5 };

/** Enough for a round trip of a second and a half. */
const neededInFlight = (rate: number): number => Math.min(Math.ceil(rate * 1.5) + 2, 512);

/**
 * Feeds one tier of the lane, free or paid. It records attempts only as far ahead of their turns as recording takes,
 * so that few are ever in doubt.
 */
export async function dispatch(drive: Drive, traffic: Traffic, paid: boolean): Promise<void> {
  const { lane, lease, work, beat } = drive;
  const { clock } = drive.app;
  const [budget] = lane.budgetsFor(paid);
  let recordingMs = 0;
  let ownInFlight = 0;
  const turns = createTurns();

  function count(attempts: number): void {
    ownInFlight += attempts;
    traffic.inFlight += attempts;
  }

  /** Gives how many attempts it recorded. It does not wait for them to be sent. */
  async function claimAndSend(run: Run, limit: number): Promise<number> {
    const began = clock.elapsed();
    const addresses: string[] = [];
    function expect(address: string): void {
      addresses.push(address);
      lane.gate.expected.add(address);
    }
    count(limit);
    try {
      const claims = await claimAttempts(run, limit, expect);
      if (claims.length > 0) recordingMs += (Math.min(clock.elapsed() - began, maxLeadMs) - recordingMs) * 0.2;
      turns.served(run, claims.length);
      count(claims.length);
      for (const claim of claims) {
        void run.track(attempt(run, claim)).then(() => {
          count(-1);
          work.wake();
        });
      }
      return claims.length;
    } finally {
      for (const address of addresses) lane.gate.expected.delete(address);
      count(-limit);
      // The other tier may have been waiting for that room.
      work.wake();
      drive.room.wake();
    }
  }

  /** Everyone that a run had at hand may turn out to be held up. Those whom it plans next still go before lesser jobs. */
  async function letRefill(run: Run): Promise<void> {
    const isRefilling = (): boolean => !run.exhausted && !run.signal.aborted && !run.targets.any();
    const isLesser = (other: Run): boolean => other.job.paid === paid && outranks(run, other) && other.targets.any();
    if (!isRefilling() || ![...traffic.runs.values()].some(isLesser)) return;
    const deadline = clock.elapsed() + refill.maxMs;
    while (isRefilling() && clock.elapsed() < deadline) await clock.sleep(refill.lookMs, lease.signal);
  }

  function restMs(): number {
    const waitMs = lane.condition.waitUntil - clock.elapsed();
    return waitMs > 0 ? waitMs : idleMs;
  }

  while (!lease.signal.aborted) {
    const now = clock.elapsed();
    const intervalMs = windowMs / budget.rate(now);
    const batchMs = batchMsFor(recordingMs, intervalMs);
    const leadMs = Math.min(Math.max(minLeadMs, 2 * recordingMs + batchMs) + beat.periodMs(), maxLeadMs);
    const slackMs = now + leadMs - budget.freeAt(now, 1) - lane.gate.backlog(budget) * intervalMs;
    const earlyMs = Math.floor(batchMs / intervalMs) * intervalMs - slackMs;
    if (earlyMs > 0) {
      await clock.sleep(Math.min(beat.after(earlyMs), maxSleepMs), lease.signal);
      continue;
    }
    const cap = lane.condition.cautious ? 1 : (lane.maxInFlight ?? lane.neededInFlight?.());
    const room =
      cap === undefined ? neededInFlight(paid ? lane.paidRate : lane.rate) - ownInFlight : cap - traffic.inFlight;
    const limit = Math.min(Math.floor(slackMs / intervalMs) + 1, room, maxBatch);
    const runs = room > 0 && isOpen(lane.condition, clock) ? turns.next(traffic.runs.values(), paid, limit) : [];
    if (runs.length === 0) {
      await work.wait(restMs(), lease.signal);
      continue;
    }
    const share = runs.length > 1 ? 1 : limit;
    const claimed = await Promise.all(runs.map((run) => run.track(claimAndSend(run, Math.min(share, run.batchLimit)))));
    if (runs[0] && !claimed.some(Boolean)) await letRefill(runs[0]);
    // On an embedded store a claim may involve no I/O at all, and must not starve the event loop.
    await clock.sleep(0);
  }
}
