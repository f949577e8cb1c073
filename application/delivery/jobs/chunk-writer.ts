import { booked } from '../../../domain/delivery/booking.js';
import { type Chunk, delivery, type DeliveryEvent } from '../../../domain/delivery/delivery.js';
import { type Decision, streamOf } from '../../../domain/kernel/aggregate.js';
import { asError } from '../../ports/observability.js';
import { StoreUnavailable } from '../../ports/store-unavailable.js';
import { LeaseLost } from '../../runtime/lease.js';
import { load, type Loaded } from '../../runtime/streams.js';
import type { Drive } from './drive.js';

export type ChunkRule = (chunk: Chunk) => Decision<DeliveryEvent>;

/** The sender's hold on one delivery stream. Decisions made while an append is under way share the next one. */
export interface ChunkWriter {
  id: string;
  /** As recorded so far. */
  chunk: () => Chunk;
  /** Resolves with the rule's events once they are durable. Outlasts a store outage, but not the lease. */
  record: (rule: ChunkRule) => Promise<DeliveryEvent[]>;
}

interface Request {
  rule: ChunkRule;
  resolve: (events: DeliveryEvent[]) => void;
  reject: (error: Error) => void;
}

const retryMs = 500;

/** `abandon` settles an attempt that an earlier sender recorded, in an append that landed only after `initial` was read. */
export function chunkWriter(
  { app, lease, stalls }: Drive,
  id: string,
  initial: Loaded<Chunk>,
  abandon: (target: string) => ChunkRule,
  account?: string,
): ChunkWriter {
  let loaded = initial;
  let requests: Request[] = [];
  let writing = false;

  /** An outcome that is given up leaves its recipient in doubt, so an outage is waited out. */
  async function persistently<Value>(call: () => Promise<Value>): Promise<Value> {
    for (let failures = 0; ; failures++) {
      if (!lease.held()) throw new LeaseLost();
      try {
        return await call();
      } catch (error) {
        if (!(error instanceof StoreUnavailable)) throw error;
        if (failures === 0) app.logger.error({ chunk: id, error }, 'cannot record deliveries; waiting for the store');
        stalls.hindered({ code: 'store-unavailable', detail: error.message });
        await app.clock.sleep(retryMs);
      }
    }
  }

  // A conflict means that someone else's append landed, so the loop cannot spin.
  async function write(batch: Request[]): Promise<DeliveryEvent[][]> {
    const { targets: known } = loaded.state;
    for (let strays: ChunkRule[] = []; ;) {
      let { state } = loaded;
      const now = app.clock.now();
      const all = [...strays, ...batch.map(({ rule }) => rule)].map((rule) => {
        const decision = rule(state);
        if (!decision.ok) throw new Error(decision.refusal.message);
        const outcomes = decision.value.map((event) => booked(event, account, now));
        state = outcomes.reduce(delivery.evolve, state);
        return outcomes;
      });
      const decided = all.slice(strays.length);
      // The same ids on every try, so that an append which timed out and landed is not written twice.
      const events = all.flat().map((event) => ({ id: app.random.uuid(), event }));
      if (events.length === 0) return decided;
      const appended = await persistently(() => app.log.append(streamOf(delivery, id), loaded.revision, events));
      if (!appended.conflict) {
        loaded = { state, revision: appended.revision };
        return decided;
      }
      loaded = await persistently(() => load(app, delivery, id, loaded));
      strays = loaded.state.targets
        .filter(({ state }, place) => state === 'sending' && known[place]?.state !== 'sending')
        .map((target) => abandon(target.id));
    }
  }

  async function writeAll(): Promise<void> {
    writing = true;
    await Promise.resolve();
    while (requests.length > 0) {
      const batch = requests;
      requests = [];
      try {
        const decided = await write(batch);
        batch.forEach(({ resolve }, index) => resolve(decided[index] ?? []));
      } catch (error) {
        for (const { reject } of batch) reject(asError(error));
      }
    }
    writing = false;
  }

  return {
    id,
    chunk: () => loaded.state,
    record: (rule) =>
      new Promise((resolve, reject) => {
        requests.push({ rule, resolve, reject });
        if (!writing) void writeAll();
      }),
  };
}
