import { type Actor, botOf, personIdOf } from '../../domain/access/actor.js';
import { may } from '../../domain/access/may.js';
import { noSuchBroadcast } from '../../domain/broadcasts/broadcast-rules.js';
import type { BroadcastStatus } from '../../domain/broadcasts/broadcast.js';
import { ok, type Result } from '../../domain/kernel/result.js';
import { laneOf } from '../../domain/kernel/sender.js';
import { broadcasts } from '../../projections/broadcasts/broadcasts.js';
import type { Condition } from '../../projections/kernel/collection.js';
import { findPage, type Page, type PageRequest } from '../../projections/kernel/page.js';
import type { App } from '../runtime/app.js';
import { type BroadcastView, wholeView } from './views.js';

export async function getBroadcast(app: App, actor: Actor, id: string): Promise<Result<BroadcastView>> {
  await app.readModels.catchUp();
  const row = await app.documents.get(broadcasts, id);
  if (!row || !may(actor, 'see a broadcast', { ownerId: row.authorId })) return noSuchBroadcast();
  return ok(await wholeView(app, id, row));
}

const settlingMs = 3000;
const settlingPollMs = 50;

/**
 * Like `getBroadcast`, for a reader of the ledger: right after a pause or a cancellation, it gives the ledger a moment to
 * name everyone. With `whileListing`, it waits for as long as names are being added.
 */
export async function getSettledBroadcast(
  app: App,
  actor: Actor,
  id: string,
  { whileListing = false } = {},
): Promise<Result<BroadcastView>> {
  let seen = { unlisted: Infinity, at: app.clock.elapsed() };
  for (;;) {
    const found = await getBroadcast(app, actor, id);
    if (!found.ok || !found.value.settling) return found;
    const { unlisted } = found.value;
    if (whileListing && unlisted < seen.unlisted) seen = { unlisted, at: app.clock.elapsed() };
    if (app.clock.elapsed() - seen.at > settlingMs) return found;
    await app.clock.sleep(settlingPollMs);
  }
}

/** Newest first. A person sees only their own, of the bot that they are talking to. */
export async function listBroadcasts(
  app: App,
  actor: Actor,
  { status, authorId, ...page }: PageRequest & { status?: BroadcastStatus; authorId?: string },
): Promise<Page<BroadcastView>> {
  const author = may(actor, 'see every broadcast') ? authorId : (personIdOf(actor) ?? '');
  const where: Condition[] = [];
  if (author !== undefined) where.push({ field: 'authorId', eq: author });
  const bot = botOf(actor);
  if (bot !== undefined) where.push({ field: 'lane', eq: laneOf('telegram', bot) });
  if (status !== undefined) where.push({ field: 'shownStatus', eq: status });
  await app.readModels.catchUp();
  const found = await findPage(app.documents, broadcasts, { where, orderBy: 'createdKey', descending: true }, page);
  return { ...found, items: await Promise.all(found.items.map((row) => wholeView(app, row.id, row))) };
}
