import type { Group } from '../../projections/kernel/collection.js';
import type { Checkpoint, Role } from '../ports/document-store.js';
import type { Position, RecordedEvent } from '../ports/event-log.js';
import { asError } from '../ports/observability.js';
import type { App } from '../runtime/app.js';
import { endOf, readLog } from '../runtime/read-log.js';
import { advancing, freshCheckpoint, ownCheckpoint, resetGroup } from './checkpoints.js';
import { projectorLease } from './group-status.js';
import { inEveryGroup, type OnBatch } from './in-step.js';
import type { OnStage } from './stages.js';

/** A projector that holds the lease and stores nothing for this long is taken for dead. */
const patienceMs = 2000;
const pollMs = 20;

/**
 * Builds each group anew beside the rows that are in use, and switches to it. Gives the number of events in the log.
 * It appends nothing.
 */
export const rebuild = (app: App, onStage?: OnStage): Promise<number> =>
  inEveryGroup(app, onStage, async (group, onBatch) => {
    // Rows of another version are of no use to anyone, so there is nothing to build beside.
    if (await ownCheckpoint(app, group)) await buildBeside(app, group, onBatch);
    else await bringUp(app, group, await app.log.head(), onBatch);
  });

/** Goes on from where a rebuild that died has left off, and shares the work with one that is running. */
async function buildBeside(app: App, group: Group, onBatch: OnBatch): Promise<void> {
  const { documents } = app;
  let next = await nextGeneration(app, group);
  try {
    // Each round has only what came during the one before it to fold, and the last ends level with the live rows.
    for (;;) {
      await foldUpTo(app, { group, role: 'next', from: next }, await app.log.head(), onBatch);
      if ((await documents.switchToNext(next.epoch)) || (await documents.checkpoint(group))?.epoch === next.epoch)
        return;
      // The live rows were dropped meanwhile, and whoever did that builds them from the start.
      if (!(await ownCheckpoint(app, group))) break;
      next = await nextGeneration(app, group);
    }
  } catch (error) {
    // The cause may be a full disk, which the service needs back. Failing this, its projector drops them.
    await documents.dropNext(next.epoch).catch((thrown: unknown) => {
      app.logger.warn({ group, error: asError(thrown) }, 'the unfinished read models were not dropped');
    });
    throw error;
  }
  await bringUp(app, group, await app.log.head(), onBatch);
}

async function nextGeneration(app: App, group: Group): Promise<Checkpoint> {
  const begun = await ownCheckpoint(app, group, 'next');
  if (begun) return begun;
  const fresh = await freshCheckpoint(app, group);
  await app.documents.startNext(fresh, group);
  return fresh;
}

/** Brings the live read models up to `target`, whether or not a projector runs. */
export async function projectUpTo(app: App, target: Position, onStage?: OnStage): Promise<void> {
  await inEveryGroup(app, onStage, (group, onBatch) => bringUp(app, group, target, onBatch));
}

async function bringUp(app: App, group: Group, target: Position, onBatch: OnBatch): Promise<void> {
  // Only a reset or a switch repeats this, and each of those is someone's command.
  for (let done = false; !done;) {
    done = await foldUpTo(app, { group, role: 'live', from: await suitableCheckpoint(app, group) }, target, onBatch);
  }
}

async function suitableCheckpoint(app: App, group: Group): Promise<Checkpoint> {
  // A dead holder's lease shows for a term, and for up to two more if the clock is set back meanwhile.
  const maxWaitMs = 3 * app.tuning.leaseMs + patienceMs;
  // Counted in looks, so that a pause of this process does not use up the wait.
  for (let waitedMs = 0; waitedMs < maxWaitMs; waitedMs += pollMs) {
    const own = await ownCheckpoint(app, group);
    if (own) return own;
    if (!(await app.leases.inspect(projectorLease))) return resetGroup(app, group);
    await app.clock.sleep(pollMs);
  }
  throw new Error('A running copy keeps the read models for another version of Vestnik or another log. Stop it first.');
}

/**
 * Leaves live rows to a running projector while that gets on with them, and otherwise does the work here, without
 * waiting for a dead one's lease to end. Writes are conditional on the checkpoint, so two at once do no harm. False
 * when the generation has lost its role meanwhile.
 */
async function foldUpTo(
  app: App,
  { group, role, from }: { group: Group; role: Role; from: Checkpoint },
  target: Position,
  onBatch: OnBatch,
): Promise<boolean> {
  const { clock, documents, leases } = app;
  const advance = advancing(app, group);
  let helping = false;

  async function store(batch: RecordedEvent[]): Promise<boolean> {
    const deadline = clock.elapsed() + patienceMs;
    for (;;) {
      const at = await documents.checkpoint(group, role);
      if (at?.epoch !== from.epoch) return false;
      if (at.position >= endOf(batch)) return true;
      if (role === 'next' || helping || clock.elapsed() > deadline || !(await leases.inspect(projectorLease))) {
        const rest = batch.filter(({ position }) => position > at.position);
        helping = (await advance(at, rest)) !== undefined;
        if (helping) return true;
      } else await clock.sleep(pollMs);
    }
  }

  for await (const batch of readLog(app.log, from.position, target)) {
    if (!(await store(batch))) return false;
    await onBatch(batch.length);
  }
  return true;
}
