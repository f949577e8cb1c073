import { emit } from '../../domain/kernel/aggregate.js';
import type { ChannelName } from '../../domain/kernel/channel.js';
import { ok, refuse, type Refused, type Result } from '../../domain/kernel/result.js';
import { checkProfile } from '../../domain/people/profile.js';
import { obstacleTo } from '../../domain/people/reachability.js';
import { save } from '../../domain/people/subscriber-rules.js';
import { addressOf, living } from '../../domain/people/subscriber.js';
import { holderOf } from '../people/addresses.js';
import { enrol } from '../people/enrol.js';
import { joining } from '../people/joining.js';
import { loadPerson } from '../people/person-stream.js';
import type { App } from '../runtime/app.js';

export type Recipient = { subscriberId: string } | { to: { email: string } | { telegramId: number } };

/** Where people come from who are known only by a single message to their address. */
const newcomersSource = 'transactional';

/** The id of the subscriber who is meant. It asks the log, and so waits for no projector. */
export function addresseeOf(
  app: App,
  wanted: Recipient,
  channel: ChannelName,
  sender?: string,
): Promise<Result<string>> {
  if ('subscriberId' in wanted) return byId(app, wanted.subscriberId, channel, sender);
  return 'email' in wanted.to ? byEmail(app, wanted.to.email) : byTelegramId(app, wanted.to.telegramId, sender);
}

const otherBot = (): Refused =>
  refuse('invalid', 'bot-not-started', 'This subscriber has not started this bot; name one that they have', {
    field: 'sender',
  });

async function byId(app: App, id: string, channel: ChannelName, sender?: string): Promise<Result<string>> {
  const { id: personId, state } = await loadPerson(app, id);
  const person = living(state);
  const field = 'subscriberId';
  if (!person) return refuse('invalid', 'subscriber-not-found', 'There is no such subscriber', { field });
  if (addressOf(person, channel) === null) {
    return refuse('invalid', 'no-address', `This subscriber has no ${channel} address`, { field });
  }
  return obstacleTo(person, channel, sender) === 'bot-not-started' ? otherBot() : ok(personId);
}

async function byTelegramId(app: App, telegramId: number, sender?: string): Promise<Result<string>> {
  const holder = await holderOf(app, { kind: 'telegram', value: String(telegramId) });
  const person = living(holder?.state);
  if (holder && person)
    return obstacleTo(person, 'telegram', sender) === 'bot-not-started' ? otherBot() : ok(holder.id);
  const message = 'Nobody with this Telegram id has started the bot, and a bot cannot write first';
  return refuse('invalid', 'bot-not-started', message, { field: 'to.telegramId' });
}

/**
 * A stranger becomes a subscriber without consent to marketing, so that bounces, suppression and erasure work for them
 * as for anyone. Of someone who exists, nothing changes.
 */
async function byEmail(app: App, email: string): Promise<Result<string>> {
  const profile = { email };
  const enrolled =
    checkProfile(profile) ??
    (await enrol(app, {
      addresses: profile,
      decide: (state) => (state ? emit() : save(state, { profile }, joining(app, newcomersSource))),
    }));
  return enrolled.ok ? ok(enrolled.value.id) : { ok: false, refusal: { ...enrolled.refusal, field: 'to.email' } };
}
