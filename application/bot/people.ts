import type { Actor } from '../../domain/actor.js';
import { ok, refuse, type Result } from '../../domain/result.js';
import { living, subscriber } from '../../domain/subscriber.js';
import type { SubscriberRow } from '../../projections/subscribers.js';
import type { App } from '../app.js';
import { load } from '../streams.js';
import { appointLeader } from '../subscribers/commands.js';
import { findByTelegram } from '../subscribers/telegram-people.js';

/** Turns others away at the door; each use case behind it checks again. */
export async function requireLeader(app: App, actor: Actor): Promise<Result<null>> {
  const person =
    actor.kind === 'person' && actor.id ? living((await load(app, subscriber, actor.id)).state) : undefined;
  return person?.role === 'leader' ? ok(null) : refuse('forbidden', 'not-a-leader', 'Only a leader can do this');
}

/** `typed` is a Telegram id, or else a subscriber's id. */
export async function appointTyped(app: App, actor: Actor, typed: string): Promise<Result<SubscriberRow>> {
  const person = /^[1-9]\d{0,15}$/.test(typed) ? await findByTelegram(app, Number(typed)) : undefined;
  return appointLeader(app, actor, person?.id ?? typed);
}
