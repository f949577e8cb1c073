import type { Actor } from '../../domain/access/actor.js';
import { forbidden, may } from '../../domain/access/may.js';
import type { Decision } from '../../domain/kernel/aggregate.js';
import { ok, refuse, type Refused, type Result } from '../../domain/kernel/result.js';
import { categories, type Category, type ConsentWay } from '../../domain/people/consent.js';
import { type Attributes, attributesOf, checkProfile, type ProfileChanges } from '../../domain/people/profile.js';
import { checkKey, checkTotals } from '../../domain/people/subscriber-limits.js';
import * as rules from '../../domain/people/subscriber-rules.js';
import { living, type Subscriber, type SubscriberEvent, type SubscriberState } from '../../domain/people/subscriber.js';
import { subscriberRow } from '../../projections/people/subscriber-projection.js';
import type { SubscriberRow, SubscriberStatus } from '../../projections/people/subscribers.js';
import type { App } from '../runtime/app.js';
import { unknownSender } from '../runtime/senders.js';
import type { Seen } from '../runtime/versions.js';
import { declareEmailDead, holderOf } from './addresses.js';
import { enrol } from './enrol.js';
import { joining } from './joining.js';
import { listKeysOf, openList } from './list-names.js';
import { changePerson, loadPerson } from './person-stream.js';
import { ifChangedSince } from './version.js';

/** An omitted key is kept, and null clears. `lists` replaces the person's lists; `fields` changes the named fields. */
export interface SubscriberInput extends Partial<Attributes> {
  id?: string;
  /** The bot that they have started. */
  sender?: string;
  /** Its value is ignored. It shows that the input is a subscriber that was read from the API and sent back. */
  bots?: unknown;
  lastActiveAt?: number | null;
  lists?: string[] | null;
  fields?: ProfileChanges['fields'] | null;
  /** Short for `consent.marketing`. */
  optinMarketing?: boolean;
  consent?: Partial<Record<Category, boolean>>;
  /** The person agreed again, so a yes may restore what they had withdrawn, and `lists` one that they left. */
  reconsent?: boolean;
  /** `unsubscribed` withdraws marketing consent and `bounced` makes the email unreachable. `active` undoes the other two only. */
  status?: Exclude<SubscriberStatus, 'erased'>;
}

type Answer = Promise<Result<SubscriberRow>>;

/** Whatever else a person could set would move them into another audience, or make them a leader. */
const ownKeys: readonly string[] = ['id', 'name', 'language', 'timezone', 'optinMarketing', 'consent', 'reconsent'];

/** Creates or updates, by id or else by address. `newId` is for a newcomer without one, and makes a repeat harmless. */
export async function saveSubscriber(
  app: App,
  actor: Actor,
  input: SubscriberInput,
  { newId, seen }: { newId?: string; seen?: Seen } = {},
): Answer {
  const { id, optinMarketing, consent } = input;
  if (!may(actor, 'change a subscriber', { ownerId: id })) return forbidden('change a subscriber');
  const guarded = Object.entries(input).find(([key, value]) => value !== undefined && !ownKeys.includes(key));
  if (guarded && !may(actor, "set a subscriber's place, lists and fields"))
    return forbidden("set a subscriber's place, lists and fields");
  const badId = checkKey('id', id) ?? unknownSender(app, 'telegram', input.sender);
  if (badId) return badId;
  if (optinMarketing !== undefined && optinMarketing !== (consent?.marketing ?? optinMarketing)) {
    return refuse('invalid', 'invalid-subscriber', 'optinMarketing and consent.marketing disagree', {
      field: 'optinMarketing',
    });
  }

  const arrival = { ...joining(app, 'api'), sender: input.sender };
  // Checked first, so that a request which is refused creates no list.
  const invalid = checkProfile(wishOf(input, undefined, arrival.at).profile) ?? checkTotals(input.lists ?? [], {});
  if (invalid) return invalid;
  const lists = input.lists && (await Promise.all(input.lists.map((name) => openList(app, name))));
  const saved = await enrol(app, {
    id,
    newId,
    addresses: input,
    reconsent: input.reconsent,
    decide: (state) =>
      ifChangedSince(seen, state) ??
      ifAppointing(actor, input, state) ??
      rules.save(state, wishOf({ ...input, lists }, state, arrival.at), arrival),
  });
  return saved.ok ? ok(subscriberRow(saved.value.id, saved.value.state)) : saved;
}

function ifAppointing(actor: Actor, { role }: SubscriberInput, state: SubscriberState): Refused | undefined {
  const changesRole = role !== undefined && (role === 'leader') !== (living(state)?.role === 'leader');
  return changesRole && !may(actor, 'appoint a leader') ? forbidden('appoint a leader') : undefined;
}

function wishOf(input: SubscriberInput, state: SubscriberState, at: number): rules.Wish {
  const { lastActiveAt, lists, fields, status } = input;
  const answers = { ...input.consent, marketing: input.optinMarketing ?? input.consent?.marketing };
  const consent: rules.Wish['consent'] = {};
  for (const category of categories) {
    if (answers[category] === true) consent[category] = input.reconsent ? 'restore' : 'yes';
    if (answers[category] === false) consent[category] = 'no';
  }
  if (status === 'unsubscribed' && consent.marketing !== 'restore') consent.marketing = 'withdraw';
  const cleared = Object.fromEntries(Object.keys(living(state)?.fields ?? {}).map((field) => [field, null]));
  return {
    profile: {
      ...attributesOf(input),
      activeAt: lastActiveAt === null ? 0 : lastActiveAt,
      lists: lists === null ? [] : lists,
      fields: fields === null ? cleared : fields,
      ...(status === 'active' && { confirmation: null, deleted: false }),
      ...(status === 'unconfirmed' && { confirmation: 'pending', deleted: false }),
      ...(status === 'deleted' && { deleted: true }),
    },
    rejoin: input.reconsent,
    echoed: input.bots !== undefined,
    consent,
    via: 'api',
    unreachableAt: status === 'bounced' ? { email: at } : {},
  };
}

/**
 * Never touches an address that the person was given since. Telegram's news is ignored if they were heard from after
 * `at`; an email is suppressed, whoever has it now or later.
 */
export async function markUnreachable(app: App, id: string, news: rules.Unreachable): Promise<void> {
  if (news.channel === 'telegram') {
    await changePerson(app, id, (state) => rules.markUnreachable(state, news));
    return;
  }
  const person = living((await loadPerson(app, id)).state);
  const address = person && rules.failedAddress(person, news);
  if (address === undefined) return;
  await declareEmailDead(app, address, news.reason.code === 'complained' ? 'complaint' : 'bounce', news.at);
  const holder = await holderOf(app, { kind: 'email', value: address });
  // They differ if the address is someone else's by now, or if twins share it.
  for (const each of new Set([id, holder?.id ?? id])) {
    await changePerson(app, each, (state) => rules.markUnreachable(state, { ...news, address }));
  }
}

/** At the person's own wish, so neither an import nor the API puts them back without their new yes. */
export async function leaveLists(app: App, actor: Actor, id: string, listKeys: readonly string[]): Answer {
  if (!may(actor, 'change a subscriber', { ownerId: id })) return forbidden('change a subscriber');
  const leftLists = await listKeysOf(app, listKeys);
  return amend(app, id, () => ({ profile: { leftLists } }));
}

/** Only marks them. Saving them with the status `active` undoes it. */
export async function deleteSubscriber(app: App, actor: Actor, id: string, seen?: Seen): Answer {
  if (!may(actor, 'delete a subscriber')) return forbidden('delete a subscriber');
  return amend(app, id, () => ({ profile: { deleted: true } }), seen);
}

/** For a change that creates nobody and sets no address. */
export const amend = (app: App, id: string, wishFor: (person: Subscriber) => rules.Wish, seen?: Seen): Answer =>
  command(app, id, (state) => {
    const person = living(state);
    if (!person) return rules.noSuchSubscriber();
    return ifChangedSince(seen, person) ?? rules.save(person, wishFor(person), joining(app, null));
  });

/** A person's own yes restores a withdrawn consent; the operator's does not. A no always counts as a withdrawal. */
export async function setConsent(
  app: App,
  actor: Actor,
  id: string,
  category: Category,
  allowed: boolean,
  via?: ConsentWay,
): Answer {
  if (!may(actor, 'change a subscriber', { ownerId: id })) return forbidden('change a subscriber');
  return command(app, id, (state, at) =>
    allowed &&
    !may(actor, 'restore a withdrawn consent', { ownerId: id }) &&
    living(state)?.answers[category] === 'withdrawn'
      ? refuse('conflict', 'consent-withdrawn', 'This consent was withdrawn; restoring it takes reconsent')
      : rules.answer(state, category, allowed, at, via),
  );
}

export async function appointLeader(app: App, actor: Actor, id: string): Answer {
  if (!may(actor, 'appoint a leader')) return forbidden('appoint a leader');
  return command(app, id, rules.appoint);
}

async function command(
  app: App,
  id: string,
  rule: (state: SubscriberState, at: number) => Decision<SubscriberEvent>,
): Answer {
  const executed = await changePerson(app, id, (state) => rule(state, app.clock.now()));
  if (!executed.ok) return executed;
  const person = living(executed.value.state);
  return person ? ok(subscriberRow(executed.value.id, person)) : rules.noSuchSubscriber();
}
