import { type Audience, engagementsIn, type Segment } from '../../domain/audiences/audience.js';
import { allIdsOf } from '../../domain/people/subscriber.js';
import { type Copy, hasEngaged } from '../../projections/audiences/engagement.js';
import { audienceFilter, type Engaged, nobody } from '../../projections/audiences/segment.js';
import { jobs as jobRows } from '../../projections/delivery/jobs.js';
import { ledger, ledgerId } from '../../projections/delivery/ledger.js';
import type { Filter } from '../../projections/kernel/collection.js';
import { matches } from '../../projections/kernel/filter.js';
import { type SubscriberRow, subscribers } from '../../projections/people/subscribers.js';
import type { App } from '../runtime/app.js';

// What a person did with a broadcast is in its ledger and not in their row, since every delivery would pay for that.
// So a condition on it is decided for some people at a time. An audience without one reads nothing more.

export type Person = Pick<SubscriberRow, 'id' | 'absorbed'>;

export const jobsIn = (segment: Segment | undefined): string[] => [
  ...new Set(engagementsIn(segment).map(({ broadcastId }) => broadcastId)),
];

export async function expiredAmong({ documents }: App, ids: readonly string[]): Promise<Set<string>> {
  const rows = ids.length > 0 ? [...(await documents.getMany(jobRows, ids)).values()] : [];
  return new Set(rows.flatMap(({ id, expired }) => (expired ? id : [])));
}

export const asStranger: Engaged = (condition) => (hasEngaged(condition, []) ? [] : nobody);

/** Decides for these people only, from the ledgers of these jobs. Any other job counts as not meant for them. */
export async function engagedAmong(app: App, jobs: readonly string[], people: readonly Person[]): Promise<Engaged> {
  const copyIds = (job: string, person: Person): string[] => allIdsOf(person).map((id) => ledgerId(job, id));
  const wanted = jobs.flatMap((job) => people.flatMap((person) => copyIds(job, person)));
  const copies = wanted.length > 0 ? await app.documents.getMany(ledger, wanted) : undefined;
  // Asked after the ledgers, which go only once their job says so. Without one, "did not click" would be everyone.
  const expired = await expiredAmong(app, jobs);
  return (condition) => {
    if (expired.has(condition.broadcastId)) return nobody;
    if (!jobs.includes(condition.broadcastId)) return asStranger(condition);
    const copiesOf = (person: Person): Copy[] =>
      copyIds(condition.broadcastId, person).flatMap((id) => copies?.get(id) ?? []);
    const engaged = people.filter((person) => hasEngaged(condition, copiesOf(person)));
    return [{ field: 'id', in: engaged.map(({ id }) => id) }];
  };
}

/** Gives a test of whether one of these people is in the audience. Days count back from `asOf`. */
export async function audienceTest(
  app: App,
  audience: Audience,
  asOf: number,
  people: readonly SubscriberRow[],
): Promise<(person: SubscriberRow) => boolean> {
  const where = audienceFilter(audience, asOf, await engagedAmong(app, jobsIn(audience.segment), people));
  return (person) => matches(person, where);
}

/** Everyone who may be in the audience, for a walk that then asks `audienceTest` or `membersAmong`. */
export const candidateFilter = (audience: Audience, asOf: number): Filter => audienceFilter(audience, asOf, () => []);

/** Which of these candidates are in the audience. */
export async function membersAmong(app: App, audience: Audience, asOf: number, ids: string[]): Promise<Set<string>> {
  if (jobsIn(audience.segment).length === 0) return new Set(ids);
  const people = [...(await app.documents.getMany(subscribers, ids)).values()];
  const isMember = await audienceTest(app, audience, asOf, people);
  return new Set(people.filter(isMember).map(({ id }) => id));
}
