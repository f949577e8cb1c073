import { type Actor, botOf, personIdOf } from '../../domain/access/actor.js';
import { forbidden, may } from '../../domain/access/may.js';
import { emit } from '../../domain/kernel/aggregate.js';
import { isRussian } from '../../domain/kernel/language.js';
import { ok, type Result } from '../../domain/kernel/result.js';
import { defaultSender, sentBy } from '../../domain/kernel/sender.js';
import { invite, issue } from '../../domain/people/invite.js';
import { usableName } from '../../domain/people/profile.js';
import { isStartTag, withStartTag } from '../../domain/people/start-tag.js';
import {
  type Joining,
  markUnreachable,
  mute,
  type Muting,
  noSuchSubscriber,
  save,
  see,
} from '../../domain/people/subscriber-rules.js';
import {
  living,
  type Subscriber,
  subscriber,
  type SubscriberEvent,
  type SubscriberState,
} from '../../domain/people/subscriber.js';
import { subscriberRow } from '../../projections/people/subscriber-projection.js';
import type { SubscriberRow } from '../../projections/people/subscribers.js';
import type { App } from '../runtime/app.js';
import { execute, load } from '../runtime/streams.js';
import { holderOf } from './addresses.js';
import { asTheyAreNow } from './current-actor.js';
import { enrol } from './enrol.js';
import { joining } from './joining.js';
import { changePerson, type LoadedSubscriber, loadPerson } from './person-stream.js';

// Everything here reads streams, so the bot knows who is talking even while the read models lag.

export interface Person extends SubscriberRow {
  marketingAnswered: boolean;
  /** The bot has talked to them before, in its other language. */
  switchedLanguage?: boolean;
}

export interface Arrival {
  /** The bot that they wrote to. */
  bot?: string;
  telegramId: number;
  name: string | null;
  /** Null when they have none. */
  username?: string | null;
  language?: string | null;
  /** What followed /start: a leader's invitation, or a tag. */
  payload?: string;
}

export interface Joined {
  person: Person;
  created: boolean;
  invite: 'joined' | 'has-leader' | 'invalid' | 'none';
}

const personOf = (id: string, state: Subscriber): Person => ({
  ...subscriberRow(id, state),
  marketingAnswered: state.answers.marketing !== undefined,
});

const holder = (app: App, telegramId: number): Promise<LoadedSubscriber | undefined> =>
  holderOf(app, { kind: 'telegram', value: String(telegramId) });

export async function findByTelegram(app: App, telegramId: number): Promise<Person | undefined> {
  const found = await holder(app, telegramId);
  const state = living(found?.state);
  return found && state && personOf(found.id, state);
}

/** /start. It fills in only what is missing, and brings an erased person back under a new id. */
export async function joinByTelegram(app: App, { telegramId, name, payload = '', ...told }: Arrival): Promise<Joined> {
  const [tag, inviteToken] = isStartTag(payload) ? [payload] : [undefined, payload];
  const inviterId = inviteToken ? await inviterOf(app, inviteToken) : undefined;
  const lapsedId = inviterId === undefined ? undefined : await lapsedLeaderOf(app, telegramId);
  const arrival = { ...joining(app, 'telegram'), sender: told.bot ?? defaultSender };
  const enrolled = await enrol(app, {
    addresses: { telegramId },
    ownRequest: true,
    decide(state, id) {
      const known = living(state);
      const free = (known?.leaderId ?? lapsedId) === lapsedId;
      const leaderId = free && inviterId !== id ? inviterId : undefined;
      const profile = { telegramId, leaderId, name: known?.name ?? usableName(name), ...withStartTag(known, tag) };
      const saved = save(state, { profile }, arrival);
      if (!saved.ok) return saved;
      const seen = sighting(saved.value.reduce(subscriber.evolve, state), told, arrival);
      return emit(...saved.value, ...seen, { type: 'BotStarted', ...sentBy(told.bot), tag, at: arrival.at });
    },
  });
  if (!enrolled.ok) throw new Error(`A person could not join: ${enrolled.refusal.message}`);

  const { id, state, outcome } = enrolled.value;
  const joined = { person: personOf(id, state), created: outcome === 'created' };
  if (!inviteToken) return { ...joined, invite: 'none' };
  if (inviterId === undefined || inviterId === id) return { ...joined, invite: 'invalid' };
  return { ...joined, invite: state.leaderId === inviterId ? 'joined' : 'has-leader' };
}

/** The id that they name as their leader, if that is no leader now: erased, demoted, deleted, or never one. */
async function lapsedLeaderOf(app: App, telegramId: number): Promise<string | undefined> {
  const leaderId = living((await holder(app, telegramId))?.state)?.leaderId ?? undefined;
  const leader = leaderId === undefined ? undefined : living((await loadPerson(app, leaderId)).state);
  return leader?.role === 'leader' && !leader.deleted ? undefined : leaderId;
}

type Told = Pick<Arrival, 'bot' | 'language' | 'username'>;

/** What an update tells of its sender. A username that the rules refuse is passed over. */
const sighting = (state: SubscriberState, { language, username }: Told, arrival: Joining): SubscriberEvent[] =>
  [
    save(state, { profile: { username } }, arrival),
    see(state, language ?? undefined, arrival.at, arrival.sender),
  ].flatMap((decision) => (decision.ok ? decision.value : []));

/** Any message or tap. It creates nobody. */
export async function noteActivity(app: App, telegramId: number, told: Told = {}): Promise<Person | undefined> {
  const found = await holder(app, telegramId);
  if (!found) return undefined;
  const arrival = { ...joining(app, null), sender: told.bot ?? defaultSender };
  const seen = await changePerson(
    app,
    found.id,
    (state) => emit(...(living(state)?.telegramId === telegramId ? sighting(state, told, arrival) : [])),
    found,
  );
  const state = seen.ok ? living(seen.value.state) : undefined;
  if (!seen.ok || state?.telegramId !== telegramId) return undefined;
  const { heardAt = 0, language } = living(found.state) ?? {};
  const switchedLanguage = heardAt > 0 && isRussian(language ?? 'ru') !== isRussian(state.language ?? 'ru');
  return { ...personOf(seen.value.id, state), switchedLanguage };
}

export async function noteBlocked(app: App, telegramId: number, blocked: boolean, bot?: string): Promise<void> {
  if (!blocked) {
    await noteActivity(app, telegramId, { bot });
    return;
  }
  const found = await holder(app, telegramId);
  const news = {
    channel: 'telegram',
    sender: bot,
    address: String(telegramId),
    reason: { code: 'blocked-bot' },
    at: app.clock.now(),
  } as const;
  if (found) await changePerson(app, found.id, (state) => markUnreachable(state, news), found);
}

export async function muteBot(app: App, actor: Actor, muting: Muting): Promise<Result<Person>> {
  const bot = botOf(actor) ?? defaultSender;
  const changed = await changePerson(app, personIdOf(actor) ?? '', (state) =>
    mute(state, bot, muting, app.clock.now()),
  );
  if (!changed.ok) return changed;
  const person = living(changed.value.state);
  return person ? ok(personOf(changed.value.id, person)) : noSuchSubscriber();
}

/** The same for as long as they lead. Appointed again, they get another. */
export async function inviteTokenOf(app: App, actor: Actor): Promise<Result<string>> {
  const leaderId = personIdOf(actor) ?? '';
  const token = await currentToken(app, leaderId);
  if (!token || !may(await asTheyAreNow(app, actor), 'lead a structure')) return forbidden('lead a structure');
  await execute(app, invite, token, (state) => issue(state, leaderId));
  return ok(token);
}

async function currentToken(app: App, id: string): Promise<string | undefined> {
  const person = living((await load(app, subscriber, id)).state);
  if (person?.role !== 'leader') return undefined;
  return (await app.installation()).sign('invite', `${person.appointments}\n${id}`);
}

async function inviterOf(app: App, token: string): Promise<string | undefined> {
  if (!/^[\w-]{1,64}$/.test(token)) return undefined;
  const { state: leaderId } = await load(app, invite, token);
  return leaderId !== undefined && (await currentToken(app, leaderId)) === token ? leaderId : undefined;
}
