import type { Clock } from '../../ports/clock.js';
import { windowMs } from './budget.js';
import type { Lane } from './lane.js';

/**
 * A lane at 30 a second writes to the log twice for each message, and every write waits for the disk and wakes the
 * log's followers. So while a process has several busy lanes, they write at the same moments, and share that cost.
 */
export interface Beat {
  /** Zero while the lane writes as soon as it can. */
  periodMs: () => number;
  /** How long until the first beat that is at least `ms` away. */
  after: (ms: number) => number;
}

const beatMs = 50;
/** Waiting for a beat leaves a few more attempts in doubt at a crash, which is not worth it for fewer lanes. */
const minBusyLanes = 3;

/** `lanes` are all that this process may drive. */
export function beatOf(clock: Clock, lane: Lane, lanes: readonly Lane[]): Beat {
  const isBusy = ({ gate }: Lane): boolean => clock.elapsed() - gate.lastTurnAt() < windowMs;
  // With few in flight, the next attempt waits for the last one's outcome.
  const keepsFewInFlight = (): boolean =>
    lane.condition.cautious || (lane.maxInFlight ?? lane.neededInFlight) !== undefined;
  const periodMs = (): number =>
    lanes.length < minBusyLanes || keepsFewInFlight() || lanes.filter(isBusy).length < minBusyLanes ? 0 : beatMs;

  return {
    periodMs,
    after(ms) {
      const now = clock.elapsed();
      return periodMs() > 0 ? Math.ceil((now + ms) / beatMs) * beatMs - now : ms;
    },
  };
}
