import { streamOf } from '../../domain/kernel/aggregate.js';
import { extended } from '../../domain/kernel/extended.js';
import { address } from '../../domain/people/address.js';
import { subscriber } from '../../domain/people/subscriber.js';
import { subscribers } from '../../projections/people/subscribers.js';
import { noStream } from '../ports/event-log.js';
import type { App } from '../runtime/app.js';
import { load } from '../runtime/streams.js';
import { addressesIn, type AddressStream, addressStreams } from './addresses.js';
import { attempt, type Enrolled, type Enrolment } from './enrol.js';

// Most rows of a large file are people whom the log has never seen, and reading it only to find nothing costs more than
// writing them. So the first address is claimed unread, as a new stream. If it is not one, nothing has been written.

/** For each enrolment of a batch, the person whom it made, or undefined if it must be enrolled the ordinary way. */
export type EnrolNewcomers = (enrolments: readonly Enrolment[]) => Promise<(Enrolled | undefined)[]>;

/** An embedded log takes a whole batch in one commit. With a server, more at once only make garbage collection dearer. */
const atOnceWithServer = 128;

/** For one batch after another. The read models must hold all of them but the last two. */
export function newcomerEnroller(app: App): EnrolNewcomers {
  let lastIds: Set<string>[] = [];
  return async (enrolments) => {
    // Ids are looked up, since a claim for someone who exists, or was erased, would stay behind when their append failed.
    const ids = enrolments.flatMap(({ id }) => id ?? []);
    const [stored, unprojected] = [await app.documents.getMany(subscribers, ids), lastIds];
    lastIds = [new Set(ids), ...lastIds.slice(0, 1)];

    const named = new Set<string>();
    const candidates: ({ enrolment: Enrolment; addresses: AddressStream[] } | undefined)[] = [];
    for (const enrolment of enrolments) {
      const { id, newId } = enrolment;
      const addresses = await addressStreams(app, addressesIn(enrolment.addresses));
      const streams = addresses.map(({ streamId }) => streamOf(address, streamId));
      if (id !== undefined) streams.push(streamOf(subscriber, id));
      const mayExist =
        id === undefined ? newId !== undefined : stored.has(id) || unprojected.some((batch) => batch.has(id));
      // One that shares a stream with an earlier enrolment must come after it.
      candidates.push(mayExist || streams.some((stream) => named.has(stream)) ? undefined : { enrolment, addresses });
      for (const stream of streams) named.add(stream);
    }

    const made: (Enrolled | undefined)[] = [];
    const queue = candidates.entries();
    async function work(): Promise<void> {
      try {
        for (const [place, each] of queue)
          made[place] = each && (await enrolIfNew(app, each.enrolment, each.addresses));
      } catch (error) {
        // Nobody more is begun once the import has failed.
        candidates.length = 0;
        throw error;
      }
    }
    await Promise.all(Array.from({ length: app.log.server ? atOnceWithServer : candidates.length }, work));
    return made;
  };
}

async function enrolIfNew(
  app: App,
  enrolment: Enrolment,
  addresses: readonly AddressStream[],
): Promise<Enrolled | undefined> {
  // The others are read, because by the time that one of their claims failed, the first would have been made.
  for (const { streamId } of addresses.slice(1)) {
    if ((await load(app, address, streamId)).revision !== noStream) return undefined;
  }
  const stream = { state: address.initial, revision: noStream };
  const result = await attempt(app, enrolment, {
    target: { id: enrolment.id ?? app.random.uuid(), state: undefined, revision: noStream },
    addresses: addresses.map((each) => extended(each, { stream, standing: 'free' })),
  });
  // What is refused for a newcomer may be right for someone who exists.
  return result !== 'conflict' && result.ok ? result.value : undefined;
}
