import type { Position, RecordedEvent } from '../../../application/ports/event-log.js';

const maxBatches = 2;
/** Short, because another process may erase what a batch holds. */
const keepMs = 1000;

export interface SharedBatches {
  /** The batch after that position: the one that was read a moment ago, or else what `read` gives. */
  after: (position: Position, read: () => RecordedEvent[]) => RecordedEvent[];
  forget: () => void;
}

/** Every group of read models follows the same log at about the same place, and one reading can serve them all. */
export function sharedBatches(): SharedBatches {
  const recent = new Map<Position, { batch: RecordedEvent[]; expiry: NodeJS.Timeout }>();
  function drop(position: Position): void {
    clearTimeout(recent.get(position)?.expiry);
    recent.delete(position);
  }
  return {
    after(position, read) {
      const shared = recent.get(position);
      if (shared) return shared.batch;
      const batch = read();
      if (batch.length === 0) return batch;
      recent.set(position, { batch, expiry: setTimeout(() => drop(position), keepMs).unref() });
      [...recent.keys()].slice(0, -maxBatches).forEach(drop);
      return batch;
    },
    forget: () => [...recent.keys()].forEach(drop),
  };
}
