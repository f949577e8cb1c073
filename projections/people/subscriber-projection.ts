import { defaultSender } from '../../domain/kernel/sender.js';
import { hasMuted, startedBots } from '../../domain/people/bots.js';
import { categories, consentOf } from '../../domain/people/consent.js';
import { hasOtherSpellings, mailboxOf } from '../../domain/people/mailbox.js';
import { awaitsConfirmation, isReachable } from '../../domain/people/reachability.js';
import {
  blankDetails,
  changesIn,
  type Details,
  evolveDetails,
  rareDetails,
  subscriber,
} from '../../domain/people/subscriber.js';
import { type Change, projection, upsert } from '../kernel/projection.js';
import { addressTerms, indexedFields, mailboxTerm, markTerm, nameTerms, usernameTerm } from './subscriber-terms.js';
import {
  fieldNames,
  hourOf,
  placedTerm,
  reachOf,
  reachTerm,
  type SubscriberRow,
  subscribers,
  type SubscriberStatus,
} from './subscribers.js';

export const subscriberProjection = projection(subscriber, {
  version: 'subscribers-14',
  collections: [subscribers, fieldNames],
  project(event, { id }) {
    if (event.type === 'SubscriberErased') {
      return [upsert(subscribers, id, () => erasedRow(id, event.joinKey)), ...event.fieldNames.map(keepFieldName)];
    }
    if (event.type === 'SubscriberMergedAway') {
      // To a reader that does not follow merges it is nobody, which is the safe mistake.
      return [upsert(subscribers, id, (row) => ({ ...erasedRow(id, row?.joinKey ?? ''), mergedInto: event.into }))];
    }
    return [
      upsert(subscribers, id, (row) => completed(id, evolveDetails(row ?? blankRow, event))),
      ...Object.keys(changesIn(event).fields ?? {}).map(keepFieldName),
    ];
  },
});

export const keepFieldName = (name: string): Change =>
  upsert(fieldNames, name, (row) => (row ? undefined : { id: name }));

/** It reaches nobody and allows nothing, which is also all that an erased person's row says. */
const blankRow: SubscriberRow = {
  id: '',
  erased: false,
  status: 'active',
  ...blankDetails,
  consent: { marketing: false, urgent: false, digest: false, report: false },
  reachability: { telegram: false, email: false },
  leaders: [],
  terms: [],
  filled: [],
  telegramReach: 0,
  emailReach: 0,
  joinedHour: null,
};

export const erasedRow = (id: string, joinKey: string): SubscriberRow => ({
  ...blankRow,
  id,
  joinKey,
  erased: true,
  status: 'erased',
});

const detailNames = [...(Object.keys(blankDetails) as (keyof Details)[]), ...rareDetails];

/** The row that the projection would make of someone who was read from the log. */
export function subscriberRow(id: string, details: Details): SubscriberRow {
  const present = detailNames.filter((name) => name in details).map((name) => [name, details[name]] as const);
  return completed(id, { ...blankRow, ...Object.fromEntries(present) });
}

function statusOf({ deleted, answers, unreachableAt, confirmation }: Details): SubscriberStatus {
  if (deleted) return 'deleted';
  if (answers.marketing === 'withdrawn') return 'unsubscribed';
  if (unreachableAt.email !== undefined) return 'bounced';
  return confirmation === 'pending' ? 'unconfirmed' : 'active';
}

/** Works out all that follows from a person's details. It writes into `row`, a fresh copy, to spare an import another. */
function completed(id: string, row: SubscriberRow): SubscriberRow {
  row.id = id;
  row.status = statusOf(row);
  row.joinedHour = row.joinedAt === null ? null : hourOf(row.joinedAt);
  row.consent = consentOf(row.answers);
  const bots = startedBots(row).filter((bot) => isReachable(row, 'telegram', bot));
  row.reachability = { telegram: bots.length > 0, email: isReachable(row, 'email') };
  row.leaders = [...new Set([row.leaderId, row.magnetParentId])].filter(
    (leader): leader is string => leader !== null && leader !== id,
  );
  const { terms, filled } = indexedFields(row.fields);
  row.terms = [...terms, ...termsOf(row)];
  row.filled = filled;
  if (row.leaderId !== null && row.placedAt) row.terms.push(placedTerm(row.leaderId, row.placedAt));
  const allowed = categories.filter((category) => row.consent[category]);
  row.telegramReach = 0;
  for (const bot of bots) {
    const heard = allowed.filter((category) => !hasMuted(row, category, bot));
    if (bot === defaultSender) row.telegramReach = reachOf(heard);
    else row.terms.push(...heard.map((category) => reachTerm(bot, category)));
  }
  row.emailReach = row.reachability.email && !awaitsConfirmation(row, 'email') ? reachOf(allowed) : 0;
  return row;
}

const termsOf = ({ name, username, email, returning, status, role, absorbed }: SubscriberRow): string[] => [
  ...nameTerms(name ?? ''),
  ...(email === null ? [] : addressTerms(email)),
  ...(username === null ? [] : [usernameTerm(username)]),
  ...(email !== null && (returning || hasOtherSpellings(email)) ? [mailboxTerm(mailboxOf(email))] : []),
  ...(returning ? [markTerm('returning')] : []),
  ...(status === 'active' ? [] : [markTerm(status)]),
  ...(role === 'member' ? [] : [markTerm(role)]),
  ...(absorbed ? [markTerm('merged')] : []),
];
