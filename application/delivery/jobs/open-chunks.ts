import { settle } from '../../../domain/delivery/attempt.js';
import { chunkId, delivery, type DeliveryEvent, isDeferred, liftOutdated } from '../../../domain/delivery/delivery.js';
import { isPending } from '../../../domain/delivery/target.js';
import { streamOf } from '../../../domain/kernel/aggregate.js';
import { chunks } from '../../../projections/delivery/chunks.js';
import type { JobRow } from '../../../projections/delivery/jobs.js';
import { noStream } from '../../ports/event-log.js';
import { LeaseLost } from '../../runtime/lease.js';
import { load } from '../../runtime/streams.js';
import { type ChunkRule, chunkWriter, type ChunkWriter } from './chunk-writer.js';
import type { Drive } from './drive.js';
import type { Plan } from './job-kind.js';

/** A job's chunks that still have someone pending. Only those with work at hand are held in memory. */
export interface OpenChunks {
  writers: () => ChunkWriter[];
  /** Brings in one chunk whose time has come. Undefined when there is none. */
  loadNext: () => Promise<ChunkWriter | undefined>;
  /** Records the next chunk. False when someone else has, so that this view is out of date. */
  add: (plan: Plan) => Promise<boolean>;
  /** Lets go of the chunks that are settled, or have nothing to do for a while. */
  tidy: () => void;
  /** How many chunks are not in memory, and when the first of them is due, on the lane's clock. */
  parked: () => { count: number; dueAt: number };
  /** Whether a chunk was let go while someone in it was deferred. */
  anyDeferred: () => boolean;
}

const pageSize = 1000;

const foundOpen = { kind: 'in-doubt', reason: { code: 'sender-stopped' }, outage: false } as const;

/** The read models must be caught up, and nothing of this job may be in flight in this process. */
export async function findOpenChunks(drive: Drive, job: JobRow): Promise<OpenChunks> {
  const { app, lane, lease, laneClock, limits } = drive;
  const { resendAfterMs } = lane;
  const loaded = new Map<number, ChunkWriter>();
  /** When each of the others is next due. */
  const parked = new Map<number, number>();
  let anyDeferred = false;
  let nextNumber = job.chunks;
  const abandon =
    (target: string): ChunkRule =>
    (chunk) =>
      settle(chunk, target, { ...foundOpen, resendAfterMs }, job, laneClock.now());

  const where = [
    { field: 'job', eq: job.id },
    { field: 'open', gt: 0 },
  ];
  for (let after = job.chunks > 0 ? -1 : undefined; after !== undefined;) {
    const rows: { number: number }[] = await app.documents.find(chunks, {
      where,
      orderBy: 'number',
      after,
      limit: pageSize,
    });
    for (const { number } of rows) parked.set(number, 0);
    after = rows[pageSize - 1]?.number;
  }

  async function loadNext(): Promise<ChunkWriter | undefined> {
    const now = laneClock.now();
    for (const [number, dueAt] of parked) {
      if (dueAt > now) continue;
      const id = chunkId(job.id, number);
      const writer = chunkWriter(drive, id, await load(app, delivery, id), abandon, job.account);
      const interrupted = writer.chunk().targets.filter(({ state }) => state === 'sending');
      await Promise.all(interrupted.map((target) => writer.record(abandon(target.id))));
      if (interrupted.length > 0)
        app.logger.warn({ job: job.id, count: interrupted.length }, 'attempts found in doubt');
      if (writer.chunk().targets.some(isDeferred))
        await writer.record((chunk) => liftOutdated(chunk, limits.now().key));
      parked.delete(number);
      loaded.set(number, writer);
      return writer;
    }
    return undefined;
  }

  async function add({ targets, cursor }: Plan): Promise<boolean> {
    const id = chunkId(job.id, nextNumber);
    const event: DeliveryEvent = { type: 'TargetsPlanned', targets, cursor };
    if (!lease.held()) throw new LeaseLost();
    const appended = await app.log.append(streamOf(delivery, id), noStream, [{ id: app.random.uuid(), event }]);
    if (appended.conflict) return false;
    const state = delivery.evolve(delivery.initial, event);
    loaded.set(nextNumber++, chunkWriter(drive, id, { state, revision: appended.revision }, abandon, job.account));
    return true;
  }

  function tidy(): void {
    const soon = laneClock.now() + app.tuning.shortWaitMs;
    for (const [number, writer] of loaded) {
      const pending = writer.chunk().targets.filter(({ state }) => isPending(state));
      const dueAt = Math.min(...pending.map(({ state, notBefore = 0 }) => (state === 'sending' ? 0 : notBefore)));
      if (dueAt <= soon) continue;
      loaded.delete(number);
      if (pending.length > 0) parked.set(number, dueAt);
      anyDeferred ||= pending.some(isDeferred);
    }
  }

  return {
    writers: () => [...loaded.values()],
    loadNext,
    add,
    tidy,
    anyDeferred: () => anyDeferred,
    parked: () => ({
      count: parked.size,
      dueAt: [...parked.values()].reduce((a, b) => Math.min(a, b), Infinity),
    }),
  };
}
