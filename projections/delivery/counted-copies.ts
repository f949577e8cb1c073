import { type BackCountEvent, backCountStream } from '../../domain/delivery/back-count.js';
import { maxCapHours, maxCapMessages, windowMsOf } from '../../domain/delivery/limits.js';
import { subscriberOf, type TargetEvent } from '../../domain/delivery/target.js';
import type { Collection, Documents, Filter } from '../kernel/collection.js';
import { type Change, type Projection, update, upsert } from '../kernel/projection.js';
import { ledgerId } from './ledger.js';

/** The time of each copy's latest attempt, by its id in the ledger. A resend is therefore counted once. */
export type CountedCopies = Record<string, number>;

/** The copies that count against one person's cap on one lane. Nothing writes to it while there is no cap. */
export const countedCopies: Collection<{ id: string; copies: CountedCopies }> = {
  name: 'countedCopies',
  fields: {},
  indexes: [],
};

const rowId = (lane: string, target: string): string => `${lane} ${subscriberOf(target)}`;

export const countedOn = (lane: string): Filter => [{ field: 'id', gt: `${lane} `, lt: `${lane}!` }];

/** Keeps what the widest cap could ask for, and as many again for copies that give their places back. */
function count(lane: string, job: string, target: string, at: number): Change {
  const [id, copy] = [rowId(lane, target), ledgerId(job, target)];
  return upsert(countedCopies, id, (row) => {
    const kept = Object.entries({ ...row?.copies, [copy]: Math.max(at, row?.copies[copy] ?? at) })
      .filter(([, time]) => time > at - windowMsOf({ hours: maxCapHours }))
      .sort(([, a], [, b]) => b - a);
    return { id, copies: Object.fromEntries(kept.slice(0, 2 * maxCapMessages)) };
  });
}

export function countChanges(job: string, event: TargetEvent): Change[] {
  if (event.type === 'AttemptsStarted') {
    const { countedOn: lane, targets, at } = event;
    return lane === undefined ? [] : targets.map((target) => count(lane, job, target, at));
  }
  if (event.type !== 'PlaceGivenBack') return [];
  return [
    update(countedCopies, rowId(event.countedOn, event.target), ({ copies }) => {
      const { [ledgerId(job, event.target)]: given, ...rest } = copies;
      return { copies: rest };
    }),
  ];
}

export const backCountProjection: Projection = {
  version: 'back-counts-1',
  prefix: backCountStream.prefix,
  collections: [countedCopies],
  project(stored, { id: lane }) {
    const event = stored as BackCountEvent;
    return event.type === 'CountedBack' ? [] : event.copies.map((copy) => count(lane, ...copy));
  },
};

/** Reads what counts for these subscribers, and gives a look-up that puts together what one human's ids have had. */
export async function readCountedCopies(
  documents: Documents,
  lane: string,
  subscriberIds: readonly string[],
): Promise<(ids: readonly string[]) => CountedCopies> {
  const rows = await documents.getMany(countedCopies, [...new Set(subscriberIds.map((id) => rowId(lane, id)))]);
  return (ids) => Object.fromEntries(ids.flatMap((id) => Object.entries(rows.get(rowId(lane, id))?.copies ?? {})));
}
