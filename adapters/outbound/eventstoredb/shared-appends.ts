import { type AppendResult, convertToCommandError, type JSONEventData } from '@eventstore/db-client';
import shared from '@eventstore/db-client/generated/shared_pb.js';
import streams, { type BatchAppendReq, type BatchAppendResp } from '@eventstore/db-client/generated/streams_pb.js';
import { randomUUID } from 'node:crypto';
import type { Duplex } from 'node:stream';
import { noStream } from '../../../application/ports/event-log.js';

// Opening a gRPC call costs several times what a small append does, so the appends of one connection share a few
// BatchAppend calls. The client's own use of it keeps the pending appends of all connections in one table, and fails
// them together.

export type BatchCall = Duplex & { cancel(): void };

/** `unsettled`: it may or may not have landed, and is to be sent as a plain Append, whose errors say more. */
export type Answer = AppendResult | 'conflict' | 'unsettled';

export interface SharedAppends {
  /** It has no deadline: whoever gives up on it hangs up. */
  append: (stream: string, expected: number, records: readonly JSONEventData[]) => Promise<Answer>;
  close: () => Promise<void>;
}

const grpcUnimplemented = 12;
/** A large append would hold up the others, and one past the server's limit would end the call for all of them. */
const maxBytes = 16_384;

/** gRPC writes one message of a call at a time, but those of several calls go out in one packet. */
const maxCalls = 32;

/** Calls are opened as more appends are under way at once. */
export function sharedAppends(open: () => Promise<BatchCall>): SharedAppends {
  const calls: SharedAppends[] = [];
  let underWay = 0;
  return {
    async append(...request) {
      try {
        return await (calls[underWay++ % maxCalls] ??= sharedCall(open)).append(...request);
      } finally {
        underWay--;
      }
    },
    async close() {
      await Promise.all(calls.map(({ close }) => close()));
    },
  };
}

function sharedCall(open: () => Promise<BatchCall>): SharedAppends {
  interface Shared {
    call: BatchCall;
    waiting: Map<string, { resolve: (answer: Answer) => void; reject: (error: Error) => void }>;
  }
  let current: Promise<Shared> | undefined;
  let offered = true;

  async function start(): Promise<Shared> {
    const call = await open();
    const waiting: Shared['waiting'] = new Map();
    const started = current;
    function end(fault?: Error): void {
      if (current === started) current = undefined;
      if (fault && 'code' in fault && fault.code === grpcUnimplemented) offered = false;
      for (const { resolve, reject } of waiting.values()) {
        if (fault && offered) reject(convertToCommandError(fault));
        else resolve('unsettled');
      }
      waiting.clear();
    }
    call.on('data', (response: BatchAppendResp) => {
      // The server echoes the id in the form in which it was sent.
      const id = response.getCorrelationId()?.getString() ?? '';
      waiting.get(id)?.resolve(answerIn(response));
      waiting.delete(id);
    });
    call.on('error', end).on('end', end);
    return { call, waiting };
  }

  return {
    async append(stream, expected, records) {
      const id = randomUUID();
      const request = offered && requestOf(id, stream, expected, records);
      if (!request) return 'unsettled';
      const { call, waiting } = await (current ??= start());
      return new Promise((resolve, reject) => {
        waiting.set(id, { resolve, reject });
        // What is buffered here is bounded by the callers, each of whom waits for its answer.
        call.write(request);
      });
    },
    async close() {
      // A call that never opened has reported why to those who needed it.
      const [opened] = await Promise.allSettled([current]);
      if (opened.status === 'fulfilled') opened.value?.call.cancel();
    },
  };
}

const bytesOf = (value: unknown): Buffer => Buffer.from(JSON.stringify(value));

/** One message holds the whole append, so it cannot land in part. Undefined if that is too large. */
function requestOf(
  id: string,
  stream: string,
  expected: number,
  records: readonly JSONEventData[],
): BatchAppendReq | undefined {
  const options = new streams.BatchAppendReq.Options();
  options.setStreamIdentifier(new shared.StreamIdentifier().setStreamName(Buffer.from(stream)));
  // eslint-disable-next-line @typescript-eslint/no-unsafe-class-instance-assignment -- Any empty message is the same on the wire.
  if (expected === noStream) options.setNoStream(new shared.Empty());
  else options.setStreamPosition(String(expected));
  const request = new streams.BatchAppendReq();
  let bytes = 0;
  for (const record of records) {
    const data = bytesOf(record.data);
    if ((bytes += data.length) > maxBytes) return undefined;
    const message = request.addProposedMessages();
    message.setId(new shared.UUID().setString(record.id)).setData(data);
    message.getMetadataMap().set('type', record.type).set('content-type', record.contentType);
    if (record.metadata) message.setCustomMetadata(bytesOf(record.metadata));
  }
  return request.setCorrelationId(new shared.UUID().setString(id)).setOptions(options).setIsFinal(true);
}

function answerIn(response: BatchAppendResp): Answer {
  const success = response.getSuccess();
  if (!success) {
    const details = response.getError()?.getDetails() as { getTypeName(): string } | undefined;
    return details?.getTypeName() === 'event_store.client.WrongExpectedVersion' ? 'conflict' : 'unsettled';
  }
  const at = success.getPosition();
  const position = at && { commit: BigInt(at.getCommitPosition()), prepare: BigInt(at.getPreparePosition()) };
  return { success: true, nextExpectedRevision: BigInt(success.getCurrentRevision()), position };
}
