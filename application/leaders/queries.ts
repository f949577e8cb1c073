import type { Actor } from '../../domain/access/actor.js';
import { forbidden, may } from '../../domain/access/may.js';
import { endedStatuses } from '../../domain/broadcasts/broadcast.js';
import { ok, type Result } from '../../domain/kernel/result.js';
import { broadcasts } from '../../projections/broadcasts/broadcasts.js';
import { tallies } from '../../projections/delivery/tallies.js';
import type { Filter } from '../../projections/kernel/collection.js';
import { findAll, findPage, type Page, type PageRequest } from '../../projections/kernel/page.js';
import { markTerm, nameConditions } from '../../projections/people/subscriber-terms.js';
import { notDeleted, type SubscriberRow, subscribers } from '../../projections/people/subscribers.js';
import type { App } from '../runtime/app.js';

export interface LeaderView {
  id: string;
  name: string | null;
  suspended: boolean;
  teamSize: number;
  /** Those that have begun. */
  broadcasts: number;
  /** Those that have not ended and may still go, or wait for an administrator. */
  waiting: number;
  /** People who unsubscribed through one of their broadcasts. */
  unsubscribed: number;
  lastBroadcastAt: number | null;
}

export const everyLeader: Filter = [{ field: 'terms', eq: markTerm('leader') }, notDeleted];

export const teamSizeOf = (app: App, leaderId: string): Promise<number> =>
  app.documents.count(subscribers, [{ field: 'leaders', eq: leaderId }, notDeleted]);

export async function leaderView(app: App, { id, name, suspended = false }: SubscriberRow): Promise<LeaderView> {
  const teamSize = await teamSizeOf(app, id);
  const view: LeaderView = {
    id,
    name,
    suspended,
    teamSize,
    broadcasts: 0,
    waiting: 0,
    unsubscribed: 0,
    lastBroadcastAt: null,
  };
  const theirs = { where: [{ field: 'authorId', eq: id }], orderBy: 'createdKey' } as const;
  for await (const rows of findAll(app.documents, broadcasts, theirs)) {
    const counted = await app.documents.getMany(
      tallies,
      rows.map((row) => row.id),
    );
    for (const { tally } of counted.values()) view.unsubscribed += tally.unsubscribed ?? 0;
    for (const { startedAt, shownStatus } of rows) {
      if (!endedStatuses.includes(shownStatus)) view.waiting++;
      if (startedAt === null) continue;
      view.broadcasts++;
      view.lastBroadcastAt = Math.max(view.lastBroadcastAt ?? 0, startedAt);
    }
  }
  return view;
}

/** In order of joining. Each word of `q` begins a word of the name: a viewer may not search by address. */
export async function listLeaders(
  app: App,
  actor: Actor,
  { q = '', ...page }: PageRequest & { q?: string },
): Promise<Result<Page<LeaderView>>> {
  if (!may(actor, 'list leaders')) return forbidden('list leaders');
  await app.readModels.catchUp();
  const where = [...everyLeader, ...nameConditions(q)];
  const found = await findPage(app.documents, subscribers, { where, orderBy: 'joinKey' }, page);
  const items: LeaderView[] = [];
  for (const leader of found.items) {
    items.push(await leaderView(app, leader));
    // SQLite answers without I/O, so only this pause lets the sender run.
    await app.clock.sleep(0);
  }
  return ok({ ...found, items });
}
