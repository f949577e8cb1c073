import type { JSONEventData, Position as Offsets } from '@eventstore/db-client';
import { logStart, type NewEvent, type Position, type RecordedEvent } from '../../../application/ports/event-log.js';
import type { Envelope } from '../../../domain/kernel/envelope.js';

/** An event as the server gives it. */
export interface StoredRecord {
  id: string;
  streamId: string;
  revision: bigint;
  position?: Offsets;
  type: string;
  isJson: boolean;
  data: unknown;
  metadata: unknown;
}

/** An event as the server takes it, with its two parts in JSON. */
export interface Proposed {
  id: string;
  type: string;
  data: string;
  metadata?: string;
}

const hexDigits = 16;
const uuid = /^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$/i;

export function toPosition({ commit, prepare }: Offsets): Position {
  return [commit, prepare].map((offset) => offset.toString(16).padStart(hexDigits, '0')).join('/');
}

export function toOffsets(position: Position): Offsets | 'start' {
  if (position === logStart) return 'start';
  const [, commit, prepare] = /^([0-9a-f]{16})\/([0-9a-f]{16})$/.exec(position) ?? [];
  if (!commit || !prepare) {
    throw new RangeError(`Position ${position} comes from another event log; run "vestnik rebuild"`);
  }
  return { commit: BigInt(`0x${commit}`), prepare: BigInt(`0x${prepare}`) };
}

export function positionOf(record: StoredRecord): Position {
  if (!record.position) throw new Error(`EventStoreDB gave no position for an event of ${record.streamId}`);
  return toPosition(record.position);
}

export const isSystem = (record: StoredRecord): boolean =>
  record.streamId.startsWith('$') || !/^[^$]/.test(record.type);

/** Another application's data may be anything. Unless it is a JSON object, the event is given with its type alone. */
export function fieldsOf({ isJson, data }: StoredRecord): Record<string, unknown> {
  return isJson && typeof data === 'object' && !Array.isArray(data) ? { ...data } : {};
}

/** The cause goes under the name that the server's own tools follow. */
type Metadata = Omit<Envelope, 'cause'> & { $causationId?: string };

function envelopeOf(record: StoredRecord): Envelope | undefined {
  const { recordedAt, by, $causationId } = (record.metadata ?? {}) as Partial<Metadata>;
  if (typeof recordedAt !== 'number' || !by) return undefined;
  return { recordedAt, by, ...($causationId !== undefined && { cause: $causationId }) };
}

const metadataOf = ({ recordedAt, by, cause }: Envelope): Metadata => ({ recordedAt, by, $causationId: cause });

export function fromRecord(record: StoredRecord): RecordedEvent {
  const { type: _, ...fields } = fieldsOf(record);
  const envelope = envelopeOf(record);
  return {
    id: record.id,
    event: { type: record.type, ...fields },
    ...(envelope && { envelope }),
    stream: record.streamId,
    revision: Number(record.revision),
    position: positionOf(record),
  };
}

/** Throws for an event that cannot be stored, which further on would look like an outage. */
export function toProposed({ id, event: { type, ...fields }, envelope }: NewEvent): Proposed {
  if (!uuid.test(id)) throw new TypeError(`The id of a ${type} event is not a UUID`);
  return { id, type, data: JSON.stringify(fields), metadata: envelope && JSON.stringify(metadataOf(envelope)) };
}

const parsed = (json: string): Record<string, unknown> => JSON.parse(json) as Record<string, unknown>;

export const forClient = ({ id, type, data, metadata }: Proposed): JSONEventData => ({
  id,
  type,
  contentType: 'application/json',
  data: parsed(data),
  metadata: metadata === undefined ? undefined : parsed(metadata),
});
