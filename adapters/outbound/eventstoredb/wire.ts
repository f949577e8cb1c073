import protobuf, { type Long } from 'protobufjs';
import type { Proposed, StoredRecord } from './records.js';

// Every event passes through these messages twice, and the client's generated code for them is slow.
// Only the fields that we use are declared. JSON is declared as text, which is bytes on the wire too.

const { root } = protobuf.parse(`
  syntax = "proto2";
  message Halves { optional int64 high = 1; optional int64 low = 2; }
  message Id { optional Halves halves = 1; optional string text = 2; }
  message Stream { optional bytes name = 3; }
  message Nothing {}

  message Append {
    message Where { optional Stream stream = 1; optional uint64 revision = 2; optional Nothing noStream = 3; }
    message Event { optional Id id = 1; map<string, string> system = 2; optional string metadata = 3; optional string data = 4; }
    optional Id correlation = 1; optional Where where = 2; repeated Event events = 3; optional bool isFinal = 4;
  }

  message Appended {
    message Detail { optional string typeUrl = 1; }
    message Failure { optional Detail detail = 3; }
    message Offsets { optional uint64 commit = 1; optional uint64 prepare = 2; }
    message Success { optional uint64 revision = 1; optional Offsets offsets = 3; }
    optional Id correlation = 1; optional Failure failure = 2; optional Success success = 3;
  }

  message Read {
    message Event {
      optional Id id = 1; optional Stream stream = 2; optional uint64 revision = 3; optional uint64 prepare = 4;
      optional uint64 commit = 5; map<string, string> system = 6; optional string metadata = 7; optional string data = 8;
    }
    message Resolved { optional Event event = 1; }
    optional Resolved resolved = 1; optional Nothing checkpoint = 3;
  }
`);
const [append, appended, read] = [root.lookupType('Append'), root.lookupType('Appended'), root.lookupType('Read')];

// A message that is absent decodes as null, and any other field as its type's zero.

interface Id {
  halves: Record<'high' | 'low', Long> | null;
  text: string;
}
type Offsets = Record<'commit' | 'prepare', Long>;

interface Appended {
  correlation: Id | null;
  failure: { detail: { typeUrl: string } | null } | null;
  success: { revision: Long; offsets: Offsets | null } | null;
}

interface Event extends Offsets {
  id: Id;
  stream: { name: Buffer };
  revision: Long;
  system: Partial<Record<string, string>>;
  metadata: string;
  data: string;
}

interface Read {
  resolved: { event: Event | null } | null;
  checkpoint: object | null;
}

const unsigned = ({ high, low }: Long): bigint => (BigInt(high >>> 0) << 32n) | BigInt(low >>> 0);

const offsetsOf = ({ commit, prepare }: Offsets): StoredRecord['position'] => ({
  commit: unsigned(commit),
  prepare: unsigned(prepare),
});

function uuidOf({ halves, text }: Id): string {
  if (!halves) return text;
  const digits = ((unsigned(halves.high) << 64n) | unsigned(halves.low)).toString(16).padStart(32, '0');
  return digits.replace(/(.{8})(.{4})(.{4})(.{4})/, '$1-$2-$3-$4-');
}

export interface AppendRequest {
  id: string;
  stream: string;
  /** Undefined for a stream that must not exist. */
  revision: number | undefined;
  events: readonly Proposed[];
}

/** One message holds the whole append, so it cannot land in part. */
export function encodeAppend({ id, stream, revision, events }: AppendRequest): Buffer {
  const message = {
    correlation: { text: id },
    where: { stream: { name: Buffer.from(stream) }, revision, noStream: revision === undefined ? {} : undefined },
    events: events.map(({ id: text, type, metadata, data }) => ({
      id: { text },
      system: { type, 'content-type': 'application/json' },
      metadata,
      data,
    })),
    isFinal: true,
  };
  return append.encode(message).finish() as Buffer;
}

export interface Landed {
  revision: bigint;
  position?: StoredRecord['position'];
}

export interface AppendAnswer {
  id: string;
  outcome: Landed | 'conflict' | 'failed';
}

export function decodeAppended(bytes: Buffer): AppendAnswer {
  const { correlation, failure, success } = appended.decode(bytes) as unknown as Appended;
  const id = correlation ? uuidOf(correlation) : '';
  if (!success) {
    const isConflict = failure?.detail?.typeUrl.endsWith('/event_store.client.WrongExpectedVersion');
    return { id, outcome: isConflict ? 'conflict' : 'failed' };
  }
  const position = success.offsets ? offsetsOf(success.offsets) : undefined;
  return { id, outcome: { revision: unsigned(success.revision), position } };
}

/** Another application may have written anything. */
function parsedIfJson(text: string): unknown {
  try {
    return text === '' ? undefined : JSON.parse(text);
  } catch {
    return text;
  }
}

/** One message of a subscription. */
export type Heard = StoredRecord | 'checkpoint' | 'other';

export function decodeRead(bytes: Buffer): Heard {
  const { resolved, checkpoint } = read.decode(bytes) as unknown as Read;
  const event = resolved?.event;
  if (!event) return checkpoint ? 'checkpoint' : 'other';
  const isJson = event.system['content-type'] === 'application/json';
  return {
    id: uuidOf(event.id),
    streamId: event.stream.name.toString(),
    revision: unsigned(event.revision),
    position: offsetsOf(event),
    type: event.system.type ?? '',
    isJson,
    data: isJson ? parsedIfJson(event.data) : undefined,
    metadata: parsedIfJson(event.metadata),
  };
}
