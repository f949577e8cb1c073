import { Refusal } from './refusal.js';
import type { Update } from './types.js';

const TAP_LIFETIME_MS = 150_000;
const LIFETIME_MS = 24 * 3600_000;
const MAX_PENDING = 100_000;

interface Pending {
  update: Update;
  expiresAt: number;
  /** A redelivery that has not been served yet: an offset already past it must not confirm it. */
  isOwed: boolean;
}

export interface UpdateQueue {
  publish(content: Omit<Update, 'update_id'>): Update;
  redeliver(update: Update): void;
  allow(types: string[] | undefined): void;
  take(limit: number): Update[];
  confirmBefore(offset: number): void;
  confirm(update: Update): void;
  clear(): void;
  size(): number;
  /** Resolves when an update is pending, the time is up or the signal aborts. There is one reader at a time. */
  wait(timeoutMs: number, signal: AbortSignal): Promise<void>;
  /** Ends the waiting reader's request with a 409. */
  evictReader(by: string): void;
}

export function updateQueue(now: () => number): UpdateQueue {
  let pending: Pending[] = [];
  let allowed: string[] = [];
  let lastId = 100_000;
  let wake: ((conflict?: Refusal) => void) | undefined;

  function enqueue(update: Update, isOwed: boolean): void {
    if (allowed.length > 0 && !allowed.some((type) => type in update)) return;
    const expiresAt = now() + (update.callback_query ? TAP_LIFETIME_MS : LIFETIME_MS);
    const position = pending.findLastIndex((other) => other.update.update_id <= update.update_id) + 1;
    pending.splice(position, 0, { update, expiresAt, isOwed });
    if (pending.length > MAX_PENDING) pending.shift();
    wake?.();
  }

  function live(): Pending[] {
    const time = now();
    return (pending = pending.filter(({ expiresAt }) => expiresAt > time));
  }

  return {
    publish(content) {
      const update = { update_id: ++lastId, ...content };
      enqueue(update, false);
      return update;
    },
    redeliver: (update) => enqueue(update, true),
    allow(types) {
      allowed = types ?? allowed;
    },
    take(limit) {
      const batch = live().slice(0, limit);
      for (const entry of batch) entry.isOwed = false;
      return batch.map(({ update }) => update);
    },
    confirmBefore(offset) {
      pending = offset < 0 ? pending.slice(offset) : pending.filter((p) => p.isOwed || p.update.update_id >= offset);
    },
    confirm(update) {
      pending = pending.filter((entry) => entry.isOwed || entry.update !== update);
    },
    clear() {
      pending = [];
    },
    size: () => live().length,
    evictReader: (by) => wake?.(new Refusal(409, `Conflict: terminated by ${by}`)),
    wait(timeoutMs, signal) {
      if (live().length > 0 || timeoutMs <= 0 || signal.aborted) return Promise.resolve();
      return new Promise((resolve, reject) => {
        const finish = (conflict?: Refusal): void => {
          wake = undefined;
          clearTimeout(timer);
          signal.removeEventListener('abort', giveUp);
          if (conflict) reject(conflict);
          else resolve();
        };
        const giveUp = (): void => finish();
        const timer = setTimeout(giveUp, timeoutMs);
        signal.addEventListener('abort', giveUp);
        wake = finish;
      });
    },
  };
}
