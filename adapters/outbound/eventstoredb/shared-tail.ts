import type { EventLog, Position, RecordedEvent } from '../../../application/ports/event-log.js';

// Each group of read models and each reactor follows the log by itself, and decoding an event costs more than most of
// them then do with it. So those who are at the same place share one subscription. The fastest sets its pace, and one
// who falls too far behind goes on with a subscription of their own.

type Subscribe = EventLog['subscribe'];

interface Reader {
  position: Position;
  wake?: () => void;
}

interface Tail {
  /** The events after `start`, up to `end`. */
  kept: RecordedEvent[];
  start: Position;
  end: Position;
  readers: Set<Reader>;
  batches: AsyncIterator<RecordedEvent[]>;
  stop: AbortController;
  pulling: boolean;
  ended?: { error?: unknown };
}

const maxBatch = 1000;
/** In events. An import's projector may be three batches behind, and a batch of newcomers is 1500. */
const maxKept = 6000;

const covers = (tail: Tail, position: Position): boolean => tail.start <= position && position <= tail.end;

export function sharingTail(subscribe: Subscribe): Subscribe {
  let shared: Tail | undefined;

  /** The tail that a reader at this position can share. It starts one if none is running. */
  function tailFor(position: Position): Tail | undefined {
    if (shared && !shared.ended) return covers(shared, position) ? shared : undefined;
    const stop = new AbortController();
    const batches = subscribe(position, stop.signal)[Symbol.asyncIterator]();
    return (shared = { kept: [], start: position, end: position, readers: new Set(), batches, stop, pulling: false });
  }

  return async function* (after, signal) {
    const reader: Reader = { position: after };
    // Each round ends at an abort, at the end of the log, or where it is time to read the other way.
    for (let goesOn = true; goesOn && !signal.aborted;) {
      const tail = tailFor(reader.position);
      const canJoin = (): boolean => !shared || shared.ended !== undefined || covers(shared, reader.position);
      goesOn = yield* tail ? readShared(tail, reader, signal) : readAlone(subscribe, reader, signal, canJoin);
    }
  };
}

async function* readAlone(
  subscribe: Subscribe,
  reader: Reader,
  signal: AbortSignal,
  canJoin: () => boolean,
): AsyncGenerator<RecordedEvent[], boolean> {
  for await (const batch of subscribe(reader.position, signal)) {
    reader.position = batch.at(-1)?.position ?? reader.position;
    yield batch;
    if (canJoin()) return true;
  }
  return false;
}

async function* readShared(tail: Tail, reader: Reader, signal: AbortSignal): AsyncGenerator<RecordedEvent[], boolean> {
  // Not left to `finally`: a consumer that has aborted may never ask for another batch.
  function leave(): void {
    signal.removeEventListener('abort', leave);
    tail.readers.delete(reader);
    reader.wake?.();
    if (tail.readers.size > 0) return;
    tail.ended ??= {};
    tail.kept = [];
    tail.stop.abort();
  }
  tail.readers.add(reader);
  signal.addEventListener('abort', leave);
  try {
    while (!signal.aborted && covers(tail, reader.position)) {
      const batch = tail.kept.filter(({ position }) => position > reader.position).slice(0, maxBatch);
      const last = batch.at(-1);
      if (last) {
        reader.position = last.position;
        yield batch;
      } else if (tail.ended) {
        if ('error' in tail.ended) throw tail.ended.error;
        return false;
      } else {
        const woken = new Promise<void>((resolve) => (reader.wake = resolve));
        if (!tail.pulling) void pull(tail);
        await woken;
      }
    }
    return true;
  } finally {
    leave();
  }
}

/** Never rejects: a failure is kept for each reader to throw. */
async function pull(tail: Tail): Promise<void> {
  tail.pulling = true;
  try {
    const next = await tail.batches.next();
    if (next.done) tail.ended ??= {};
    else keep(tail, next.value);
  } catch (error) {
    tail.ended ??= { error };
  }
  tail.pulling = false;
  for (const { wake } of tail.readers) wake?.();
}

/** Adds a batch, and lets go of what every reader has had and of what is too far back. */
function keep(tail: Tail, batch: RecordedEvent[]): void {
  const all = [...tail.kept, ...batch];
  const [slowest = tail.end] = Array.from(tail.readers, ({ position }) => position).sort();
  const dropped = Math.max(all.filter(({ position }) => position <= slowest).length, all.length - maxKept);
  tail.start = all[dropped - 1]?.position ?? tail.start;
  tail.end = all.at(-1)?.position ?? tail.end;
  tail.kept = all.slice(dropped);
}
