import type { Actor } from '../../domain/access/actor.js';
import { forbidden, may } from '../../domain/access/may.js';
import { ok, type Result } from '../../domain/kernel/result.js';
import type { SubscriberRow } from '../../projections/people/subscribers.js';
import type { App } from '../runtime/app.js';
import { getPeople } from './same-person.js';

/** In the order asked for, each once. An id that is nobody's is left out. */
export async function lookUpSubscribers(app: App, actor: Actor, ids: string[]): Promise<Result<SubscriberRow[]>> {
  if (!may(actor, 'look subscribers up')) return forbidden('look subscribers up');
  await app.readModels.catchUp();
  const distinct = [...new Set(ids)];
  const rows = await getPeople(app, distinct);
  const found = distinct.flatMap((id) => rows.get(id) ?? []);
  return ok(may(actor, 'see a subscriber') ? found : found.map(nameOnly));
}

/** Enough to say whose structure a broadcast went to. A custom field may hold an address too. */
const nameOnly = (row: SubscriberRow): SubscriberRow => ({
  ...row,
  telegramId: null,
  email: null,
  username: null,
  fields: {},
});
