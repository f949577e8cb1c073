import type { ChannelName } from '../../domain/kernel/channel.js';
import { withdrawalsIn } from '../../domain/people/consent.js';
import { hasOtherSpellings, mailboxOf } from '../../domain/people/mailbox.js';
import { stricterOf } from '../../domain/people/merge.js';
import { allIdsOf, living } from '../../domain/people/subscriber.js';
import type { Documents } from '../../projections/kernel/collection.js';
import { findEvery } from '../../projections/kernel/find-every.js';
import { erasedRow, subscriberRow } from '../../projections/people/subscriber-projection.js';
import { mailboxTerm } from '../../projections/people/subscriber-terms.js';
import { type SubscriberRow, subscribers } from '../../projections/people/subscribers.js';
import type { App } from '../runtime/app.js';
import { claimantOf } from './addresses.js';
import { loadPerson } from './person-stream.js';

// One human can stand behind several ids in two ways. Their records were merged, or format 1 took two spellings of
// their mailbox for two people, who are called twins here.

/** The row of whoever the id means now, under their own id. */
export async function getPerson(app: App, id: string): Promise<SubscriberRow | undefined> {
  const row = await app.documents.get(subscribers, id);
  return row && followMerge(app, row);
}

/** Every id under which something may be recorded about whoever this one means. */
export async function idsOf(app: App, id: string): Promise<string[]> {
  const person = await getPerson(app, id);
  return [...new Set([id, ...(person ? allIdsOf(person) : [])])];
}

/** For ids from a ledger: one that was merged away gets the survivor's row, under the id that was asked for. */
export async function getPeople(app: App, ids: readonly string[]): Promise<Map<string, SubscriberRow>> {
  const rows = await app.documents.getMany(subscribers, ids);
  for (const [id, row] of rows) {
    if (row.mergedInto === undefined) continue;
    const survivor = await followMerge(app, row);
    const absorbed = allIdsOf(survivor).filter((other) => other !== id);
    rows.set(id, { ...survivor, id, absorbed });
  }
  return rows;
}

async function followMerge(app: App, row: SubscriberRow): Promise<SubscriberRow> {
  if (row.mergedInto === undefined) return row;
  const { id, state } = await loadPerson(app, row.id);
  const survivor = living(state);
  return survivor ? subscriberRow(id, survivor) : erasedRow(row.id, row.joinKey);
}

/** Like `getPeople`, for a sender. By mail, a twin's no and a twin's bounce count too, and `absorbed` names the twins. */
export async function getAddressees(
  app: App,
  ids: readonly string[],
  channel: ChannelName,
): Promise<Map<string, SubscriberRow>> {
  const people = await getPeople(app, ids);
  if (channel !== 'email') return people;
  for (const [id, twins] of await twinsOf(app, [...people.values()])) {
    const person = people.get(id);
    if (person) people.set(id, twins.reduce(withTwin, person));
  }
  return people;
}

const withTwin = (person: SubscriberRow, twin: SubscriberRow): SubscriberRow =>
  subscriberRow(person.id, {
    ...person,
    // Only the twin's no counts. Their yes and their lists stay their own.
    ...stricterOf(person, { ...twin, lists: [], answers: onlyWithdrawals(twin) }),
    unreachableAt: { ...twin.unreachableAt, ...person.unreachableAt },
    absorbed: [...(person.absorbed ?? []), ...allIdsOf(twin)],
  });

const onlyWithdrawals = ({ answers }: SubscriberRow): SubscriberRow['answers'] =>
  Object.fromEntries(withdrawalsIn(answers).map((category) => [category, 'withdrawn']));

/** For each of these people who has any, the others with the same mailbox. It writes nothing. */
export async function twinsOf(
  app: App,
  people: readonly Pick<SubscriberRow, 'id' | 'email' | 'absorbed'>[],
  documents: Documents = app.documents,
): Promise<Map<string, SubscriberRow[]>> {
  const mailboxes = new Set(people.flatMap(({ email }) => (email === null ? [] : mailboxOf(email))));
  const found = await holdersOf(app, documents, mailboxes);
  const twins = new Map<string, SubscriberRow[]>();
  for (const { id, email, absorbed } of found.length === 0 ? [] : people) {
    const mailbox = email === null ? undefined : mailboxOf(email);
    const others = found.filter(
      (row) => row.id !== id && !absorbed?.includes(row.id) && row.email !== null && mailboxOf(row.email) === mailbox,
    );
    if (others.length > 0) twins.set(id, others);
  }
  return twins;
}

/** Everyone who has one of these mailboxes in an unusual spelling, and whoever else has those. Mostly nobody. */
async function holdersOf(app: App, documents: Documents, mailboxes: ReadonlySet<string>): Promise<SubscriberRow[]> {
  if (mailboxes.size === 0) return [];
  const where = [{ field: 'terms', in: [...mailboxes].map(mailboxTerm), oneAtMost: true } as const];
  const unusual = await findEvery(documents, subscribers, { where, orderBy: 'joinKey' });
  // A plain spelling has no term, which every row would pay for, so its holder is found by their claim.
  const plain = unusual.map(({ email }) => mailboxOf(email ?? '')).filter((mailbox) => !hasOtherSpellings(mailbox));
  const ids = await Promise.all(plain.map((value) => claimantOf(app, { kind: 'email', value })));
  const others = new Set(ids.flatMap((id) => (id === undefined || unusual.some((row) => row.id === id) ? [] : id)));
  return others.size === 0 ? unusual : [...unusual, ...(await documents.getMany(subscribers, [...others])).values()];
}
