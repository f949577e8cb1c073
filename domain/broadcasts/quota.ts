import { type Aggregate, type Decision, emit } from '../kernel/aggregate.js';
import { refuse, type Refused } from '../kernel/result.js';
import type { Broadcast } from './broadcast.js';

export interface QuotaTaken {
  type: 'QuotaTaken';
  broadcastId: string;
}

/** One leader's day. A place is taken here before the broadcast is made, so two at once cannot share the last one. */
export const quota: Aggregate<string[], QuotaTaken> = {
  prefix: 'quota',
  initial: [],
  evolve: (taken, { broadcastId }) => [...taken, broadcastId],
};

export const quotaId = (leaderId: string, date: string): string => `${date}-${leaderId}`;

export type Made = Pick<Broadcast, 'status' | 'startedAt'> & { id: string };

/**
 * `made` is what the leader has made that day, some of it perhaps before there was a quota. One that was cancelled
 * before it began gives its place back.
 */
export function placesUsed(taken: readonly string[], made: readonly Made[]): Set<string> {
  const used = new Set([...taken, ...made.map(({ id }) => id)]);
  for (const { id, status, startedAt } of made) if (status === 'cancelled' && startedAt === null) used.delete(id);
  return used;
}

export const quotaUsedUp = (perDay: number): Refused =>
  refuse('conflict', 'quota-used-up', `A leader may make ${perDay} broadcasts a day`, { details: { limit: perDay } });

export function takePlace(
  taken: readonly string[],
  made: readonly Made[],
  broadcastId: string,
  perDay: number,
): Decision<QuotaTaken> {
  if (taken.includes(broadcastId)) return emit();
  return placesUsed(taken, made).size < perDay ? emit({ type: 'QuotaTaken', broadcastId }) : quotaUsedUp(perDay);
}
