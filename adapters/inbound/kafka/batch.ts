import type { EachBatchPayload, KafkaMessage } from 'kafkajs';
import type { CrmRecord } from '../../../application/deals/crm-event.js';
import type { Desk } from '../../../application/deals/desk.js';
import { receiveDurably } from '../../../application/deals/retry.js';
import { asError } from '../../../application/ports/observability.js';
import { childOf } from '../../../application/runtime/workers.js';
import type { Origin, RecordKind } from '../../../domain/deals/dead-letter.js';

/** Records handled at once, and so the most that a crash makes a partition deliver again. */
const sliceSize = 1000;
const heartbeatCheckMs = 500;

function recordOf(origin: Origin, { key, value, headers = {}, offset, timestamp }: KafkaMessage): CrmRecord {
  const time = Number(timestamp);
  return {
    origin: { ...origin, offset, ...(time > 0 && { timestamp: time }) },
    key,
    value,
    // Despite its types, kafkajs gives null values, and for a name such as `constructor` an inherited one too.
    headers: Object.entries<unknown>(headers).flatMap(([name, values]) =>
      [values]
        .flat()
        .filter((bytes) => bytes === null || Buffer.isBuffer(bytes))
        .map((bytes): CrmRecord['headers'][number] => [name, bytes]),
    ),
  };
}

/**
 * Commits each slice's offset once all its records are durable. `reached` is told the time of the oldest record that
 * is known and not handled, or undefined at the partition's end.
 */
export async function handleBatch(
  desk: Desk,
  kind: RecordKind,
  payload: EachBatchPayload,
  { signal, reached }: { signal: AbortSignal; reached: (time: number | undefined) => void },
): Promise<void> {
  const { batch } = payload;
  const { topic, partition } = batch;
  const working = childOf(signal);
  const beating = keepPartitions(desk, payload, working);
  try {
    for (let from = 0; from < batch.messages.length && payload.isRunning(); from += sliceSize) {
      const slice = batch.messages.slice(from, from + sliceSize);
      const records = slice.map((message) => recordOf({ kind, topic, partition }, message));
      reached(records[0]?.origin.timestamp);
      const last = slice.at(-1);
      if (!last || !(await receiveDurably(desk, records, working.signal))) break;
      payload.resolveOffset(last.offset);
      const offset = String(BigInt(last.offset) + 1n);
      await payload.commitOffsetsIfNecessary({ topics: [{ topic, partitions: [{ partition, offset }] }] });
      const atEnd = last === batch.messages.at(-1) && batch.offsetLag() === '0';
      reached(atEnd ? undefined : records.at(-1)?.origin.timestamp);
    }
  } finally {
    working.abort();
  }
  // kafkajs learns of a rebalance only from the heartbeat's error.
  const lost = await beating;
  if (lost) throw lost;
}

/** kafkajs sends no heartbeat while a batch is handled. Gives the error that ended them, after aborting the work. */
async function keepPartitions(
  { app }: Desk,
  payload: EachBatchPayload,
  working: AbortController,
): Promise<Error | undefined> {
  try {
    while (!working.signal.aborted) {
      await payload.heartbeat();
      await app.clock.sleep(heartbeatCheckMs, working.signal);
    }
    return undefined;
  } catch (error) {
    working.abort();
    return asError(error);
  }
}
