import { convertToCommandError } from '@eventstore/db-client';
import { randomUUID } from 'node:crypto';
import { noStream } from '../../../application/ports/event-log.js';
import type { BatchCall } from './calls.js';
import type { Proposed } from './records.js';
import type { AppendAnswer, AppendRequest, Landed } from './wire.js';

// Opening a gRPC call costs several times what a small append does, so the appends of one connection share a few
// BatchAppend calls. The client's own use of it keeps the pending appends of all connections in one table, and fails
// them together.

/** `unsettled`: it may or may not have landed, and is to be sent as a plain Append, whose errors say more. */
export type Answer = Landed | 'conflict' | 'unsettled';

export interface SharedAppends {
  /** It has no deadline: whoever gives up on it hangs up. */
  append: (stream: string, expected: number, records: readonly Proposed[]) => Promise<Answer>;
  close: () => Promise<void>;
}

const grpcUnimplemented = 12;
/** A large append would hold up the others, and one past the server's limit would end the call for all of them. */
const maxChars = 16_384;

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
    call.on('data', ({ id, outcome }: AppendAnswer) => {
      waiting.get(id)?.resolve(outcome === 'failed' ? 'unsettled' : outcome);
      waiting.delete(id);
    });
    call.on('error', end).on('end', end);
    return { call, waiting };
  }

  return {
    async append(stream, expected, events) {
      if (!offered || events.reduce((chars, { data }) => chars + data.length, 0) > maxChars) return 'unsettled';
      const id = randomUUID();
      const request: AppendRequest = { id, stream, revision: expected === noStream ? undefined : expected, events };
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
