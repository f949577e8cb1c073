import { ok, refuse, type Result } from '../../domain/kernel/result.js';
import { dayMs, formatWall, instantOf, wallOf } from '../../domain/kernel/wall-clock.js';
import type { App } from '../runtime/app.js';

/** It includes `from` and not `to`. */
export interface Period {
  from: number;
  to: number;
}

const usualDays = 30;

export const floorTo = (at: number, stepMs: number): number => Math.floor(at / stepMs) * stepMs;
export const ceilTo = (at: number, stepMs: number): number => Math.ceil(at / stepMs) * stepMs;

/** Without an end it runs to this moment, and without a start for thirty days before its end. */
export function periodOf({ clock }: App, asked: Partial<Period>): Result<Period> {
  const { to = Math.max(clock.now(), asked.from ?? 0) + 1, from = to - usualDays * dayMs } = asked;
  if (from > to) return refuse('invalid', 'period-invalid', 'The period ends before it begins', { field: 'from' });
  // The rows of 1 January 1970 hold the outcomes that have no date, so no period may include that day.
  return ok({ from: Math.max(from, dayMs), to: Math.max(to, dayMs) });
}

export interface Days extends Period {
  /** The first of them, such as `2027-01-10`. */
  date: string;
}

/** The zone's day that holds this instant, or `count` days from that one on. */
export function daysFrom(at: number, zone: string, count = 1): Days {
  const midnight = floorTo(wallOf(at, zone), dayMs);
  return {
    date: formatWall(midnight).slice(0, 10),
    from: instantOf(midnight, zone),
    to: instantOf(midnight + count * dayMs, zone),
  };
}
