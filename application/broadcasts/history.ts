import { type Actor, botOf, personIdOf } from '../../domain/access/actor.js';
import { endedStatuses } from '../../domain/broadcasts/broadcast.js';
import { laneOf } from '../../domain/kernel/sender.js';
import { type BroadcastRow, broadcasts } from '../../projections/broadcasts/broadcasts.js';
import type { Condition } from '../../projections/kernel/collection.js';
import type { App } from '../runtime/app.js';
import { type BroadcastView, wholeView } from './views.js';

const historyPageLength = 20;
/** A page is found by reading all those before it. */
export const maxHistoryPages = 50;

/**
 * A page of someone's own broadcasts in the bot that they are talking to. Pages count from 0. Those that have not ended
 * take their places first, however old they are, since their author may still need to stop them. Within a page the
 * newest come first.
 */
export async function readHistory(
  app: App,
  actor: Actor,
  page: number,
): Promise<{ items: BroadcastView[]; more: boolean }> {
  await app.readModels.catchUp();
  const end = (page + 1) * historyPageLength;
  const newest = (status: Condition): Promise<BroadcastRow[]> =>
    app.documents.find(broadcasts, {
      where: [
        { field: 'authorId', eq: personIdOf(actor) ?? '' },
        { field: 'lane', eq: laneOf('telegram', botOf(actor)) },
        status,
      ],
      orderBy: 'createdKey',
      descending: true,
      limit: end + 1,
    });
  const rows = [
    ...(await newest({ field: 'status', notIn: endedStatuses })),
    ...(await newest({ field: 'status', in: endedStatuses })),
  ];
  const shown = rows.slice(end - historyPageLength, end).sort((a, b) => (a.createdKey < b.createdKey ? 1 : -1));
  const items = await Promise.all(shown.map((row) => wholeView(app, row.id, row)));
  return { items, more: rows.length > end && page + 1 < maxHistoryPages };
}
