import { type Broadcast, broadcast } from '../../domain/broadcasts/broadcast.js';
import { recordRollCall, rollCall } from '../../domain/broadcasts/roll-call.js';
import { chunkId, delivery, planChunk } from '../../domain/delivery/delivery.js';
import { rollCalls } from '../../projections/broadcasts/roll-calls.js';
import { type JobRow, jobs, plannedIn } from '../../projections/delivery/jobs.js';
import type { App } from '../runtime/app.js';
import { whileLeased } from '../runtime/lease.js';
import { repeatOnNews } from '../runtime/on-news.js';
import { execute, load, type Loaded } from '../runtime/streams.js';
import { untilBeat } from '../runtime/workers.js';
import { countLeftOut } from './left-out.js';
import { planAudience } from './plan.js';

// The sender plans only a little ahead of what it sends. When a broadcast stops midway, this worker plans the rest, so
// that the ledger, its export and its counts all name the same people.

const lookEveryMs = 250;
/** Each gets one chunk in turn, so that a huge audience does not hold up the others. */
const atOnce = 20;

export const runRollCalls = (app: App, signal: AbortSignal): Promise<void> =>
  whileLeased(app, 'roll-calls', signal, (lease) =>
    repeatOnNews(app, 'roll-calls', 0, lease.signal, async () => {
      const where = [{ field: 'due', eq: true }];
      const due = await app.documents.findKeys(rollCalls, { where, orderBy: 'id', limit: atOnce });
      for (const { id } of due) await listMore(app, id, lease.signal);
      if (due.length > 0) await app.readModels.catchUp();
      else await app.clock.sleep(untilBeat(app.clock.elapsed(), lookEveryMs), lease.signal);
      return due.length > 0 ? 0 : Infinity;
    }),
  );

/**
 * Plans one more chunk, or takes the roll call once nobody is left. If a sender plans the same chunk first, that
 * stands.
 */
async function listMore(app: App, id: string, signal: AbortSignal): Promise<void> {
  const epoch = await app.readModels.epoch();
  await app.readModels.catchUp();
  const job = await app.documents.get(jobs, id);
  // A batch is written row by row, so the ledger may still lack a chunk that the job's row counts.
  await app.readModels.catchUp();
  const { state, revision } = await load(app, broadcast, id);
  if (!job || !state || state.status === 'sending') return;

  const { cursor } = job;
  const cancelled = state.status === 'cancelled';
  // One that may be resumed has not reached its cut-off, so whoever joins in the meantime still gets it.
  const request = { limit: app.tuning.chunkSize, drained: cancelled, signal };
  const plan = cursor === null ? undefined : await planAudience(app, id, state, { ...request, cursor });
  if (signal.aborted || (await app.readModels.epoch()) !== epoch) return;
  if (!plan || (plan.targets.length === 0 && plan.cursor === cursor))
    return takeRollCall(app, job, { state, revision });
  await execute(app, delivery, chunkId(id, job.chunks), (chunk) => planChunk(chunk, plan, cancelled));
}

/**
 * For a broadcast that has planned everyone and is about to be recorded as done, so that its report is whole at once.
 * False when the read models were replaced under it, and it must be asked again.
 */
export async function takeLastRollCall(app: App, id: string): Promise<boolean> {
  await app.readModels.catchUp();
  const job = await app.documents.get(jobs, id);
  if (job?.cursor === null) await takeRollCall(app, job, await load(app, broadcast, id));
  return (await load(app, rollCall, id)).state?.final === true;
}

/** Records who is listed and who was left out. The read models must hold every chunk that `job` counts. */
async function takeRollCall(
  app: App,
  { id, counts, cursor }: JobRow,
  { state, revision }: Loaded<Broadcast | undefined>,
): Promise<void> {
  const epoch = await app.readModels.epoch();
  const earlier = await load(app, rollCall, id);
  if (!state || earlier.state?.final) return;
  const listed = plannedIn({ counts });
  const taken = { listed, leftOut: await countLeftOut(app, id, state), revision, final: cursor === null };
  if ((await app.readModels.epoch()) !== epoch) return;
  await execute(app, rollCall, id, (latest) => recordRollCall(latest, taken, app.clock.now()), earlier);
}
