import { allIdsOf } from '../../domain/people/subscriber.js';
import { broadcasts } from '../../projections/broadcasts/broadcasts.js';
import { jobs } from '../../projections/delivery/jobs.js';
import { ledger, ledgerId, type LedgerRow } from '../../projections/delivery/ledger.js';
import type { SubscriberRow } from '../../projections/people/subscribers.js';
import type { App } from '../runtime/app.js';

const walkStep = 250;

/**
 * These people's rows in the ledgers of broadcasts, newest broadcast first. The ledger has no index by person, which
 * every delivery would pay for, so this looks into each broadcast, or into the newest `maxBroadcasts`.
 */
export async function* broadcastCopiesOf(
  app: App,
  ids: readonly string[],
  maxBroadcasts = Infinity,
): AsyncGenerator<LedgerRow> {
  const newestFirst = { where: [], orderBy: 'createdKey', descending: true, limit: walkStep };
  let after: string | number | undefined;
  for (let walked = 0; walked < maxBroadcasts; walked += walkStep) {
    const step = await app.documents.findKeys(broadcasts, { ...newestFirst, after });
    const wanted = step.flatMap((broadcast) => ids.map((id) => ledgerId(broadcast.id, id)));
    const rows = await app.documents.getMany(ledger, wanted);
    yield* wanted.flatMap((id) => rows.get(id) ?? []);
    if (step.length < walkStep) return;
    after = step.at(-1)?.order;
    await app.clock.sleep(0);
  }
}

type Reader = Pick<SubscriberRow, 'id' | 'absorbed'>;

const maxSearchedById = 5000;
/** Every reply pays for this search, and it cannot stop early: an older broadcast may have been sent later. */
const maxSearchedByTime = 1000;

const isOnLane = async (app: App, { job }: LedgerRow, lane: string): Promise<boolean> =>
  (await app.documents.get(jobs, job))?.lane === lane;

/** The person's copy that is this Telegram message. Each bot numbers its own messages, so the lane matters. */
export async function copyWithMessage(
  app: App,
  person: Reader,
  lane: string,
  messageId: number,
): Promise<LedgerRow | undefined> {
  for await (const row of broadcastCopiesOf(app, allIdsOf(person), maxSearchedById)) {
    if (row.target.messageIds?.includes(messageId) && (await isOnLane(app, row, lane))) return row;
  }
  return undefined;
}

/** The last copy that this lane has sent the person after `since`. */
export async function latestCopy(
  app: App,
  person: Reader,
  lane: string,
  since: number,
): Promise<LedgerRow | undefined> {
  let latest: LedgerRow | undefined;
  for await (const row of broadcastCopiesOf(app, allIdsOf(person), maxSearchedByTime)) {
    if ((row.target.sentAt ?? 0) > (latest?.target.sentAt ?? since) && (await isOnLane(app, row, lane))) latest = row;
  }
  return latest;
}
