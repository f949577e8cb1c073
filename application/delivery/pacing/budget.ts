/** One message's place in the sliding second. */
export interface Stamp {
  at: number;
  roundTripMs?: number;
}

/** A limit in messages a second. All times are `clock.elapsed()`. */
export interface Budget {
  /** The pace now: the ceiling, or less while recovering from a refusal. */
  rate: (now: number) => number;
  /** When that many messages may go at once. */
  freeAt: (now: number, weight: number) => number;
  take: (stamp: Stamp, weight: number) => void;
  answered: (roundTripMs: number) => void;
  /** The provider refused at `now`; sending starts again at `resumeAt`. */
  slowDown: (now: number, resumeAt: number) => void;
}

/** A second, plus room for the delay between our clock and the provider's to vary. */
export const windowMs = 1015;
/**
 * A slow answer may mean a late arrival, which would crowd the provider's next second. Whatever it took beyond the
 * quickest answers is taken for lateness, up to this.
 */
const maxLatenessMs = 150;
/** After a rest, connections must be opened first, and all of that delay comes before the arrival. */
const maxColdLatenessMs = 500;
/** Timers and the provider's clock count in whole milliseconds. */
const roundingMs = 2;
/** The quickest answer is remembered for one to two of these: a longer way is learnt, and a spell of overload is not. */
const memoryMs = 10_000;
/** How much lost time may be made up in a burst, since timers fire late. */
const catchUpMs = 30;
/** After a refusal the pace is 5% higher in 15 s, and doubled in this time. */
const doublingMs = 40_000;

/** Spaces messages evenly, and never lets more than the ceiling into any sliding second. */
export function createBudget(ceiling: () => number): Budget {
  let recent: Stamp[] = [];
  let nextAt = -Infinity;
  let coldUntil = -Infinity;
  let quickest = { since: -Infinity, ms: Infinity, earlierMs: Infinity };
  let slowed: { to: number; since: number } | undefined;

  const rate = (now: number): number =>
    slowed ? Math.min(ceiling(), slowed.to * (1 + (Math.max(0, now - slowed.since) / doublingMs) ** 3)) : ceiling();

  function quickestMs(): number {
    const ms = Math.min(quickest.ms, quickest.earlierMs);
    return ms === Infinity ? 0 : ms;
  }

  /** When the message has left the provider's sliding second. */
  function leavesAt({ at, roundTripMs = 0 }: Stamp): number {
    const lateMs = Math.min(roundTripMs - quickestMs(), at < coldUntil ? maxColdLatenessMs : maxLatenessMs);
    return at + Math.max(windowMs, 1000 + roundingMs + lateMs);
  }

  return {
    rate,
    freeAt(now, weight) {
      const limit = Math.ceil(ceiling());
      // An album larger than the limit goes when the second is empty.
      const mustLeave = recent[recent.length - 1 - Math.max(0, limit - weight)];
      return Math.max(now, nextAt, mustLeave ? leavesAt(mustLeave) : now);
    },
    take(stamp, weight) {
      if (stamp.at - quickest.since > memoryMs) quickest = { since: stamp.at, ms: Infinity, earlierMs: quickest.ms };
      if (stamp.at > nextAt + 3 * windowMs) coldUntil = stamp.at + windowMs;
      nextAt = Math.max(nextAt, stamp.at - catchUpMs) + (weight * windowMs) / rate(stamp.at);
      if (recent[0] && stamp.at - recent[0].at > 3 * windowMs) {
        recent = recent.filter(({ at }) => stamp.at - at <= windowMs + maxColdLatenessMs);
      }
      for (let unit = 0; unit < weight; unit++) recent.push(stamp);
    },
    answered(roundTripMs) {
      quickest.ms = Math.min(quickest.ms, roundTripMs);
    },
    slowDown(now, resumeAt) {
      // What passed in the second before the refusal is the best guess at the real limit. One refusal may be a fluke, so
      // the pace falls by little more than half at most.
      const refusedAt = now - quickestMs();
      const passed = recent.filter(({ at }) => at > refusedAt - 1000 && at < refusedAt).length - 1;
      const current = rate(now);
      const floor = Math.min(current, Math.max(1, current * 0.45));
      slowed = { to: Math.max(floor, Math.min(passed * 0.98, current * 0.9)), since: resumeAt };
    },
  };
}
