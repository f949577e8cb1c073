import { type Audience, engagementsIn } from '../../domain/audiences/audience.js';
import { type Copy, eventful, hasEngaged, plainCopy, tellingRows } from '../../projections/audiences/engagement.js';
import { audienceFilter, type Engaged, nobody } from '../../projections/audiences/segment.js';
import { ledger, ledgerId } from '../../projections/delivery/ledger.js';
import type { Filter } from '../../projections/kernel/collection.js';
import { findAll } from '../../projections/kernel/page.js';
import { markTerm } from '../../projections/people/subscriber-terms.js';
import { subscribers } from '../../projections/people/subscribers.js';
import type { App } from '../runtime/app.js';
import { asStranger, engagedAmong, expiredAmong, jobsIn, type Person } from './members.js';

const peopleAtOnce = 1000;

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
  const jobs = jobsIn(audience.segment);
  const expired = await expiredAmong(app, jobs);
  const asStrangers = audienceFilter(audience, now, (condition) =>
    expired.has(condition.broadcastId) ? nobody : asStranger(condition),
  );
  let counts = await app.documents.countEach(subscribers, [...asStrangers, ...also], parts);

  async function correct(people: readonly Person[], was: Engaged, is: Engaged): Promise<void> {
    const where = [{ field: 'id', in: people.map(({ id }) => id) }, ...also];
    const filters = [was, is].map((engaged) => audienceFilter(audience, now, engaged));
    const both = filters.flatMap((filter) => parts.map((part) => [...filter, ...part]));
    const found = await app.documents.countEach(subscribers, where, both);
    counts = counts.map((count, place) => count - (found[place] ?? 0) + (found[parts.length + place] ?? 0));
    // An embedded store would never give way to the sender by itself.
    await app.clock.sleep(0);
  }

  if (jobs.length === 0) return counts;
  for (const [place, job] of jobs.entries()) {
    if (expired.has(job)) continue;
    for await (const people of recipientsOf(app, job, tellingRows(job, engagementsIn(audience.segment)))) {
      const was = await engagedAmong(app, [...jobs.slice(0, place), ...expired], people);
      await correct(people, was, (condition) =>
        condition.broadcastId === job ? thoseWho(people, ({ copy }) => hasEngaged(condition, [copy])) : was(condition),
      );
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

async function* recipientsOf(app: App, job: string, where: Filter): AsyncGenerator<{ id: string; copy: Copy }[]> {
  const idStart = ledgerId(job, '').length;
  let after: string | number | undefined;
  do {
    const page = { where, orderBy: 'order', after, limit: peopleAtOnce };
    const keys = await app.documents.findKeys(ledger, page);
    if (keys.length === 0) return;
    const inPage = [...where, { field: 'order', lte: keys.at(-1)?.order }];
    // The range bounds it. A limit could cut off a row, if another was marked after the keys were read.
    const rows = await app.documents.find(ledger, { ...page, where: [...inPage, ...eventful], limit: Infinity });
    const copies = new Map(rows.map((row) => [row.id, row]));
    yield keys.map(({ id }) => ({ id: id.slice(idStart), copy: copies.get(id) ?? plainCopy }));
    after = keys[peopleAtOnce - 1]?.order;
  } while (after !== undefined);
}

/** Tells some of these people from the others, by naming whichever are fewer. It says nothing of anyone else. */
function thoseWho<P extends Person>(people: readonly P[], holds: (person: P) => boolean): Filter {
  const [those, others]: [string[], string[]] = [[], []];
  for (const person of people) (holds(person) ? those : others).push(person.id);
  return [those.length <= others.length ? { field: 'id', in: those } : { field: 'id', notIn: others }];
}
