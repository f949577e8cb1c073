import { type Actor, personIdOf } from '../../domain/access/actor.js';
import { forbidden, may } from '../../domain/access/may.js';
import { ok, type Result } from '../../domain/kernel/result.js';
import type { Profile } from '../../domain/people/profile.js';
import { noSuchSubscriber } from '../../domain/people/subscriber-rules.js';
import type { Condition } from '../../projections/kernel/collection.js';
import { findEvery } from '../../projections/kernel/find-every.js';
import { findPage, type Page, type PageRequest } from '../../projections/kernel/page.js';
import { markTerm } from '../../projections/people/subscriber-terms.js';
import {
  fieldNames,
  notDeleted,
  type SubscriberRow,
  subscribers,
  type SubscriberStatus,
} from '../../projections/people/subscribers.js';
import type { App } from '../runtime/app.js';
import { addressesIn, holderOf } from './addresses.js';
import { asTheyAreNow } from './current-actor.js';
import { listKeyOf } from './list-names.js';
import { getPerson } from './same-person.js';
import { search } from './search.js';

export interface SubscriberListing extends PageRequest {
  leaderId?: string;
  list?: string;
  telegramId?: number;
  email?: string;
  status?: Exclude<SubscriberStatus, 'erased'>;
  role?: Profile['role'];
  /** An id, an address, or the start of any words of a name. */
  q?: string;
}

/** Someone outside a leader's structure looks the same as nobody. An erased person's row is empty. */
export async function getSubscriber(app: App, actor: Actor, id: string): Promise<Result<SubscriberRow>> {
  await app.readModels.catchUp();
  const row = await getPerson(app, id);
  if (!row) return noSuchSubscriber();
  const visible = may(await asTheyAreNow(app, actor), 'see a subscriber', { ownerId: row.id, leaderIds: row.leaders });
  return visible ? ok(row) : noSuchSubscriber();
}

/** In order of joining, without the erased. The deleted show only by their status or in a search. A leader sees only their own structure. */
export async function listSubscribers(
  app: App,
  actor: Actor,
  { leaderId, list, telegramId, email, status, role, q, ...page }: SubscriberListing,
): Promise<Result<Page<SubscriberRow>>> {
  await app.readModels.catchUp();
  const structure = leaderId ?? (may(actor, 'list subscribers') ? null : personIdOf(actor));
  const leaderIds = structure === null ? [] : [structure];
  if (!may(await asTheyAreNow(app, actor), 'list subscribers', { leaderIds })) return forbidden('list subscribers');
  const where: Condition[] = [{ field: 'erased', eq: false }];
  if (structure !== null) where.push({ field: 'leaders', eq: structure });
  if (list !== undefined) where.push({ field: 'lists', eq: await listKeyOf(app, list) });
  if (status)
    where.push(status === 'active' ? { field: 'status', eq: status } : { field: 'terms', eq: markTerm(status) });
  else if ((q ?? telegramId ?? email) === undefined) where.push(notDeleted);
  if (role)
    where.push(
      role === 'leader' ? { field: 'terms', eq: markTerm(role) } : { field: 'terms', notIn: [markTerm('leader')] },
    );
  for (const address of addressesIn({ telegramId, email })) {
    const holder = await holderOf(app, address);
    if (!holder) return ok({ items: [], nextCursor: null });
    where.push({ field: 'id', eq: holder.id });
  }
  if (q !== undefined) return ok(await search(app, q, where, page));
  return ok(await findPage(app.documents, subscribers, { where, orderBy: 'joinKey' }, page));
}

export async function storedFieldNames({ documents }: App): Promise<string[]> {
  return (await findEvery(documents, fieldNames, { where: [], orderBy: 'id' })).map(({ id }) => id);
}
