import { type EventLog, logStart, type Position, type RecordedEvent } from '../ports/event-log.js';
import { StoreUnavailable } from '../ports/store-unavailable.js';

/** The log after `after`, until `target` is reached. The last batch may go past it. `prefixes` are as in `subscribe`. */
export async function* readLog(
  log: EventLog,
  after: Position,
  target: Position,
  prefixes?: readonly string[],
): AsyncGenerator<RecordedEvent[]> {
  if (after >= target) return;
  const reading = new AbortController();
  try {
    for await (const batch of log.subscribe(after, reading.signal, prefixes)) {
      yield batch;
      if (endOf(batch) >= target) return;
    }
    throw new StoreUnavailable('The event log', 'it was closed in the middle of a read');
  } finally {
    reading.abort();
  }
}

export const endOf = (batch: readonly RecordedEvent[]): Position => batch.at(-1)?.position ?? logStart;
