import { type Made, placesUsed, quota, quotaId, takePlace } from '../../domain/broadcasts/quota.js';
import type { Refused } from '../../domain/kernel/result.js';
import { formatWall, instantOf, midnightsAround } from '../../domain/kernel/wall-clock.js';
import { broadcasts } from '../../projections/broadcasts/broadcasts.js';
import { findEvery } from '../../projections/kernel/find-every.js';
import { sortable } from '../../projections/kernel/page.js';
import { currentPolicy } from '../policy/policy.js';
import type { App } from '../runtime/app.js';
import { execute, load } from '../runtime/streams.js';

/** The day of `at` in the installation's zone, across all bots. */
async function dayOf(app: App, leaderId: string, at: number): Promise<{ id: string; made: Made[] }> {
  const [, midnight = 0] = midnightsAround(at, app.timezone);
  const where = [
    { field: 'authorId', eq: leaderId },
    { field: 'createdKey', gte: sortable(instantOf(midnight, app.timezone)) },
  ];
  await app.readModels.catchUp();
  const made = await findEvery(app.documents, broadcasts, { where, orderBy: 'createdKey' });
  return { id: quotaId(leaderId, formatWall(midnight).slice(0, 10)), made };
}

/** Undefined when there is no quota. */
export async function quotaOf(app: App, leaderId: string): Promise<{ perDay: number; left: number } | undefined> {
  const { perDay } = (await currentPolicy(app)).leaders;
  if (perDay === null) return undefined;
  const { id, made } = await dayOf(app, leaderId, app.clock.now());
  return { perDay, left: Math.max(0, perDay - placesUsed((await load(app, quota, id)).state, made).size) };
}

/** Takes a place for a broadcast that is made at `at`, or says that there is none. Safe to repeat. */
export async function takeQuota(
  app: App,
  leaderId: string,
  broadcastId: string,
  at: number,
): Promise<Refused | undefined> {
  const { perDay } = (await currentPolicy(app)).leaders;
  if (perDay === null) return undefined;
  const { id, made } = await dayOf(app, leaderId, at);
  const taken = await execute(app, quota, id, (state) => takePlace(state, made, broadcastId, perDay));
  return taken.ok ? undefined : taken;
}
