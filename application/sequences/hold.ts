import { isRunning, sequence, stop } from '../../domain/sequences/sequence.js';
import { heldAfterRestore } from '../delivery/jobs/job-definition.js';
import type { App } from '../runtime/app.js';
import { execute } from '../runtime/streams.js';
import { allSequences } from './reading.js';

/** After a restore, anyone may be further on than the backup shows. Gives the ids of the sequences that wait to be resumed. */
export async function holdSequences(app: App): Promise<string[]> {
  const active = (await allSequences(app)).filter((row) => row.active);
  for (const { id } of active.filter(isRunning)) {
    await execute(app, sequence, id, (state) => stop(state, heldAfterRestore, app.clock.now()));
  }
  return active.map(({ id }) => id);
}
