import { z } from 'zod';
import type { Bot } from '../feature.js';

export const batchSchema = z.array(z.looseObject({ update_id: z.int() }));
export type RawUpdate = z.output<typeof batchSchema>[number];

/**
 * Stores unfinished updates, so that polling can confirm them to Telegram without losing them, and read the next ones.
 */
interface Shelf {
  /** What the previous poller left. */
  read: () => Promise<RawUpdate[]>;
  has: (id: number) => boolean;
  /** Makes these all that it holds. */
  keep: (updates: RawUpdate[]) => Promise<void>;
}

/** As long as Telegram would have kept them. */
const keepMs = 24 * 3_600_000;

export function createShelf({ app: { workingState }, lane }: Bot): Shelf {
  const key = `shelf:${lane.id}`;
  let ids = new Set<number>();
  const idsOf = (updates: RawUpdate[]): Set<number> => new Set(updates.map((update) => update.update_id));

  return {
    async read() {
      const updates = batchSchema.parse((await workingState.get(key))?.value ?? []);
      ids = idsOf(updates);
      return updates;
    },
    has: (id) => ids.has(id),
    async keep(updates) {
      if (updates.length === ids.size && updates.every((update) => ids.has(update.update_id))) return;
      if (updates.length === 0) await workingState.delete(key);
      else if (!(await workingState.put(key, updates, (await workingState.get(key))?.version, keepMs))) {
        throw new Error('Another process has changed the unfinished updates');
      }
      ids = idsOf(updates);
    },
  };
}
