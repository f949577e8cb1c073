import type { Clock } from '../ports/clock.js';

export interface Wakeup {
  /** Resolves at the next `wake`, after `ms`, or when `signal` aborts, whichever is first. */
  wait: (ms: number, signal?: AbortSignal) => Promise<void>;
  wake: () => void;
  /** How often it has been woken. A caller compares two readings to notice a `wake` that came while it was busy. */
  wakes: () => number;
}

export function createWakeup(clock: Clock): Wakeup {
  const sleepers = new Set<() => void>();
  let wakes = 0;
  return {
    wakes: () => wakes,
    wait(ms, signal) {
      if (signal?.aborted) return clock.sleep(0);
      // A real signal would cost more than all the rest of a wait.
      return clock.sleep(ms, {
        aborted: false,
        addEventListener(type, ring) {
          sleepers.add(ring);
          signal?.addEventListener(type, ring);
        },
        removeEventListener(type, ring) {
          sleepers.delete(ring);
          signal?.removeEventListener(type, ring);
        },
      });
    },
    wake() {
      wakes++;
      for (const ring of sleepers) ring();
    },
  };
}
