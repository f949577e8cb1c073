import { type FSWatcher, watch } from 'node:fs';
import { logStart, type Position } from '../../../application/ports/event-log.js';
import { untilBeat } from '../../../application/runtime/workers.js';

/** How often to look for another process's events: while they have been coming, and when the file can and cannot tell. */
const pollMs = { busy: 50, watched: 1000, unwatched: 200 };
const quietAfterMs = 5000;
/** A write shows in the file before it is committed, so watching begins while the looks are still frequent. */
const watchAfterMs = 4000;

export interface HeadWatch {
  /** Ends at the next `wake`, when the log has grown past `position`, or when it cannot be read. */
  doze: (position: Position, signal: AbortSignal) => Promise<void>;
  /** Tells it that this process has committed, or that the log is closed. */
  wake: () => void;
}

/** One timer looks on behalf of every subscriber who has reached the end of the log in `file`. */
export function watchHead(file: string, readHead: () => Promise<Position>): HeadWatch {
  const sleepers = new Map<() => void, Position>();
  let timer: NodeJS.Timeout | undefined;
  let watcher: FSWatcher | undefined;
  let newest = logStart;
  let stirredAt = performance.now();

  function lookLater(): void {
    if (timer || sleepers.size === 0) return;
    const now = performance.now();
    if (now - stirredAt > watchAfterMs) watcher ??= onWrite(file, stirred);
    const quietMs = Math.ceil(untilBeat(now, watcher ? pollMs.watched : pollMs.unwatched));
    timer = setTimeout(look, now - stirredAt < quietAfterMs ? pollMs.busy : quietMs);
  }

  function look(): void {
    timer = undefined;
    // After a fault, each subscriber meets it in a read of its own.
    void readHead().then((head) => {
      if (head !== newest) stirred();
      newest = head;
      for (const [wake, position] of sleepers) if (position < head) wake();
      lookLater();
    }, wakeAll);
  }

  function stopLooking(): void {
    clearTimeout(timer);
    watcher?.close();
    timer = watcher = undefined;
  }

  function stirred(): void {
    stirredAt = performance.now();
    stopLooking();
    lookLater();
  }

  function wakeAll(): void {
    stirredAt = performance.now();
    for (const wake of sleepers.keys()) wake();
  }

  return {
    doze: (position, signal) =>
      new Promise((resolve) => {
        function wake(): void {
          sleepers.delete(wake);
          signal.removeEventListener('abort', wake);
          if (sleepers.size === 0) stopLooking();
          resolve();
        }
        sleepers.set(wake, position);
        signal.addEventListener('abort', wake);
        lookLater();
      }),
    wake: wakeAll,
  };
}

/** Undefined when the system has no watch left to give, which costs only more frequent looks. */
function onWrite(file: string, stirred: () => void): FSWatcher | undefined {
  try {
    return watch(`${file}-wal`, stirred).on('error', stirred);
  } catch {
    return undefined;
  }
}
