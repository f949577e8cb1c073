import type { Actor } from '../../domain/access/actor.js';
import { forbidden, may } from '../../domain/access/may.js';
import { chat, type Closure } from '../../domain/deals/deal-chat.js';
import { closeCards, type DocumentCards, documentCards } from '../../domain/deals/document.js';
import { streamOf } from '../../domain/kernel/aggregate.js';
import { ok, type Result } from '../../domain/kernel/result.js';
import { requests, withinDeal } from '../../projections/deals/deal-chats.js';
import { findEvery } from '../../projections/kernel/find-every.js';
import { noStream } from '../ports/event-log.js';
import type { App } from '../runtime/app.js';
import { execute, load, type Loaded } from '../runtime/streams.js';
import type { Desk } from './desk.js';
import { logIds } from './report.js';

/** Gives how many cards it closed: 0 when they all were already. */
export async function closeDocument(
  { app, inTurn }: Desk,
  actor: Actor,
  { dealId, documentId, status }: { dealId: string; documentId: string; status: Closure },
): Promise<Result<{ closed: number }>> {
  if (!may(actor, "close a document's cards")) return forbidden("close a document's cards");
  const aggregate = documentCards(documentId);
  const indexed = await indexedCards(app, dealId, documentId);
  return inTurn(dealId, async () => {
    let loaded = await load(app, aggregate, dealId, indexed);
    let closed = 0;
    do {
      const step = await execute(app, aggregate, dealId, (cards) => closeCards(cards, status, app.clock.now()), loaded);
      if (!step.ok) return step;
      for (const event of step.value.events) closed += 'messageIds' in event ? event.messageIds.length : 0;
      loaded = step.value;
    } while (loaded.state.open.length > 0);
    app.logger.info({ ...logIds({ dealId, documentId }), status, closed }, 'cards-closed');
    return ok({ closed });
  });
}

async function indexedCards(app: App, dealId: string, documentId: string): Promise<Loaded<DocumentCards>> {
  const revision = (await app.log.last(streamOf(chat, dealId)))?.revision ?? noStream;
  await app.readModels.catchUpOn('deals');
  const where = [{ field: 'documentKey', eq: withinDeal(dealId, documentId) }];
  const rows = await findEvery(app.documents, requests, { where, orderBy: 'id' });
  const open = rows.filter(({ status }) => status === 'Pending').map(({ messageId }) => messageId);
  return { state: { documentId, requested: rows.some(({ status }) => status !== 'DeadLettered'), open }, revision };
}
