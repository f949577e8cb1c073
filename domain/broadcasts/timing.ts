import { isLimited, type Limits, quietUntil } from '../delivery/limits.js';
import { instantOf, parseWall } from '../kernel/wall-clock.js';
import type { BroadcastSpec } from './broadcast.js';

export type Times = Partial<Pick<BroadcastSpec, 'sendAt' | 'sendAtLocal'>>;
export type Timed = Times & Pick<BroadcastSpec, 'category'>;

export const waitCodes = ['local-time', 'quiet-hours', 'frequency-cap'] as const;
export type WaitCode = (typeof waitCodes)[number];

/** When people in one zone can get a broadcast, and what they wait for if that is not at once. */
export interface Opening {
  at: number;
  code: WaitCode | null;
}

/** No zone's clocks are further ahead of UTC. */
const maxOffsetMs = 14 * 3_600_000;

/** Before this nobody gets it, in whatever zone. Null means at once. */
export const earliestStart = ({ sendAt = null, sendAtLocal }: Times): number | null =>
  sendAtLocal ? Math.max(0, parseWall(sendAtLocal) - maxOffsetMs) : sendAt;

/** Null for a broadcast that does not go by local time. */
export const localStart = ({ sendAtLocal }: Times, zone: string): number | null =>
  sendAtLocal ? instantOf(parseWall(sendAtLocal), zone) : null;

/** A broadcast has one of the two times, so a change that sets either clears the other. */
export function withOneTime<Changes extends Times>(changes: Changes): Changes {
  if (changes.sendAtLocal) return { ...changes, sendAt: null };
  return changes.sendAt === undefined ? changes : { ...changes, sendAtLocal: null };
}

export const goesByZone = ({ sendAtLocal, category }: Timed, { quietHours }: Limits): boolean =>
  Boolean(sendAtLocal) || (quietHours !== null && isLimited(category));

export function openingIn(zone: string, broadcast: Timed, limits: Limits, from: number): Opening {
  const start = Math.max(from, localStart(broadcast, zone) ?? from);
  const morning = isLimited(broadcast.category) ? quietUntil(limits, zone, start) : undefined;
  if (morning !== undefined) return { at: morning, code: 'quiet-hours' };
  return { at: start, code: start > from ? 'local-time' : null };
}
