import { convertToCommandError } from '@eventstore/db-client';
import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';
import type { Position, RecordedEvent } from '../../../application/ports/event-log.js';
import { asError, type Logger } from '../../../application/ports/observability.js';
import type { SubscriptionCall } from './calls.js';
import { type Connection, redialMs } from './connection.js';
import { refusal, unavailable } from './errors.js';
import { fromRecord, isSystem, positionOf, type StoredRecord, toOffsets } from './records.js';
import type { Heard } from './wire.js';

const maxBatch = 1000;

interface Source {
  connection: Connection;
  head: () => Promise<Position>;
  logger: Logger;
}

/** Resumes from the last record handed on, never from a checkpoint: those overtake the events in the buffer. */
export async function* subscribe(source: Source, after: Position, signal: AbortSignal): AsyncIterable<RecordedEvent[]> {
  const { connection, logger } = source;
  const stopped = (): boolean => signal.aborted || connection.closed.aborted;
  let cursor = after;
  let failingSince: number | undefined;
  toOffsets(after); // A position from another log is the caller's mistake, and must not be retried as a drop.

  while (!stopped()) {
    try {
      for await (const records of follow(source, cursor, signal)) {
        failingSince = undefined;
        const last = records.at(-1);
        if (last) cursor = positionOf(last);
        const events = records.filter((record) => !isSystem(record)).map(fromRecord);
        if (events.length > 0) yield events;
      }
    } catch (thrown) {
      if (stopped()) return;
      const error = asError(thrown);
      const refused = refusal(error);
      if (refused) throw refused;
      if (failingSince === undefined) logger.warn({ reason: error.message }, 'Resubscribing to EventStoreDB');
      failingSince ??= performance.now();
      if (performance.now() - failingSince > connection.timeoutMs) {
        throw error.name === 'StoreUnavailable' ? error : unavailable(error.message, error);
      }
      await sleep(redialMs);
    }
  }
}

/** One server subscription. An empty batch says that it is quiet but sound; a drop or a stall throws. */
async function* follow(source: Source, after: Position, signal: AbortSignal): AsyncIterable<StoredRecord[]> {
  const { connection } = source;
  const line = connection.take();
  const stopped = (): boolean => signal.aborted || connection.closed.aborted;
  let call: SubscriptionCall | undefined;
  let buffer: StoredRecord[] = [];
  let failure: Error | undefined;
  let received = after;
  let signsOfLife = 0;
  let suspectAt: number | undefined;
  let soundChecks = 0;
  let wake = (): void => undefined;

  function fail(thrown: unknown): void {
    failure ??= asError(thrown);
    wake();
  }

  // Silence is ordinary. It is a stall when the log is ahead of us at two checks, with nothing heard between them.
  async function checkForStall(): Promise<void> {
    const before = signsOfLife;
    if (buffer.length === 0) {
      const behind = (await source.head()) > received;
      if (behind && suspectAt === signsOfLife) throw new Error('the subscription stalled');
      suspectAt = behind && before === signsOfLife ? signsOfLife : undefined;
      if (!behind) soundChecks++;
      wake();
    }
    if (!line.isReleased()) watchdog.refresh();
  }

  function listen(opened: SubscriptionCall): void {
    call = opened;
    call.on('error', (error) => fail(convertToCommandError(error)));
    call.on('end', () => fail(new Error('the server ended the subscription')));
    call.on('data', (heard: Heard) => {
      if (heard !== 'other') signsOfLife++;
      if (typeof heard === 'string') return;
      received = positionOf(heard);
      if (buffer.push(heard) >= maxBatch) opened.pause();
      wake();
    });
  }

  const opening = line.subscribe(toOffsets(after)).then(listen, fail);
  const watchdog = setTimeout(() => void checkForStall().catch(fail), connection.timeoutMs / 2);

  // Not left to `finally`: a consumer that has aborted may never ask for another batch.
  function stop(): void {
    if (line.isReleased()) return;
    clearTimeout(watchdog);
    signal.removeEventListener('abort', stop);
    connection.closed.removeEventListener('abort', stop);
    // A turn later, as the client does it: cancelling a call from inside its own event has crashed Node.
    void opening.then(() => setImmediate(() => call?.cancel()));
    line.release(failure);
    wake();
  }
  signal.addEventListener('abort', stop);
  connection.closed.addEventListener('abort', stop);

  try {
    while (!stopped()) {
      if (buffer.length > 0 || soundChecks > 0) {
        const batch = buffer;
        buffer = [];
        soundChecks = 0;
        call?.resume();
        yield batch;
      } else if (failure) {
        throw failure;
      } else {
        await new Promise<void>((resolve) => (wake = resolve));
        await nextTurn(); // Lets the rest of the same network packet join the batch.
      }
    }
  } finally {
    stop();
  }
}
