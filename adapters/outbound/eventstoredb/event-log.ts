import { WrongExpectedVersionError } from '@eventstore/db-client';
import { randomUUID } from 'node:crypto';
import { type Appended, type EventLog, type NewEvent, noStream } from '../../../application/ports/event-log.js';
import type { Logger } from '../../../application/ports/observability.js';
import type { EventAddress } from '../../../domain/kernel/reactor.js';
import { connect, type Connection } from './connection.js';
import { unavailable } from './errors.js';
import { headReader, readLast, readStream } from './reads.js';
import {
  fieldsOf,
  forClient,
  fromRecord,
  positionOf,
  type Proposed,
  type StoredRecord,
  toPosition,
  toProposed,
} from './records.js';
import { sharingTail } from './shared-tail.js';
import { subscribe } from './subscription.js';
import { parseUrl } from './url.js';
import type { Landed } from './wire.js';

const maxMetadataRaces = 10;

/** Connects on first use and again after any fault, so the server need not be up yet. Throws for a malformed URL. */
export function openEventStoreDb(url: string, logger: Logger, { timeoutMs = 4000 } = {}): EventLog {
  const address = parseUrl(url);
  if (address.credentials && address.options.tls === 'false') {
    logger.warn({}, 'The credentials in EVENTSTORE_URL are not sent, because it has tls=false');
  }
  const connection = connect(address, logger, timeoutMs);
  const head = headReader(connection);

  return {
    server: 'EventStoreDB',
    append: (stream, expectedRevision, events) => append(connection, stream, expectedRevision, events),
    async read(stream, from, limit) {
      if (limit < 1) return [];
      const range = { fromRevision: BigInt(Math.max(from, 0)), maxCount: Math.min(limit, Number.MAX_SAFE_INTEGER) };
      return (await unlessDiscarded(connection, await readStream(connection, stream, range))).map(fromRecord);
    },
    async last(stream) {
      const record = await readLast(connection, stream);
      return (await unlessDiscarded(connection, record ? [record] : [])).map(fromRecord)[0];
    },
    subscribe: sharingTail((after, signal) => subscribe({ connection, head, logger }, after, signal)),
    head,
    truncate: (stream, beforeRevision) => truncate(connection, stream, beforeRevision),
    discard: (upTo) => discard(connection, upTo),
    close: connection.close,
  };
}

async function append(
  connection: Connection,
  stream: string,
  expectedRevision: number,
  events: readonly NewEvent[],
): Promise<Appended> {
  if (events.length === 0) throw new RangeError('An append needs at least one event');
  const result = await write(connection, stream, expectedRevision, events.map(toProposed));
  if (!result) return { conflict: true };
  const revision = Number(result.revision);
  // The server gives the last event's own offset as both commit and prepare, for a repeat too, just as $all does.
  if (result.position) return { conflict: false, revision, position: toPosition(result.position) };

  // It gives none for a repeat whose events have since been cut. Whoever waits for the stream's newest sees it all.
  const newest = await readLast(connection, stream);
  if (!newest) throw new Error(`Stream ${stream} was deleted from EventStoreDB after this append`);
  return { conflict: false, revision, position: positionOf(newest) };
}

/** Undefined on a conflict. A repeat settles an attempt in doubt, as the server knows the ids if it landed. */
function write(
  connection: Connection,
  stream: string,
  expected: number,
  records: Proposed[],
): Promise<Landed | undefined> {
  const expectedRevision = expected === noStream ? 'no_stream' : BigInt(expected);
  const timeToRepeatOnceMs = 2 * connection.timeoutMs;
  return connection.call(async ({ client, options, append: appendShared }) => {
    const answer = await appendShared(stream, expected, records);
    if (answer !== 'unsettled') return answer === 'conflict' ? undefined : answer;
    try {
      const result = await client.appendToStream(stream, records.map(forClient), { ...options, expectedRevision });
      return { revision: result.nextExpectedRevision, position: result.position };
    } catch (error) {
      if (error instanceof WrongExpectedVersionError) return undefined;
      throw error;
    }
  }, timeToRepeatOnceMs);
}

const systemEvent = (type: string, data: object): Proposed => ({ id: randomUUID(), type, data: JSON.stringify(data) });

/** Goes to the metadata stream itself: `getStreamMetadata` reports a log offset as its revision. */
async function truncate(connection: Connection, stream: string, beforeRevision: number): Promise<void> {
  const newest = await readLast(connection, stream);
  if (!newest || newest.revision < beforeRevision) {
    throw new RangeError(`Cannot cut ${stream} before revision ${beforeRevision}, which does not exist`);
  }
  const metastream = `$$${stream}`;
  for (let races = 0; races < maxMetadataRaces; races++) {
    const latest = await readLast(connection, metastream);
    const metadata = latest ? fieldsOf(latest) : {};
    // Lowering the mark would bring cut events back.
    if (Number(metadata.$tb ?? 0) >= beforeRevision) return;
    const event = systemEvent('$metadata', { ...metadata, $tb: beforeRevision });
    if (await write(connection, metastream, latest ? Number(latest.revision) : noStream, [event])) return;
  }
  throw unavailable(`the metadata of ${stream} keeps changing`);
}

/** A scavenge keeps the last record of a deleted stream for ever, so an empty one is put there first. */
const lastWord = '$discarded';

async function discard(connection: Connection, { stream, revision, id }: EventAddress): Promise<void> {
  const newest = await readLast(connection, stream);
  if (!newest) return;
  if (newest.type === lastWord) return softDelete(connection, newest);
  if (newest.id === id && (await write(connection, stream, revision, [systemEvent(lastWord, {})]))) {
    return softDelete(connection, { streamId: stream, revision: BigInt(revision + 1) });
  }
  return truncate(connection, stream, revision + 1);
}

/** Whoever meets a deletion that was cut short finishes it. */
async function unlessDiscarded(connection: Connection, records: StoredRecord[]): Promise<StoredRecord[]> {
  const last = records.at(-1);
  if (last?.type !== lastWord) return records;
  await softDelete(connection, last);
  return [];
}

function softDelete(connection: Connection, last: Pick<StoredRecord, 'streamId' | 'revision'>): Promise<void> {
  return connection.call(async ({ client, options }) => {
    try {
      await client.deleteStream(last.streamId, { ...options, expectedRevision: last.revision });
    } catch (error) {
      // Someone else has deleted it, and it may have been begun anew.
      if (!(error instanceof WrongExpectedVersionError)) throw error;
    }
  });
}
