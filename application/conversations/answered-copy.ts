import { dayMs } from '../../domain/kernel/wall-clock.js';
import type { LedgerRow } from '../../projections/delivery/ledger.js';
import type { SubscriberRow } from '../../projections/people/subscribers.js';
import { laneOf } from '../../domain/kernel/sender.js';
import { copyWithMessage, latestCopy } from '../broadcasts/copies.js';
import { StoreUnavailable } from '../ports/store-unavailable.js';
import type { App } from '../runtime/app.js';

const answeredWithinMs = 3 * dayMs;
const patienceMs = 2000;

/**
 * The copy of a broadcast that they used Telegram's Reply on, or without Reply the last one that this bot has lately
 * sent them. While the read models are away it gives none, since keeping the reply matters more.
 */
export async function answeredCopy(
  app: App,
  person: SubscriberRow,
  sender: string,
  repliesTo: number | undefined,
): Promise<LedgerRow | undefined> {
  const lane = laneOf('telegram', sender);
  try {
    await app.readModels.catchUp(patienceMs);
    return await (repliesTo === undefined
      ? latestCopy(app, person, lane, app.clock.now() - answeredWithinMs)
      : copyWithMessage(app, person, lane, repliesTo));
  } catch (error) {
    if (!(error instanceof StoreUnavailable)) throw error;
    app.logger.warn({ error }, 'a reply is kept without the broadcast that it answers');
    return undefined;
  }
}
