import { namesList } from '../../domain/audiences/audience.js';
import { endedStatuses } from '../../domain/broadcasts/broadcast.js';
import { refuse, type Refused } from '../../domain/kernel/result.js';
import { broadcasts } from '../../projections/broadcasts/broadcasts.js';
import { findAll } from '../../projections/kernel/page.js';
import { listKeyOf } from '../people/list-names.js';
import type { App } from '../runtime/app.js';

/**
 * Emptying a list would skip its members in a broadcast that is still to go, or reach those whom it was to spare. A draft
 * does not count, since sending one that names an unknown list is refused.
 */
export async function ifListInUse(app: App, name: string): Promise<Refused | undefined> {
  const key = await listKeyOf(app, name);
  await app.readModels.catchUp();
  const where = [{ field: 'shownStatus', notIn: ['draft', ...endedStatuses] }];
  for await (const rows of findAll(app.documents, broadcasts, { where, orderBy: 'createdKey' })) {
    // A finished one shows as awaiting approval while a correction of it does, which needs no list.
    const user = rows.find(({ audience, finishedAt }) => finishedAt === null && namesList(audience, key));
    if (!user) continue;
    const message = `The broadcast ${user.id} names this list and has not ended; wait for it, or cancel it`;
    return refuse('conflict', 'list-in-use', message, { details: { broadcastId: user.id } });
  }
  return undefined;
}
