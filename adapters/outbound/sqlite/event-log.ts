import { setImmediate as nextTurn } from 'node:timers/promises';
import { BroadcastChannel } from 'node:worker_threads';
import type { EventLog, Position, RecordedEvent } from '../../../application/ports/event-log.js';
import type { EventAddress } from '../../../domain/kernel/reactor.js';
import type { Connection } from './connection.js';
import { type Database, openDatabase } from './database.js';
import { packEvent } from './event-packing.js';
import {
  append,
  type Append,
  cut,
  discard,
  eventLogSchema,
  packEnvelope,
  readBatch,
  readHead,
  readLast,
  readStream,
} from './event-table.js';
import { watchHead } from './head-watch.js';
import { sharedBatches } from './shared-batches.js';
import { sharedCommits } from './shared-commits.js';

export const openSqliteEventLog = (file: string): EventLog =>
  sqliteEventLog(openDatabase(file, eventLogSchema), new BroadcastChannel(file));

/** `threads` carries the news of each commit to this process's other threads, sooner than they would look. */
export function sqliteEventLog(database: Database, threads?: BroadcastChannel): EventLog {
  const head = (): Promise<Position> => database.select(readHead);
  const watch = watchHead(database.file, head);
  const shared = sharedBatches();
  let commits = 0;
  let closed = false;

  function noteCommit(): void {
    commits++;
    watch.wake();
  }

  if (threads) threads.onmessage = noteCommit;
  threads?.unref();

  const appends = sharedCommits(async (requests: Append[]) => {
    const results = await database.write((connection) => requests.map((request) => append(connection, request)));
    noteCommit();
    if (!closed) threads?.postMessage(null);
    return results;
  });

  const discards = sharedCommits(async (addresses: EventAddress[]) => {
    await database.write((connection) => discard(connection, addresses));
    shared.forget();
    return addresses.map(() => undefined);
  });

  const subscribe: EventLog['subscribe'] = async function* (after, signal, prefixes) {
    // A new reader, such as `verify`, must see what the file holds now.
    shared.forget();
    let position = after;
    const next = (connection: Connection): RecordedEvent[] =>
      prefixes
        ? readBatch(connection, position, prefixes)
        : shared.after(position, () => readBatch(connection, position));
    const goesOn = (): boolean => !signal.aborted && !closed;
    while (goesOn()) {
      const commitsBefore = commits;
      const batch = await database.select(next);
      const last = batch.at(-1);
      if (last) {
        position = last.position;
        yield batch;
        await nextTurn(); // Reads are synchronous: a long catch-up would otherwise starve timers and sockets.
      } else if (commits === commitsBefore && goesOn()) await watch.doze(position, signal);
    }
  };

  return {
    async append(stream, expectedRevision, events) {
      // Encoded here, so that an event that is not JSON fails its own append and not the group.
      const encoded = events.map(({ id, event, envelope }) => ({
        id,
        data: packEvent(event),
        envelope: packEnvelope(envelope),
      }));
      return appends.add({ stream, expectedRevision, events: encoded });
    },
    read: (stream, from, limit) => database.select((connection) => readStream(connection, stream, from, limit)),
    last: (stream) => database.select((connection) => readLast(connection, stream)),
    subscribe,
    head,
    truncate: (stream, beforeRevision) =>
      database.write((connection) => {
        cut(connection, stream, beforeRevision);
        shared.forget();
      }),
    discard: (upTo) => discards.add(upTo),
    async close() {
      closed = true;
      watch.wake();
      await Promise.all([appends.settled(), discards.settled()]);
      threads?.close();
      await database.close();
    },
  };
}
