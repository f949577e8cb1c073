import { type Decision, emit } from '../kernel/aggregate.js';
import { refuseField } from '../kernel/fault.js';
import type { Reason } from '../kernel/reason.js';
import { refuse, type Refused } from '../kernel/result.js';
import { defaultSender, isSameSender, sentBy } from '../kernel/sender.js';
import { dayMs } from '../kernel/wall-clock.js';
import {
  type BotNews,
  botsSaidTo,
  type BotTies,
  hasMuted,
  reachKey,
  startedBots,
  withBots,
  withMutes,
} from './bots.js';
import { type Category, consentEvents, type ConsentRequest, type ConsentWay } from './consent.js';
import { mailboxOf } from './mailbox.js';
import { checkProfile, type ProfileChanges, tidied } from './profile.js';
import { checkTotals, limits } from './subscriber-limits.js';
import {
  type AddressKind,
  addressKinds,
  addressOf,
  evolveDetails,
  type LifeEvent,
  living,
  nobody,
  type Subscriber,
  type SubscriberEvent,
  type SubscriberState,
} from './subscriber.js';

type Decided = Decision<SubscriberEvent>;

/** What someone wants a subscriber to be. Whatever it leaves out is kept. */
export interface Wish extends ConsentRequest {
  /** Its `leftLists` are added to the person's. */
  profile: ProfileChanges;
  /** The person's own word, which may put them back on lists that they left. */
  rejoin?: boolean;
  unreachableAt?: Partial<Record<AddressKind, number>>;
  /** It adds to the bots that they have started, muted and blocked. */
  bots?: BotNews[];
  /** A file may be old, and holds only text: it adds to lists, keeps the source, and yields to what the bot has seen. */
  fromFile?: boolean;
  /** It repeats what was read of the person, so its Telegram id says nothing new about their bots. */
  echoed?: boolean;
}

export interface Muting {
  muted: boolean;
  keepOthers?: boolean;
}

export interface Joining {
  joinKey: string;
  /** For a newcomer whose wish names none. */
  source: string | null;
  /** The bot that they have started. Unnamed, it is the default one, for a wish that gives their Telegram id. */
  sender?: string;
  /** The change must trigger no sequence. */
  quiet?: boolean;
  at: number;
}

export interface Unreachable {
  channel: AddressKind;
  sender?: string;
  /** Without it, the address is the one they had at `at`. */
  address?: string;
  reason: Reason;
  /** When the message that failed was sent. */
  at: number;
}

export const noSuchSubscriber = (): Refused =>
  refuse('not-found', 'subscriber-not-found', 'There is no such subscriber');

export const wasErased = (field: string): Refused =>
  refuseField('conflict', 'subscriber-erased', field, { code: 'erased' });

export function save(state: SubscriberState, wish: Wish, { joinKey, source, sender, quiet, at }: Joining): Decided {
  if (state === 'erased' || state?.returning) return wasErased('id');
  const invalid = checkProfile(wish.profile);
  if (invalid) return invalid;

  const before = state ?? nobody;
  const wanted = wish.fromFile ? tempered(state, wish.profile) : wish.profile;
  const changes = difference(before, wanted, wish.rejoin);
  if (!state) changes.source ??= source;
  if (changes.leaderId && !wish.fromFile) changes.placedAt = at;
  Object.assign(changes, botChanges(before, wish, sender), withMutes(before, botsSaidTo('muted', wish.bots)));
  const first: LifeEvent = state
    ? { type: 'SubscriberChanged', changes, at }
    : { type: 'SubscriberJoined', joinKey, profile: changes, at };
  if (quiet) first.quiet = true;
  const after = evolveDetails(before, first);
  const tooBig = checkTotals(after.lists, after.fields);
  if (tooBig) return tooBig;

  const events: LifeEvent[] = state && Object.keys(changes).length === 0 ? [] : [first];
  events.push(...consentEvents(before.answers, wish.fromFile ? { ...wish, via: 'import' } : wish, at));
  for (const channel of addressKinds) {
    const since = wish.unreachableAt?.[channel];
    const address = since === undefined ? undefined : addressOf(after, channel);
    if (since !== undefined && address)
      events.push(...lost(after, { channel, sender, address, reason: { code: 'reported' }, at: since }));
  }
  for (const bot of botsSaidTo('blocked', wish.bots)) {
    const dated = isSameSender(bot, sender) && wish.unreachableAt?.telegram !== undefined;
    // This block has no time, so whatever that bot has heard from them may be newer.
    const heard = before.heardBy?.[reachKey('telegram', bot)] !== undefined;
    if (!dated && !heard)
      events.push(...lost(after, { channel: 'telegram', sender: bot, reason: { code: 'reported' }, at }));
  }
  return emit(...events);
}

function botChanges(before: Subscriber, { profile, echoed, bots }: Wish, sender: string | undefined): BotTies {
  const { telegramId = before.telegramId } = profile;
  if (telegramId === null) return {};
  const isNewId = telegramId !== before.telegramId;
  const implied = sender ?? (isNewId || (profile.telegramId !== undefined && !echoed) ? defaultSender : undefined);
  const started = botsSaidTo('started', bots);
  if (implied !== undefined && !botsSaidTo('not-started', bots).includes(implied)) started.push(implied);
  return withBots(before, isNewId ? started : [...startedBots(before), ...started]);
}

/** As much of a file's row as may stand against what is stored. `Wish.fromFile` says why. */
function tempered(state: Subscriber | undefined, profile: ProfileChanges): ProfileChanges {
  if (!state) return profile;
  const { activeAt = 0, joinedAt, lists = [], fields = {} } = profile;
  const newText = Object.entries(fields).filter(
    ([name, value]) => !Object.hasOwn(state.fields, name) || String(state.fields[name]) !== value,
  );
  return {
    ...profile,
    source: undefined,
    language: state.language ?? profile.language,
    username: state.heardAt > 0 ? (state.username ?? profile.username) : profile.username,
    joinedAt: (joinedAt ?? Infinity) < (state.joinedAt ?? Infinity) ? joinedAt : undefined,
    confirmation: state.confirmation === 'given' ? undefined : profile.confirmation,
    deleted: state.deleted || profile.deleted,
    activeAt: activeAt > Math.max(state.heardAt, state.clickedAt) ? activeAt : undefined,
    lists: [...state.lists, ...lists],
    leftLists: profile.leftLists?.filter((list) => !state.lists.includes(list)),
    fields: Object.fromEntries(newText),
  };
}

/** Only what would change. With `rejoin`, the wanted lists may include some that the person left. */
export function difference(before: Subscriber, wanted: ProfileChanges, rejoin = false): ProfileChanges {
  const changes: ProfileChanges & Record<string, unknown> = {};
  for (const key of Object.keys(wanted) as (keyof ProfileChanges)[]) {
    if (wanted[key] === undefined || key === 'fields' || key === 'lists' || key === 'leftLists') continue;
    const value = tidied(key, wanted[key]);
    const same = key === 'email' ? addressOf(wanted, key) === addressOf(before, key) : value === before[key];
    if (!same) changes[key as string] = value;
  }
  // The status `active` clears a pending confirmation, but not one that the person gave.
  if (changes.confirmation === null && before.confirmation === 'given') delete changes.confirmation;
  if (wanted.lists ?? wanted.leftLists) Object.assign(changes, listChanges(before, wanted, rejoin));
  const changedFields = Object.entries(wanted.fields ?? {}).filter(
    ([name, value]) => value !== (Object.hasOwn(before.fields, name) ? before.fields[name] : null),
  );
  if (changedFields.length > 0) changes.fields = Object.fromEntries(changedFields);
  return changes;
}

function listChanges(before: Subscriber, wanted: ProfileChanges, rejoin: boolean): ProfileChanges {
  const leftLists = [...new Set([...before.leftLists, ...(wanted.leftLists ?? [])])]
    .filter((list) => !(rejoin && wanted.lists?.includes(list)))
    .slice(-limits.leftLists);
  const lists = [...new Set(wanted.lists ?? before.lists)].filter((list) => !leftLists.includes(list));
  return {
    ...(!sameSet(lists, before.lists) && { lists }),
    ...(!sameSet(leftLists, before.leftLists) && { leftLists }),
  };
}

const sameSet = (a: string[], b: string[]): boolean => a.length === b.length && a.every((each) => b.includes(each));

/** The person's own answer. */
export function answer(
  state: SubscriberState,
  category: Category,
  allowed: boolean,
  at: number,
  via?: ConsentWay,
): Decided {
  const person = living(state);
  if (!person) return noSuchSubscriber();
  return emit(...consentEvents(person.answers, { consent: { [category]: allowed ? 'restore' : 'withdraw' }, via }, at));
}

/** The person's own wish about one bot. With `keepOthers` they also take back a /stop, in the same step. */
export function mute(state: SubscriberState, bot: string, { muted, keepOthers }: Muting, at: number): Decided {
  const person = living(state);
  if (!person) return noSuchSubscriber();
  const others = person.mutedBots?.filter((name) => name !== bot) ?? [];
  const changes = { mutedBots: muted ? [...others, bot] : others };
  const events: LifeEvent[] =
    hasMuted(person, 'marketing', bot) === muted ? [] : [{ type: 'SubscriberChanged', changes, at }];
  if (keepOthers) events.push(...consentEvents(person.answers, { consent: { marketing: 'restore' }, via: 'bot' }, at));
  return emit(...events);
}

export function appoint(state: SubscriberState, at: number): Decided {
  const person = living(state);
  if (!person) return noSuchSubscriber();
  return person.role === 'leader' ? emit() : emit({ type: 'SubscriberChanged', changes: { role: 'leader' }, at });
}

/** Someone who was demoted meanwhile can still be reinstated. */
export function suspend(state: SubscriberState, suspended: boolean, at: number): Decided {
  const person = living(state);
  if (!person) return noSuchSubscriber();
  if ((person.suspended ?? false) === suspended) return emit();
  if (!suspended) return emit({ type: 'LeaderReinstated', at });
  return person.role === 'leader'
    ? emit({ type: 'LeaderSuspended', at })
    : refuse('conflict', 'not-a-leader', 'Only a leader can be suspended');
}

/** Wherever they name `from` as their leader or magnet parent, they name `to` instead. */
export function changeLeader(state: SubscriberState, from: string, to: string | null, at: number): SubscriberEvent[] {
  const links = (['leaderId', 'magnetParentId'] as const).filter((link) => living(state)?.[link] === from);
  const changes: ProfileChanges = Object.fromEntries(links.map((link) => [link, to]));
  if (changes.leaderId) changes.placedAt = at;
  return links.length === 0 ? [] : [{ type: 'SubscriberChanged', changes, at }];
}

const dayOf = (at: number): number => Math.floor(at / dayMs);

/** One event for each UTC day. */
export function noteClick(state: SubscriberState, at: number): Decided {
  const person = living(state);
  return person && dayOf(person.activeAt) < dayOf(at) ? emit({ type: 'SubscriberClicked', at }) : emit();
}

/** One event for each bot and UTC day, unless it has a block to undo or a new language to tell. */
export function see(state: SubscriberState, language: string | undefined, at: number, sender?: string): Decided {
  const person = living(state);
  if (!person) return emit();
  const key = reachKey('telegram', sender);
  const heardAt = person.heardBy?.[key] ?? 0;
  const seenToday = heardAt > 0 && dayOf(heardAt) >= dayOf(at);
  const news = language && language !== person.language ? { language } : undefined;
  if (seenToday && !news && person.unreachableAt[key] === undefined) return emit();
  return emit({ type: 'SubscriberSeen', ...sentBy(sender), ...news, at });
}

export function markUnreachable(state: SubscriberState, news: Unreachable): Decided {
  const person = living(state);
  return emit(...(person ? lost(person, news) : []));
}

/** The address that the news is about, if it can be told and was ever theirs. */
export function failedAddress(person: Subscriber, { channel, address, at }: Unreachable): string | undefined {
  if (address !== undefined)
    return person.addressHistory[channel].find((had) => had === mailboxOf(address)) ?? undefined;
  return channel === 'email' && person.emailChangedAt > at ? undefined : (addressOf(person, channel) ?? undefined);
}

/** The event that makes them unreachable, unless they are already, or the news is about an earlier address or time. */
function lost(person: Subscriber, news: Unreachable): LifeEvent[] {
  const { channel, sender, reason, at } = news;
  const key = reachKey(channel, sender);
  const address = news.address === undefined ? failedAddress(person, news) : mailboxOf(news.address);
  const outdated = addressOf(person, channel) !== address || (person.heardBy?.[key] ?? 0) > at;
  const known = person.unreachableAt[key] !== undefined;
  return outdated || known
    ? []
    : [{ type: 'SubscriberUnreachable', channel, ...(key !== channel && { sender }), reason, at }];
}

/** Nothing happens if they have been given another address since. */
export function markReachable(state: SubscriberState, mailbox: string, at: number): Decided {
  const person = living(state);
  const bounced = person?.unreachableAt.email !== undefined && addressOf(person, 'email') === mailbox;
  return bounced ? emit({ type: 'SubscriberReachable', channel: 'email', at }) : emit();
}

export function erase(state: SubscriberState, at: number): Decided {
  if (!state) return noSuchSubscriber();
  if (state === 'erased') return emit();
  return emit({ type: 'SubscriberErased', joinKey: state.joinKey, fieldNames: state.fieldNames, at });
}
