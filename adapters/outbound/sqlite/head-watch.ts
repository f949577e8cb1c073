import { logStart, type Position } from '../../../application/ports/event-log.js';
import { untilBeat } from '../../../application/runtime/workers.js';

/** How often to look for another process's events: more often while they have been coming. */
const pollMs = { busy: 50, quiet: 200 };
const quietAfterMs = 5000;

export interface HeadWatch {
  /** Ends at the next `wake`, when the log has grown past `position`, or when it cannot be read. */
  doze: (position: Position, signal: AbortSignal) => Promise<void>;
  /** Tells it that this process has committed, or that the log is closed. */
  wake: () => void;
}

/** One timer looks on behalf of every subscriber who has reached the end of the log. */
export function watchHead(readHead: () => Promise<Position>): HeadWatch {
  const sleepers = new Map<() => void, Position>();
  let timer: NodeJS.Timeout | undefined;
  let heard = { head: logStart, at: performance.now() };

  function lookLater(): void {
    if (timer || sleepers.size === 0) return;
    const now = performance.now();
    const ms = now - heard.at < quietAfterMs ? pollMs.busy : Math.ceil(untilBeat(now, pollMs.quiet));
    timer = setTimeout(() => {
      timer = undefined;
      // Each subscriber then meets the fault in a read of its own.
      void readHead().then(wakeThoseBehind, wakeAll);
    }, ms);
  }

  function wakeThoseBehind(head: Position): void {
    if (head !== heard.head) heard = { head, at: performance.now() };
    for (const [wake, position] of sleepers) if (position < head) wake();
    lookLater();
  }

  function wakeAll(): void {
    for (const wake of sleepers.keys()) wake();
  }

  return {
    doze: (position, signal) =>
      new Promise((resolve) => {
        function wake(): void {
          sleepers.delete(wake);
          signal.removeEventListener('abort', wake);
          if (sleepers.size === 0) {
            clearTimeout(timer);
            timer = undefined;
          }
          resolve();
        }
        sleepers.set(wake, position);
        signal.addEventListener('abort', wake);
        lookLater();
      }),
    wake() {
      heard.at = performance.now();
      wakeAll();
    },
  };
}
