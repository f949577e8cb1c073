import type { Actor } from '../../domain/actor.js';
import type { Scope } from '../../domain/audience.js';
import { ok, refuse, type Result } from '../../domain/result.js';
import { limits } from '../../domain/subscriber-limits.js';
import { noSuchSubscriber } from '../../domain/subscriber-rules.js';
import type { Profile } from '../../domain/subscriber.js';
import type { Condition, Filter, Row } from '../../projections/collection.js';
import { findAll, findPage, type Page, type PageRequest } from '../../projections/page.js';
import { audienceFilter, notDeleted } from '../../projections/segment.js';
import { markTerm } from '../../projections/subscriber-terms.js';
import { fieldNames, type SubscriberRow, subscribers, type SubscriberStatus } from '../../projections/subscribers.js';
import { isAdministrator, isSelfOrOperator, operatorOnly } from '../access.js';
import type { App } from '../app.js';
import { mayCount } from '../broadcasts/access.js';
import { listKeyOf } from '../lists/names.js';
import { addressesIn, holderOf } from './addresses.js';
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

export interface Funnel {
  total: number;
  /** The stages that anyone is at, in order; those at none come last. */
  stages: { stage: number | null; count: number }[];
}

/** Someone outside a leader's structure looks the same as nobody. An erased person's row is empty. */
export async function getSubscriber(app: App, actor: Actor, id: string): Promise<Result<SubscriberRow>> {
  await app.readModels.catchUp();
  const row = await app.documents.get(subscribers, id);
  if (!row) return noSuchSubscriber();
  if (isAdministrator(actor) || isSelfOrOperator(actor, id)) return ok(row);
  const led = actor.kind === 'person' && row.leaders.includes(actor.id) && (await isLeader(app, actor.id));
  return led ? ok(row) : noSuchSubscriber();
}

/** In order of joining, without the erased. The deleted show only by their status or in a search. A leader sees only their own structure. */
export async function listSubscribers(
  app: App,
  actor: Actor,
  { leaderId, list, telegramId, email, status, role, q, ...page }: SubscriberListing,
): Promise<Result<Page<SubscriberRow>>> {
  await app.readModels.catchUp();
  let structure = leaderId;
  if (actor.kind === 'person' && !actor.admin) {
    structure ??= actor.id;
    if (structure !== actor.id || !(await isLeader(app, actor.id))) {
      return refuse(
        'forbidden',
        'not-own-structure',
        'Only a leader lists people, and only those of their own structure',
      );
    }
  }
  const where: Condition[] = [{ field: 'erased', eq: false }];
  if (structure !== undefined) where.push({ field: 'leaders', eq: structure });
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

export async function countFunnel(app: App, actor: Actor, scope: Scope): Promise<Result<Funnel>> {
  await app.readModels.catchUp();
  const allowed = await mayCount(app, actor, scope);
  if (!allowed.ok) return allowed;
  const where = audienceFilter(scope, app.clock.now());
  const everyone = await app.documents.count(subscribers, where);
  const stages = await countStages(app, where);
  const staged = stages.reduce((sum, { count }) => sum + count, 0);
  if (everyone > staged) stages.push({ stage: null, count: everyone - staged });
  return ok({ total: Math.max(everyone, staged), stages });
}

/** The store cannot group, so this halves the range of stages, and skips each part that nobody is in. */
async function countStages(app: App, where: Filter): Promise<Funnel['stages']> {
  const countBetween = async (gte: number, lte: number): Promise<number> => {
    await app.clock.sleep(0);
    return app.documents.count(subscribers, [...where, { field: 'funnelStage', gte, lte }]);
  };
  async function split(from: number, to: number, count: number): Promise<Funnel['stages']> {
    if (count <= 0) return [];
    if (from === to) return [{ stage: from, count }];
    // Most funnels have small stages, so the first cuts are low ones.
    const middle = Math.min(Math.floor((from + to) / 2), from * 2 + 15);
    const lower = await countBetween(from, middle);
    return [...(await split(from, middle, lower)), ...(await split(middle + 1, to, count - lower))];
  }
  return split(0, limits.funnelStage, await countBetween(0, limits.funnelStage));
}

export async function listFieldNames(app: App, actor: Actor, page: PageRequest): Promise<Result<Page<Row>>> {
  if (actor.kind !== 'operator') return operatorOnly('list fields');
  await app.readModels.catchUp();
  return ok(await findPage(app.documents, fieldNames, { where: [], orderBy: 'id' }, page));
}

export async function storedFieldNames({ documents }: App): Promise<string[]> {
  const names: string[] = [];
  for await (const rows of findAll(documents, fieldNames, { where: [], orderBy: 'id' }))
    names.push(...rows.map(({ id }) => id));
  return names;
}

const isLeader = async (app: App, id: string): Promise<boolean> =>
  (await app.documents.get(subscribers, id))?.role === 'leader';
