import { backoffMs } from './backoff.js';
import type { CrmRecord } from './crm-event.js';
import type { Desk } from './desk.js';
import { receiveAll } from './intake.js';

/**
 * Gives the records to the handler until each has a durable outcome. A store's failure is retried without end and is
 * never a dead letter. False when `signal` aborted first.
 */
export async function receiveDurably(desk: Desk, records: readonly CrmRecord[], signal: AbortSignal): Promise<boolean> {
  const { clock, logger } = desk.app;
  let pending = records;
  for (let failures = 1; !signal.aborted; failures++) {
    const receipts = await receiveAll(desk, pending);
    pending = pending.filter((_, place) => receipts[place] instanceof Error);
    if (pending.length === 0) return true;
    const retryInMs = backoffMs(failures);
    logger.warn(
      { topic: pending[0]?.origin.topic, records: pending.length, retryInMs },
      'records not stored; retrying',
    );
    await clock.sleep(retryInMs, signal);
  }
  return false;
}
