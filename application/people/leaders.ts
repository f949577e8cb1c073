import type { Actor } from '../../domain/access/actor.js';
import { forbidden, may } from '../../domain/access/may.js';
import { ok, type Result } from '../../domain/kernel/result.js';
import type { SubscriberRow } from '../../projections/people/subscribers.js';
import type { App } from '../runtime/app.js';
import { appointLeader } from './commands.js';
import { asTheyAreNow } from './current-actor.js';
import { findByTelegram } from './telegram-people.js';

/** Lets a door refuse a non-leader early. Each use case checks again. */
export async function requireLeader(app: App, actor: Actor): Promise<Result<null>> {
  return may(await asTheyAreNow(app, actor), 'lead a structure') ? ok(null) : forbidden('lead a structure');
}

/** `typed` is a Telegram id, or else a subscriber's id. */
export async function appointTyped(app: App, actor: Actor, typed: string): Promise<Result<SubscriberRow>> {
  const person = /^[1-9]\d{0,15}$/.test(typed) ? await findByTelegram(app, Number(typed)) : undefined;
  return appointLeader(app, actor, person?.id ?? typed);
}
