import { type Decision, emit } from '../../../domain/kernel/aggregate.js';
import { refuseField } from '../../../domain/kernel/fault.js';
import type { Refused } from '../../../domain/kernel/result.js';
import { reachKey } from '../../../domain/people/bots.js';
import { checkKey } from '../../../domain/people/subscriber-limits.js';
import { type Joining, save, type Wish } from '../../../domain/people/subscriber-rules.js';
import {
  type AddressKind,
  addressOf,
  type FileRow,
  living,
  type Subscriber,
  type SubscriberEvent,
} from '../../../domain/people/subscriber.js';
import { addressesIn } from '../addresses.js';
import type { Enrolment } from '../enrol.js';
import type { PersonRow } from './rows.js';

/** One for each row of a batch, in order. `file` is the same for each repeat of a file. */
export function enrolmentsOf(
  rows: readonly (PersonRow & { line: number })[],
  file: string | undefined,
  joiningAt: (line: number) => Joining,
): Enrolment[] {
  const lastWords = new Map<string, Wish>();
  return rows
    .toReversed()
    .map((row) => {
      const who = row.id ?? `\n${addressesIn(row.wish.profile)[0]?.value ?? ''}`;
      const later = lastWords.get(who);
      const lastWord = later && overlay(row.wish, later);
      lastWords.set(who, lastWord ?? row.wish);
      return enrolmentOf(row, lastWord, joiningAt(row.line), file === undefined ? undefined : { file, line: row.line });
    })
    .reverse();
}

/** `lastWord` is what this row and the later ones about the same person add up to. */
function enrolmentOf(person: PersonRow, lastWord: Wish | undefined, arrival: Joining, row?: FileRow): Enrolment {
  const { id, wish, undatedBlock } = person;
  return {
    id,
    addresses: wish.profile,
    decide(state, ownerId) {
      const stored = living(state);
      const mistaken = stored && mistakenIdentity(person, stored, ownerId);
      if (mistaken) return mistaken;
      const heardSince = undatedBlock && stored?.heardBy?.[reachKey('telegram', arrival.sender)] !== undefined;
      const wanted = heardSince ? { ...wish, unreachableAt: { ...wish.unreachableAt, telegram: undefined } } : wish;
      const decision = checkKey('id', id) ?? save(state, wanted, arrival);
      if (!decision.ok || !state) return decision;
      // This file has changed them further down already, so this is a repeat, and this row has had its say.
      if (row && (stored?.fileLines[row.file] ?? 0) > row.line) return emit();
      // On a repeat, a row that a later one corrects would otherwise change the person there and back.
      const overall = lastWord ? save(state, lastWord, arrival) : undefined;
      return overall?.ok && overall.value.length === 0 ? overall : namingRow(decision.value, row);
    },
  };
}

function mistakenIdentity(
  { id, wish: { profile }, emailUnsure }: PersonRow,
  stored: Subscriber,
  ownerId: string,
): Refused | undefined {
  const differs = (kind: AddressKind): boolean => {
    const [wanted, had] = [addressOf(profile, kind), addressOf(stored, kind)];
    return Boolean(wanted && had && wanted !== had);
  };
  // Two relatives may share a mailbox. Merging them would lose one, and hand the other their consent.
  if (id === undefined && differs('telegram')) {
    return refuseField('conflict', 'address-taken', 'email', { code: 'taken-by-other-account', values: { ownerId } });
  }
  if (!emailUnsure || !differs('email')) return undefined;
  return refuseField('conflict', 'other-email', 'email', { code: 'other-email' });
}

/** The first event names the row, so that a repeat of the file knows how far it has changed this person. */
const namingRow = (events: SubscriberEvent[], row: FileRow | undefined): Decision<SubscriberEvent> =>
  emit(...events.map((event, place) => (row && place === 0 ? { ...event, row } : event)));

const overlay = (earlier: Wish, later: Wish): Wish => ({
  fromFile: true,
  profile: {
    ...earlier.profile,
    ...later.profile,
    lists: [...new Set([...(earlier.profile.lists ?? []), ...(later.profile.lists ?? [])])],
    fields: { ...earlier.profile.fields, ...later.profile.fields },
  },
  // A withdrawal is never corrected away.
  consent: {
    ...earlier.consent,
    ...later.consent,
    ...Object.fromEntries(Object.entries(earlier.consent ?? {}).filter(([, wish]) => wish === 'withdraw')),
  },
  saidAt: { ...earlier.saidAt, ...later.saidAt },
  unreachableAt: { ...earlier.unreachableAt, ...later.unreachableAt },
  bots: [...(earlier.bots ?? []), ...(later.bots ?? [])],
});
