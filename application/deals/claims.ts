import { claimKey, dealClaim } from '../../domain/deals/claim.js';
import { type MarkRow, marks } from '../../projections/deals/deal-chats.js';
import { noStream } from '../ports/event-log.js';
import type { App } from '../runtime/app.js';
import { execute } from '../runtime/streams.js';

const unclaimed = { state: dealClaim.initial, revision: noStream };

/** False when another deal has the key. A chat's own stream cannot tell that. `indexed` may be out of date. */
export async function claimForDeal(app: App, key: string, dealId: string, indexed?: MarkRow): Promise<boolean> {
  async function claim(mark: MarkRow | undefined): Promise<boolean> {
    if (mark?.dealIds.length) return mark.dealIds.includes(dealId);
    const wanted = { dealId, turn: mark?.timesFreed ?? 0 };
    // Nearly every key is new, so it is written without being read first.
    const claimed = await execute(app, dealClaim, key, (state) => claimKey(state, wanted), unclaimed);
    return claimed.ok && claimed.value.state?.dealId === dealId;
  }
  if (await claim(indexed)) return true;
  // The other deal may have dead-lettered it a moment ago.
  await app.readModels.catchUpOn('deals');
  return claim(await app.documents.get(marks, key));
}
