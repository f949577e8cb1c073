import { createHash } from 'node:crypto';
import { type KeptRecord, type RecordPiece, recordPieces } from '../../domain/deals/dead-letter.js';
import { type Aggregate, type Decision, type DomainEvent, emit } from '../../domain/kernel/aggregate.js';
import { customEvent, type CustomEventEvent, erase, refusedPieces } from '../../domain/sequences/custom-event.js';
import { cutStreams, isErased } from '../people/cut-streams.js';
import type { RawRecord } from '../ports/dead-letter-topic.js';
import type { App } from '../runtime/app.js';
import { execute, load } from '../runtime/streams.js';
import type { CrmRecord } from './crm-event.js';
import { subscriberNamedIn } from './custom-event-record.js';

type Packed = [key: string | null, value: string | null, headers: [string, string | null][]];

const inlineLength = 8000;
/** Well below EventStoreDB's limit of 1 MiB an append, even if a piece is all header names that JSON must escape. */
const pieceLength = 128 * 1024;

export const toBase64 = (bytes: Buffer | null): string | null => bytes?.toString('base64') ?? null;
const fromBase64 = (text: string | null): Buffer | null => (text === null ? null : Buffer.from(text, 'base64'));

const pack = ({ key, value, headers }: CrmRecord): string =>
  JSON.stringify([
    toBase64(key),
    toBase64(value),
    headers.map(([name, bytes]) => [name, toBase64(bytes)]),
  ] satisfies Packed);

const digest = (text: string): string => createHash('sha256').update(text).digest('hex').slice(0, 32);

/** The same for every delivery of one record. */
export const fingerprint = (record: CrmRecord): string => digest(JSON.stringify(record.origin) + pack(record));

/** Stores nothing yet: call `store` before an event that holds `kept` is appended. It is safe to repeat. */
export function keep(record: CrmRecord): { kept: KeptRecord; store: (app: App) => Promise<void> } {
  const { origin } = record;
  const packed = pack(record);
  const subscriberId = subscriberNamedIn(record);
  if (subscriberId !== undefined) {
    const customEventId = fingerprint(record);
    return { kept: { origin, customEventId }, store: (app) => storeErasably(app, subscriberId, customEventId, packed) };
  }
  if (packed.length <= inlineLength) return { kept: { origin, packed }, store: () => Promise.resolve() };
  const recordId = digest(packed);
  return {
    kept: { origin, recordId, pieces: Math.ceil(packed.length / pieceLength) },
    store: (app) =>
      storePieces(app, recordPieces, recordId, packed, (text): RecordPiece => ({ type: 'RecordPieceKept', text })),
  };
}

async function storeErasably(app: App, subscriberId: string, id: string, packed: string): Promise<void> {
  const at = app.clock.now();
  const eventOf = (text: string): CustomEventEvent => ({ type: 'RefusedEventKept', subscriberId, text, at });
  await storePieces(app, refusedPieces, id, packed, eventOf);
  if (await isErased(app, subscriberId)) await cutStreams(app, subscriberId, customEvent, [id], erase);
}

/** Appends the pieces that the stream still lacks, one at a time, and none once it is erased. */
async function storePieces<Pieces extends readonly string[] | null, Event extends DomainEvent>(
  app: App,
  aggregate: Aggregate<Pieces, Event>,
  id: string,
  packed: string,
  eventOf: (text: string) => Event,
): Promise<void> {
  function addNext(pieces: Pieces): Decision<Event> {
    const text = pieces && packed.slice(pieces.length * pieceLength, (pieces.length + 1) * pieceLength);
    return text ? emit(eventOf(text)) : emit();
  }
  let step = await execute(app, aggregate, id, addNext);
  while (step.ok && step.value.events.length > 0) step = await execute(app, aggregate, id, addNext, step.value);
}

/** A record whose person has been erased has only its origin left. */
export type Recovered = CrmRecord & { erased?: true };

export async function recover(app: App, kept: KeptRecord): Promise<Recovered> {
  const { origin } = kept;
  const pieces = await piecesOf(app, kept);
  if (!pieces) return { origin, key: null, value: null, headers: [], erased: true };
  return { origin, ...unpack(pieces) };
}

/** The record of a custom event that was refused. Undefined if it is erased, or its last pieces are still to come. */
export async function refusedRecord(app: App, customEventId: string): Promise<RawRecord | undefined> {
  const { state: pieces } = await load(app, refusedPieces, customEventId);
  try {
    return pieces ? unpack(pieces) : undefined;
  } catch (error) {
    if (error instanceof SyntaxError) return undefined;
    throw error;
  }
}

function unpack(pieces: readonly string[]): RawRecord {
  const [key, value, headers] = JSON.parse(pieces.join('')) as Packed;
  return {
    key: fromBase64(key),
    value: fromBase64(value),
    headers: headers.map(([name, text]) => [name, fromBase64(text)]),
  };
}

async function piecesOf(app: App, kept: KeptRecord): Promise<readonly string[] | null> {
  if ('packed' in kept) return [kept.packed];
  const loading =
    'recordId' in kept ? load(app, recordPieces, kept.recordId) : load(app, refusedPieces, kept.customEventId);
  return (await loading).state;
}
