import { dayMs } from '../kernel/wall-clock.js';
import type { Category } from '../people/consent.js';
import type { Cap, Policy } from '../policy/policy.js';
import { nextQuietStretch } from '../policy/quiet-hours.js';

/** The part of the policy that limits what one person receives. `timezone` is for those who have no zone. */
export type Limits = Pick<Policy, 'cap' | 'quietHours'> & { timezone: string };

export const limitsOf = ({ cap, quietHours }: Policy, timezone: string): Limits => ({ cap, quietHours, timezone });

/** A wait is recorded with the key of the limits that it was worked out under, and is void under any others. */
export const keyOfLimits = ({ cap, quietHours, timezone }: Limits): string =>
  [cap?.messages, cap?.hours, quietHours?.from, quietHours?.to, timezone].join(' ');

/** The other categories, and whatever has none, neither count nor wait. */
export const isLimited = (category: Category | null | undefined): boolean =>
  category === 'marketing' || category === 'digest';

/** A copy may leave three seconds after its check, by a clock that is a second off, and then has its way to go. */
const arrivalMs = 5000;

export const maxCapMessages = 100;
export const maxCapHours = 31 * 24;

/** For how long after its attempt a copy counts. */
export const windowMsOf = ({ hours }: Pick<Cap, 'hours'>): number => Math.ceil(hours * 3_600_000) + arrivalMs;

/** When someone has room for another copy, given the times of those that count. Undefined when they have room now. */
export function fullUntil(cap: Cap, counted: readonly number[], now: number): number | undefined {
  const until = ([...counted].sort((a, b) => b - a)[cap.messages - 1] ?? -Infinity) + windowMsOf(cap);
  return until > now ? until : undefined;
}

/** Undefined when a copy that is let go now would arrive outside quiet hours. */
export function quietUntil({ quietHours, timezone }: Limits, zone: string | null, now: number): number | undefined {
  const quiet = quietHours && nextQuietStretch(quietHours, zone ?? timezone, now);
  return quiet && quiet.from <= now + arrivalMs ? quiet.to : undefined;
}

/**
 * When a copy that has waited for room since `since` is looked at again, or undefined when it has waited its day. Room
 * that comes a moment after that is still taken, or under a cap of a day the second of two steps could never go.
 */
export function waitForRoom(roomAt: number, since: number, now: number): number | undefined {
  const lastAt = since + dayMs;
  if (roomAt <= lastAt + arrivalMs) return roomAt;
  return lastAt > now ? lastAt : undefined;
}
