import {
  type Appended,
  logStart,
  type NewEvent,
  noStream,
  type Position,
  type RecordedEvent,
} from '../../../application/ports/event-log.js';
import { type Author, type Envelope, system } from '../../../domain/kernel/envelope.js';
import type { EventAddress } from '../../../domain/kernel/reactor.js';
import type { Connection, Schema } from './connection.js';
import { unpackEvent } from './event-packing.js';
import { giveBackPages, markForScrub } from './scrub.js';

// An envelope is JSON, and its column's type only turns a bare time into a number.
// A cut event loses its data and keeps its id, so that a late retry of its append is still recognised.
export const eventLogSchema: Schema = {
  store: 'The SQLite event log',
  version: 2,
  upgrades: ['ALTER TABLE events ADD COLUMN envelope INTEGER'],
  synchronous: 'FULL',
  tables: `
    CREATE TABLE streams (key INTEGER PRIMARY KEY, name TEXT NOT NULL UNIQUE);
    CREATE TABLE events (
      position INTEGER PRIMARY KEY, stream INTEGER NOT NULL, revision INTEGER NOT NULL, id BLOB NOT NULL, data TEXT,
      envelope INTEGER, UNIQUE (stream, revision)
    )`,
};

export interface Append {
  stream: string;
  expectedRevision: number;
  events: readonly { id: string; data: string; envelope: string | null }[];
}

/** A row as an array, with its id as text: objects and buffers would double the cost of reading. */
type Stored = [
  position: number,
  stream: string,
  revision: number,
  id: string,
  data: string,
  envelope: string | number | null,
];

const batchEvents = 1000;
const batchCharacters = 4_000_000;
const withStreams = 'FROM events JOIN streams ON key = stream';
/** Takes `idValues`. A UUID is stored in 16 bytes instead of 36. */
const packedId = `ifnull(unhex(?, '-'), ?)`;
/** For `unpackId`. The first character tells a packed id from another. */
const idText = `iif(typeof(id) = 'blob', '#' || lower(hex(id)), ' ' || id)`;
const selectEvents = `SELECT position, name, revision, ${idText}, data, envelope ${withStreams} WHERE data IS NOT NULL`;

export function append(connection: Connection, request: Append): Appended {
  const { sql } = connection;
  const { stream, expectedRevision, events } = request;
  const newest = sql<{ key: number; revision: number; position: number }>(
    `SELECT key, revision, position ${withStreams} WHERE name = ? ORDER BY revision DESC LIMIT 1`,
  ).get(stream);
  if ((newest?.revision ?? noStream) !== expectedRevision) return repeated(connection, request);
  if (events.length === 0)
    return { conflict: false, revision: expectedRevision, position: toPosition(newest?.position) };

  const key = newest?.key ?? sql('INSERT INTO streams (name) VALUES (?)').run(stream).lastInsertRowid;
  const insert = sql(`INSERT INTO events (stream, revision, id, data, envelope) VALUES (?, ?, ${packedId}, ?, ?)`);
  let revision = expectedRevision;
  let position = 0;
  for (const { id, data, envelope } of events) {
    position = Number(insert.run(key, ++revision, ...idValues(id), data, envelope).lastInsertRowid);
  }
  return { conflict: false, revision, position: toPosition(position) };
}

function repeated({ sql }: Connection, { stream, expectedRevision, events }: Append): Appended {
  const found = sql<{ id: string; revision: number; position: number }>(
    `SELECT ${idText} AS id, revision, position ${withStreams} WHERE name = ? AND revision > ? ORDER BY revision LIMIT ?`,
  ).all(stream, expectedRevision, events.length);
  const last = found[events.length - 1];
  return last && found.every(({ id }, index) => unpackId(id) === events[index]?.id)
    ? { conflict: false, revision: last.revision, position: toPosition(last.position) }
    : { conflict: true };
}

// With a bare parameter as its limit, SQLite would plan the statement again on every call.
export const readStream = ({ sql }: Connection, stream: string, from: number, limit: number): RecordedEvent[] =>
  sql<Stored>(`${selectEvents} AND name = ? AND revision >= ? ORDER BY revision LIMIT +?`)
    .raw()
    .all(stream, from, Math.min(limit, Number.MAX_SAFE_INTEGER))
    .map((stored) => toRecorded(stored));

export function readLast({ sql }: Connection, stream: string): RecordedEvent | undefined {
  const stored = sql<Stored>(`${selectEvents} AND name = ? ORDER BY revision DESC LIMIT 1`).raw().get(stream);
  return stored && toRecorded(stored);
}

const covered = `SELECT position FROM events WHERE data IS NOT NULL AND position > :after ORDER BY position LIMIT ${batchEvents}`;
const selectNext = `${selectEvents} AND position > :after ORDER BY position LIMIT ${batchEvents}`;
const selectNextOf = `
  WITH last AS MATERIALIZED (SELECT max(position) AS at FROM (${covered}))
  ${selectEvents} AND position > :after AND position <= (SELECT at FROM last)
    AND (position = (SELECT at FROM last) OR substr(name, 1, instr(name, '-') - 1) IN (SELECT value FROM json_each(:prefixes)))
  ORDER BY position`;

/** Bounded in size too, since the pieces of an uploaded file are large. */
export function readBatch({ sql }: Connection, after: Position, prefixes?: readonly string[]): RecordedEvent[] {
  const values = { after: Number(after), ...(prefixes && { prefixes: JSON.stringify(prefixes) }) };
  const batch: RecordedEvent[] = [];
  let characters = 0;
  let packed: Stored[5] = null;
  for (const stored of sql<Stored>(prefixes ? selectNextOf : selectNext)
    .raw()
    .iterate(values)) {
    // The events of one commit mostly have the same envelope.
    batch.push(toRecorded(stored, stored[5] === packed ? batch.at(-1)?.envelope : undefined));
    packed = stored[5];
    characters += stored[4].length;
    if (characters >= batchCharacters) break;
  }
  return batch;
}

export const readHead = ({ sql }: Connection): Position =>
  toPosition(sql<{ position: number }>('SELECT position FROM events ORDER BY position DESC LIMIT 1').get()?.position);

export function cut(connection: Connection, stream: string, beforeRevision: number): void {
  const { sql } = connection;
  const kept = sql<{ key: number }>(`SELECT key ${withStreams} WHERE name = ? AND revision = ?`).get(
    stream,
    beforeRevision,
  );
  if (!kept) throw new RangeError(`Cannot cut ${stream} before revision ${beforeRevision}: there is no such event`);
  const blank = sql(
    'UPDATE events SET data = NULL, envelope = NULL WHERE stream = ? AND revision < ? AND data IS NOT NULL',
  );
  if (blank.run(kept.key, beforeRevision).changes > 0) markForScrub(connection);
}

export function discard(connection: Connection, addresses: readonly EventAddress[]): void {
  const { sql } = connection;
  for (const { stream, revision, id } of addresses) {
    // A stream that was begun anew has another event at that revision.
    const key = sql<number>(`SELECT key ${withStreams} WHERE name = ? AND revision = ? AND id = ${packedId}`)
      .pluck()
      .get(stream, revision, ...idValues(id));
    if (key === undefined) continue;
    sql('DELETE FROM events WHERE stream = ? AND revision <= ?').run(key, revision);
    sql('DELETE FROM streams WHERE key = :key AND NOT EXISTS (SELECT 1 FROM events WHERE stream = :key)').run({ key });
  }
  giveBackPages(connection);
}

const toPosition = (position: number | undefined): Position =>
  position === undefined ? logStart : String(position).padStart(15, '0');

function toRecorded([position, name, revision, id, data, envelope]: Stored, known?: Envelope): RecordedEvent {
  const event = unpackEvent(parseStored(data, name, revision)) as NewEvent['event'];
  const recorded: RecordedEvent = { id: unpackId(id), event, stream: name, revision, position: toPosition(position) };
  if (envelope !== null)
    recorded.envelope =
      known ??
      unpackEnvelope(typeof envelope === 'number' ? envelope : (parseStored(envelope, name, revision) as Packed));
  return recorded;
}

/** The parser's own message would quote the data, and not say where it is. */
function parseStored(json: string, stream: string, revision: number): unknown {
  try {
    return JSON.parse(json);
  } catch {
    throw new Error(`The SQLite event log is damaged: stream ${stream}, revision ${revision} is not JSON`);
  }
}

/** Every event has one, so it takes few bytes. Most are the sender's own and have no cause: those keep only their time. */
type Packed = number | [recordedAt: number, kind: Author['kind'], id: string | null, cause?: string];

export function packEnvelope(envelope: Envelope | undefined): string | null {
  if (!envelope) return null;
  const { recordedAt, by, cause } = envelope;
  if (by.kind === 'system' && cause === undefined) return String(recordedAt);
  const id = by.kind === 'system' ? null : by.id;
  return JSON.stringify(
    (cause === undefined ? [recordedAt, by.kind, id] : [recordedAt, by.kind, id, cause]) satisfies Packed,
  );
}

function unpackEnvelope(packed: Packed): Envelope {
  if (typeof packed === 'number') return { recordedAt: packed, by: system };
  const [recordedAt, kind, id, cause] = packed;
  const by = kind === 'system' ? system : { kind, id: id ?? '' };
  return cause === undefined ? { recordedAt, by } : { recordedAt, by, cause };
}

const idValues = (id: string): [uuid: string | null, id: string] => [
  /^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$/.test(id) ? id : null,
  id,
];

/** Joined, because a template would keep each of its pieces in memory for as long as the event. */
const unpackId = (id: string): string =>
  id.startsWith('#')
    ? [id.slice(1, 9), id.slice(9, 13), id.slice(13, 17), id.slice(17, 21), id.slice(21)].join('-')
    : id.slice(1);
