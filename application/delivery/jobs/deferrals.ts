import { type DeferralEvent, deferralStream } from '../../../domain/delivery/deferral.js';
import { defer } from '../../../domain/delivery/delivery.js';
import type { Deferred } from '../../../domain/delivery/eligibility.js';
import { streamOf } from '../../../domain/kernel/aggregate.js';
import type { JobRow } from '../../../projections/delivery/jobs.js';
import { noStream } from '../../ports/event-log.js';
import type { App } from '../../runtime/app.js';
import type { Lease } from '../../runtime/lease.js';
import type { ChunkWriter } from './chunk-writer.js';
import type { Drive } from './drive.js';

/** A wait this short is sat out in memory, and not recorded. */
export const maxUnrecordedMs = 1000;

/** Records that targets wait, with one event for all who wait alike. `under` is the key of the limits. */
export function deferTargets(
  { laneClock }: Drive,
  writer: ChunkWriter,
  deferred: readonly (Deferred & { target: string })[],
  under: string,
): Promise<unknown>[] {
  const groups = new Map<string, Deferred & { targets: string[] }>();
  for (const { target, ...wait } of deferred) {
    const key = `${wait.deferUntil} ${wait.reason?.code ?? ''}`;
    const group = groups.get(key) ?? { ...wait, targets: [] };
    group.targets.push(target);
    groups.set(key, group);
  }
  return Array.from(groups.values(), ({ targets, deferUntil: until, reason }) => {
    const wait = { until, notBefore: laneClock.timeOf(until), at: laneClock.now(), reason, under };
    return writer.record((chunk) => defer(chunk, targets, wait));
  });
}

/** Leaves a job to its row until a time on the lane's clock. After a conflict it stays as it was, and is met again. */
export async function deferJob(
  app: App,
  { id, requeues }: JobRow,
  wait: Pick<DeferralEvent, 'until' | 'under'>,
  lease?: Lease,
): Promise<void> {
  const stream = streamOf(deferralStream, id);
  const event: DeferralEvent = { type: 'JobDeferred', ...wait, requeues };
  const revision = (await app.log.last(stream))?.revision ?? noStream;
  if (lease?.held() !== false) await app.log.append(stream, revision, [{ id: app.random.uuid(), event }]);
}
