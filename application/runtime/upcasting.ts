import { parseStream } from '../../domain/kernel/aggregate.js';
import type { EventLog, RecordedEvent, Upcast } from '../ports/event-log.js';
import { StoreUnavailable } from '../ports/store-unavailable.js';

/** A newer version wrote it, or the log is damaged. Like an outage it fails no job, and the API answers 503. */
export class UnknownEvent extends StoreUnavailable {
  readonly eventType: string;

  constructor({ stream, event }: RecordedEvent) {
    const found = `a ${parseStream(stream).prefix} stream holds the event ${event.type}`;
    super('The event log', `${found}, which this Vestnik does not know. Upgrade it, or run \`vestnik verify\``);
    this.eventType = event.type;
  }
}

export interface UpcastingLog {
  log: EventLog;
  /** Names the unknown event that last stopped a reader in this process, if one has. */
  readTrouble: () => string | undefined;
}

/**
 * A log that gives each event in today's shape. An unknown one throws as soon as its `event` is looked at, so no reader
 * can pass over it by mistake, and those that have no use for its stream go on.
 */
export function upcasting(log: EventLog, upcast: Upcast): UpcastingLog {
  let met: UnknownEvent | undefined;

  function current(recorded: RecordedEvent): RecordedEvent {
    const event = upcast(recorded.stream, recorded.event);
    if (event) return event === recorded.event ? recorded : { ...recorded, event };
    return {
      ...recorded,
      get event(): never {
        met = new UnknownEvent(recorded);
        throw met;
      },
    };
  }

  /** The groups of read models are often given the very same batch. */
  const batches = new WeakMap<readonly RecordedEvent[], RecordedEvent[]>();
  function currentBatch(batch: readonly RecordedEvent[]): RecordedEvent[] {
    const known = batches.get(batch) ?? batch.map(current);
    batches.set(batch, known);
    return known;
  }

  return {
    log: {
      ...log,
      read: async (stream, from, limit) => (await log.read(stream, from, limit)).map(current),
      async last(stream) {
        const recorded = await log.last(stream);
        return recorded && current(recorded);
      },
      async *subscribe(after, signal, prefixes) {
        for await (const batch of log.subscribe(after, signal, prefixes)) yield currentBatch(batch);
      },
    },
    readTrouble: () => met?.message,
  };
}
