import type { Clock } from '../ports/clock.js';

export interface Wakeup {
  /** Resolves at the next `wake`, after `ms`, or when `signal` aborts, whichever is first. */
  wait: (ms: number, signal?: AbortSignal) => Promise<void>;
  wake: () => void;
}

export function createWakeup(clock: Clock): Wakeup {
  const sleepers = new Set<() => void>();
  return {
    async wait(ms, signal) {
      if (signal?.aborted) return clock.sleep(0);
      const alarm = new AbortController();
      // With a reason given, no exception object is built.
      const ring = (): void => alarm.abort('woken');
      sleepers.add(ring);
      signal?.addEventListener('abort', ring);
      await clock.sleep(ms, alarm.signal);
      signal?.removeEventListener('abort', ring);
      sleepers.delete(ring);
    },
    wake() {
      for (const ring of sleepers) ring();
    },
  };
}
