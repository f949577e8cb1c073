import { type Group, groups } from '../../projections/kernel/collection.js';
import { allEnded } from '../runtime/all-ended.js';
import type { App } from '../runtime/app.js';
import { createWakeup } from '../runtime/wakeup.js';
import type { OnStage } from './stages.js';

/** Call it after each batch that a group has stored, and wait for it before reading the next. */
export type OnBatch = (size: number) => Promise<void>;

/** A smaller batch means the end of the log, where a group must hurry to draw level with its live rows. */
const fullBatch = 500;
const backstopMs = 1000;

/**
 * Builds the groups side by side and a batch at a time, so that the log can serve them all from one reading. Gives the
 * most events that one of them went through.
 */
export async function inEveryGroup(
  { clock }: App,
  onStage: OnStage | undefined,
  build: (group: Group, onBatch: OnBatch) => Promise<void>,
): Promise<number> {
  const batchesAtWork = new Map(groups.map((group) => [group, 0]));
  const moved = createWakeup(clock);
  let most = 0;

  async function buildInStep(group: Group): Promise<void> {
    let [batches, events] = [0, 0];
    try {
      await build(group, async (size) => {
        events += size;
        most = Math.max(most, events);
        onStage?.('Projecting', most);
        batchesAtWork.set(group, ++batches);
        moved.wake();
        while (size >= fullBatch && Math.min(...batchesAtWork.values()) < batches) await moved.wait(backstopMs);
      });
    } finally {
      batchesAtWork.delete(group);
      moved.wake();
    }
  }

  await allEnded(groups.map(buildInStep));
  return most;
}
