import { openingIn } from '../../domain/broadcasts/timing.js';
import { fullUntil, isLimited, type Limits } from '../../domain/delivery/limits.js';
import { laneOf } from '../../domain/kernel/sender.js';
import { allIdsOf } from '../../domain/people/subscriber.js';
import type { Cap } from '../../domain/policy/policy.js';
import { countedCopies, countedOn, readCountedCopies } from '../../projections/delivery/counted-copies.js';
import { matches } from '../../projections/kernel/filter.js';
import { findAll } from '../../projections/kernel/page.js';
import { type SubscriberRow, subscribers } from '../../projections/people/subscribers.js';
import { reachFilter } from '../audiences/count.js';
import { audienceTest, candidateFilter } from '../audiences/members.js';
import type { App } from '../runtime/app.js';
import { limitsIn, type Planned, type Waiting, waitingIn, wavesOf } from './waves.js';

/** What the limits would do to a broadcast, going by what has been sent so far. */
export interface Forecast {
  /** How many of the reachable the cap would leave out. */
  overCap: number;
  overCapIsEstimate: boolean;
  waiting: Waiting | null;
}

/** A count is asked for as someone types, so it reads no more people than this. */
const maxRead = 20_000;

/** For a resolved audience that the caller may look over, of whom `reachable` can be reached. */
export async function forecast(app: App, planned: Planned, reachable: number): Promise<Forecast> {
  const limits = await limitsIn(app);
  const waiting = waitingIn(await wavesOf(app, planned, limits));
  if (!limits.cap || !isLimited(planned.category)) return { overCap: 0, overCapIsEstimate: false, waiting };
  const { found, share } = await findOverCap(app, planned, { ...limits, cap: limits.cap }, reachable);
  return { overCap: Math.min(reachable, Math.round(found / share)), overCapIsEstimate: share < 1, waiting };
}

/** It walks a small audience, and otherwise those who have had anything. `share` says how much of that it saw. */
async function findOverCap(
  app: App,
  planned: Planned,
  limits: Limits & { cap: Cap },
  reachable: number,
): Promise<{ found: number; share: number }> {
  const { documents, clock } = app;
  const lane = laneOf(planned.channel, planned.sender);
  const from = Math.max(clock.now(), planned.sendAt ?? 0);
  const reach = await reachFilter(app, planned);
  let found = 0;

  async function look(people: SubscriberRow[]): Promise<void> {
    const copiesOf = await readCountedCopies(documents, lane, people.flatMap(allIdsOf));
    const isMember = await audienceTest(app, planned.audience, clock.now(), people);
    for (const person of people.filter((each) => isMember(each) && matches(each, reach))) {
      const { at } = openingIn(person.timezone ?? limits.timezone, planned, limits, from);
      if (fullUntil(limits.cap, Object.values(copiesOf(allIdsOf(person))), at) !== undefined) found++;
    }
    // SQLite answers without I/O, so only this pause lets the sender run.
    await clock.sleep(0);
  }

  if (reachable <= maxRead) {
    const where = [...candidateFilter(planned.audience, clock.now()), ...reach];
    for await (const people of findAll(documents, subscribers, { where, orderBy: 'joinKey' })) await look(people);
    return { found, share: 1 };
  }
  let read = 0;
  for await (const rows of findAll(documents, countedCopies, { where: countedOn(lane), orderBy: 'id' })) {
    if (read >= maxRead) return { found, share: read / (await documents.count(countedCopies, countedOn(lane))) };
    const maybeFull = rows.filter(({ copies }) => fullUntil(limits.cap, Object.values(copies), from) !== undefined);
    const ids = maybeFull.map(({ id }) => id.slice(lane.length + 1));
    await look([...(await documents.getMany(subscribers, ids)).values()]);
    read += rows.length;
  }
  return { found, share: 1 };
}
