import type { Broadcast, BroadcastSpec } from '../../domain/broadcasts/broadcast.js';
import {
  goesByZone,
  type Opening,
  openingIn,
  type Timed,
  type WaitCode,
  waitCodes,
} from '../../domain/broadcasts/timing.js';
import { type Limits, limitsOf } from '../../domain/delivery/limits.js';
import { isPending } from '../../domain/delivery/target.js';
import { offsetAt } from '../../domain/kernel/wall-clock.js';
import { deferredTargets } from '../../projections/delivery/deferred-targets.js';
import { jobs } from '../../projections/delivery/jobs.js';
import { ledger, ledgerId } from '../../projections/delivery/ledger.js';
import type { Condition } from '../../projections/kernel/collection.js';
import { subscribers } from '../../projections/people/subscribers.js';
import { inZones, zonesInUse } from '../../projections/people/zones.js';
import { policyIn } from '../../projections/policy/policy.js';
import { reachFilter } from '../audiences/count.js';
import { countMembers } from '../audiences/count-members.js';
import { candidateFilter } from '../audiences/members.js';
import type { App } from '../runtime/app.js';

export type Planned = Timed & Pick<BroadcastSpec, 'channel' | 'sender' | 'audience'>;

/** Those of an audience who can get a broadcast from the same time on. */
export interface Wave extends Opening {
  count: number;
  /** One of their zones, if it is known. */
  zone?: string;
}

/** Those who wait for quiet hours to end, for their local time or for room. `reasonCode` is that of the last to go. */
export interface Waiting {
  count: number;
  reasonCode: WaitCode;
  nextAt: number;
  lastAt: number;
}

/** More than there are offsets from UTC. */
const maxWaves = 50;

export const limitsIn = async (app: App): Promise<Limits> => limitsOf(await policyIn(app.documents), app.timezone);

/** The waves of a whole audience, which must be resolved, earliest first. None when zones make no difference to it. */
export async function wavesOf(app: App, planned: Planned, limits: Limits): Promise<(Wave & { where: Condition })[]> {
  if (!goesByZone(planned, limits)) return [];
  const from = Math.max(app.clock.now(), planned.sendAt ?? 0);
  const zones = await zonesInUse(app.documents, app.timezone);
  const groups = new Map<string, Opening & { zones: string[] }>();
  for (const zone of zones.all) {
    const opening = openingIn(zone, planned, limits, from);
    const key = `${opening.at} ${offsetAt(opening.at, zone)}`;
    groups.set(key, { ...opening, zones: [...(groups.get(key)?.zones ?? []), zone] });
  }
  const waves = [...groups.values()].map(({ zones: some, ...opening }) => ({
    ...opening,
    zone: some[0],
    where: inZones(zones, some),
  }));
  const parts = waves.map(({ where }) => [where]);
  const counts = await countMembers(app, planned.audience, parts, await reachFilter(app, planned));
  return waves
    .map((wave, place) => ({ ...wave, count: counts[place] ?? 0 }))
    .filter(({ count }) => count > 0)
    .sort((a, b) => a.at - b.at);
}

/** The waves of the `pending` people whom a running broadcast has still to reach. Exact once all are planned. */
export async function wavesLeft(app: App, id: string, broadcast: Broadcast, pending: number): Promise<Wave[]> {
  if (broadcast.status !== 'scheduled' && broadcast.status !== 'sending') return [];
  const limits = await limitsIn(app);
  if (!goesByZone(broadcast, limits)) return [];
  if ((await app.documents.get(jobs, id))?.cursor === null) return deferredWaves(app, id, pending);
  const waves: Wave[] = [];
  let left = pending;
  // The latest first, since those who can go now are the ones that have partly gone.
  for (const { where, ...wave } of (await wavesOf(app, broadcast, limits)).reverse()) {
    if (broadcast.startedAt !== null && (await isServed(app, id, broadcast, where))) continue;
    const count = Math.min(wave.count, left);
    if (count > 0) waves.unshift({ ...wave, count });
    left -= count;
  }
  return waves;
}

/** People are planned in joining order, so the newest of a wave tells whether it has gone. */
async function isServed(app: App, id: string, broadcast: Broadcast, wave: Condition): Promise<boolean> {
  const where = [...candidateFilter(broadcast.audience, app.clock.now()), ...(await reachFilter(app, broadcast)), wave];
  const [newest] = await app.documents.findKeys(subscribers, { where, orderBy: 'joinKey', descending: true, limit: 1 });
  const row = newest && (await app.documents.get(ledger, ledgerId(id, newest.id)));
  return row !== undefined && !isPending(row.target.state);
}

/** For any job that has planned all its `pending` people. */
export async function deferredWaves({ documents, clock }: App, id: string, pending: number): Promise<Wave[]> {
  const ofJob = { field: 'job', eq: id };
  const waves: Wave[] = [];
  for (let after = clock.now(); waves.length < maxWaves;) {
    const [next] = await documents.find(deferredTargets, { where: [ofJob], orderBy: 'until', after, limit: 1 });
    if (!next) break;
    const count = await documents.count(deferredTargets, [ofJob, { field: 'until', eq: next.until }]);
    waves.push({ at: next.until, count, code: waitCodes.find((code) => code === next.code) ?? null });
    after = next.until;
  }
  const count = waves.reduce((left, wave) => left - wave.count, pending);
  return count > 0 ? [{ at: clock.now(), count, code: null }, ...waves] : waves;
}

export function waitingIn(waves: readonly Wave[]): Waiting | null {
  const later = waves.filter(({ code }) => code !== null);
  const [next, last] = [later[0], later.at(-1)];
  if (!next || !last?.code) return null;
  const count = later.reduce((sum, wave) => sum + wave.count, 0);
  return { count, reasonCode: last.code, nextAt: next.at, lastAt: last.at };
}
