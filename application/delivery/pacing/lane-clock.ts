import type { Clock } from '../../ports/clock.js';

/**
 * The time in which a lane's backoffs are kept. It starts from the wall clock, or from the latest wait on record if
 * that is later, and then follows the monotonic clock. Setting the wall clock therefore moves no wait under way, and
 * after a restart no wait has more than its own length left.
 */
export interface LaneClock {
  now: () => number;
  /** What it will show at a time on the wall clock, to within half a second. The same time gets the same answer. */
  timeOf: (wallTime: number) => number;
  /** Tells it of a time that an earlier driver's clock had reached. */
  reached: (time: number) => void;
}

export function startLaneClock(clock: Clock): LaneClock {
  let origin = clock.now() - clock.elapsed();
  return {
    now: () => Math.floor(origin + clock.elapsed()),
    timeOf: (wallTime) => wallTime + Math.round((origin + clock.elapsed() - clock.now()) / 1000) * 1000,
    reached(time) {
      origin = Math.max(origin, time - clock.elapsed());
    },
  };
}
