import { type Audience, engagementsIn, type Segment } from '../../domain/audiences/audience.js';
import { allIdsOf } from '../../domain/people/subscriber.js';
import { hasEngaged, tellingRows } from '../../projections/audiences/engagement.js';
import { audienceFilter, type Engaged, nobody } from '../../projections/audiences/segment.js';
import { jobs as jobRows } from '../../projections/delivery/jobs.js';
import { ledger, ledgerId } from '../../projections/delivery/ledger.js';
import type { Filter } from '../../projections/kernel/collection.js';
import { matches } from '../../projections/kernel/filter.js';
import { findAll } from '../../projections/kernel/page.js';
import { markTerm } from '../../projections/people/subscriber-terms.js';
import { type SubscriberRow, subscribers } from '../../projections/people/subscribers.js';
import type { App } from '../runtime/app.js';

// What a person did with a broadcast is in its ledger and not in their row, since every delivery would pay for that.
// So a condition on it is decided for some people at a time. An audience without one reads nothing more.

type Person = Pick<SubscriberRow, 'id' | 'absorbed'>;

const peopleAtOnce = 1000;

const jobsIn = (segment: Segment | undefined): string[] => [
  ...new Set(engagementsIn(segment).map(({ broadcastId }) => broadcastId)),
];

async function expiredAmong({ documents }: App, ids: readonly string[]): Promise<Set<string>> {
  const rows = ids.length > 0 ? [...(await documents.getMany(jobRows, ids)).values()] : [];
  return new Set(rows.flatMap(({ id, expired }) => (expired ? id : [])));
}

/** Decides for these people only, from the ledgers of these jobs. Any other job counts as not meant for them. */
async function engagedAmong(app: App, jobs: readonly string[], people: readonly Person[]): Promise<Engaged> {
  const copyIds = (job: string, person: Person): string[] => allIdsOf(person).map((id) => ledgerId(job, id));
  const wanted = jobs.flatMap((job) => people.flatMap((person) => copyIds(job, person)));
  const copies = wanted.length > 0 ? await app.documents.getMany(ledger, wanted) : undefined;
  // Asked after the ledgers, which go only once their job says so. Without one, "did not click" would be everyone.
  const expired = await expiredAmong(app, jobs);
  return (condition) => {
    if (expired.has(condition.broadcastId)) return nobody;
    const engaged = people.filter((person) =>
      hasEngaged(
        condition,
        copyIds(condition.broadcastId, person).flatMap((id) => copies?.get(id) ?? []),
      ),
    );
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

/**
 * For each of `parts`, how many of the audience satisfy it and `also`. It counts as if nobody were in any ledger, and
 * then corrects that for one ledger after another, so the cost follows the ledgers' size and not the audience's.
 */
export async function countMembers(
  app: App,
  audience: Audience,
  parts: readonly Filter[],
  also: Filter = [],
): Promise<number[]> {
  const now = app.clock.now();
  const asStrangers = audienceFilter(audience, now, (condition) => (hasEngaged(condition, []) ? [] : nobody));
  let counts = await app.documents.countEach(subscribers, [...asStrangers, ...also], parts);

  async function correct(people: readonly Person[], was: Engaged, is: Engaged): Promise<void> {
    const where = [{ field: 'id', in: people.map(({ id }) => id) }, ...also];
    const both = [was, is].flatMap((engaged) =>
      parts.map((part) => [...audienceFilter(audience, now, engaged), ...part]),
    );
    const found = await app.documents.countEach(subscribers, where, both);
    counts = counts.map((count, place) => count - (found[place] ?? 0) + (found[parts.length + place] ?? 0));
    // An embedded store would never give way to the sender by itself.
    await app.clock.sleep(0);
  }

  const jobs = jobsIn(audience.segment);
  if (jobs.length === 0) return counts;
  for (const [place, job] of jobs.entries()) {
    for await (const people of recipientsOf(app, job, tellingRows(job, engagementsIn(audience.segment)))) {
      const was = await engagedAmong(app, jobs.slice(0, place), people);
      await correct(people, was, await engagedAmong(app, jobs.slice(0, place + 1), people));
    }
  }
  const merged = { where: [{ field: 'terms', eq: markTerm('merged') }], orderBy: 'joinKey' } as const;
  for await (const people of findAll(app.documents, subscribers, merged)) {
    const ownIds = people.map(({ id }) => ({ id }));
    await correct(people, await engagedAmong(app, jobs, ownIds), await engagedAmong(app, jobs, people));
  }
  // People may have changed between the reads.
  return counts.map((count) => Math.max(0, count));
}

async function* recipientsOf(app: App, job: string, where: Filter): AsyncGenerator<Person[]> {
  let after: string | number | undefined;
  do {
    const keys = await app.documents.findKeys(ledger, { where, orderBy: 'order', after, limit: peopleAtOnce });
    if (keys.length > 0) yield keys.map(({ id }) => ({ id: id.slice(ledgerId(job, '').length) }));
    after = keys[peopleAtOnce - 1]?.order;
  } while (after !== undefined);
}
