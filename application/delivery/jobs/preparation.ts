import { parseChunkId } from '../../../domain/delivery/delivery.js';
import { ledgerOrder } from '../../../projections/delivery/ledger.js';
import { type Admission, admissionFor } from '../limits/admission.js';
import type { ChunkWriter } from './chunk-writer.js';
import type { PreparedBatch } from './job-kind.js';
import type { Run } from './job-run.js';

/** How far behind the log the checks of consent, scope, pause and cancel may be when an attempt is recorded. */
export const maxLagMs = 1000;

/** Preparing for longer than this makes the run's next batch smaller. */
const slowMs = 250;

/**
 * Has the job's kind check and render these targets. `checkedAt` is the `clock.elapsed()` as of which the checks hold.
 * When rendering outlasts the checks, the copies are kept and only the checks are made again. So a batch is dropped
 * only if what it was made from has changed, or the store itself takes over a second to answer.
 */
export async function prepare(
  run: Run,
  writer: ChunkWriter,
  targets: readonly string[],
): Promise<(PreparedBatch & { checkedAt: number; admission: Admission }) | undefined> {
  const { clock, readModels } = run.app;
  const { number } = parseChunkId(writer.id);
  const orderOf = (target: string): string => ledgerOrder(number, writer.chunk().places.get(target) ?? 0);
  let checkedAt = await readModels.recent(maxLagMs - slowMs);
  await run.limits.refresh(maxLagMs);
  const isStale = (): boolean => clock.elapsed() - checkedAt > maxLagMs;
  const isStopped = (): boolean => run.signal.aborted;
  const began = clock.elapsed();
  const batch = await run.kind.prepare(run.job, targets, orderOf);
  run.batchLimit = clock.elapsed() - began > slowMs ? Math.ceil(targets.length / 2) : run.batchLimit + 1;
  let admission = batch && (await admissionFor(run, writer, batch.prepared));
  await run.stopIfRebuilt();
  if (!batch) run.stop();
  if (!batch || !admission || isStopped()) return undefined;
  if (!isStale()) return { checkedAt, admission, ...batch };

  checkedAt = await readModels.recent(0);
  const holds = await batch.stillHolds?.();
  admission = await admissionFor(run, writer, batch.prepared);
  await run.stopIfRebuilt();
  if (!admission || isStopped()) return undefined;
  if (holds && !isStale()) return { checkedAt, admission, ...batch };
  run.stalls.hindered({ code: 'checks-too-slow' });
  return undefined;
}
