import { isRunning } from '../../domain/sequences/sequence.js';
import { firstIn } from '../../projections/sequences/enrolments.js';
import type { App } from '../runtime/app.js';
import type { Lease } from '../runtime/lease.js';
import { repeatOnNews } from '../runtime/on-news.js';
import { admitPage, type Walk } from './admissions.js';
import { moveDue } from './moving.js';
import { allSequences } from './reading.js';

/** A busy lane changes the read models all the time, and one look serves many changes. */
const gatherMs = 100;

/**
 * Moves people on when they are due, and carries out admissions. Each pass gives each sequence one chunk, so a large
 * one holds up no other. Then it rests until the first due time or until rows change, so those who wait cost only disk.
 */
export function keepPace(app: App, lease: Lease): Promise<void> {
  const { clock, documents, readModels } = app;
  const walks = new Map<string, Walk | undefined>();

  /** Gives the time until someone is due. These rows may lag: whatever acts on them reads again. */
  async function pass(): Promise<number> {
    let soonest = Infinity;
    for (const sequence of await allSequences(app)) {
      const { id, admission } = sequence;
      const [first] = isRunning(sequence) ? await firstIn(documents, id, 1) : [];
      const dueAt = first ? (first.dueAt ?? 0) : Infinity;
      if (dueAt <= clock.now()) await moveDue(app, lease, id);
      if (admission && lease.held()) walks.set(id, await admitPage(app, id, walks.get(id)));
      soonest = Math.min(soonest, admission ? 0 : dueAt);
    }
    return soonest - clock.now();
  }

  return repeatOnNews(app, 'sequence steps', gatherMs, lease.signal, async () => {
    while (!lease.signal.aborted && lease.held()) {
      const leftMs = await pass();
      if (leftMs > 0) return leftMs;
      await readModels.catchUp();
      // SQLite answers without I/O, so only this pause lets the sender run.
      await clock.sleep(0);
    }
    return 0;
  });
}
