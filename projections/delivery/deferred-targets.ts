import { parseChunkId } from '../../domain/delivery/delivery.js';
import { subscriberOf, type TargetEvent } from '../../domain/delivery/target.js';
import type { ReasonCode } from '../../domain/kernel/reason.js';
import type { Collection } from '../kernel/collection.js';
import { type Change, update, upsert } from '../kernel/projection.js';
import { ledgerId } from './ledger.js';

/** A target's latest deferral. It is apart from the ledger, so that those who never wait pay for no index. */
export interface DeferredTargetRow {
  id: string;
  job: string;
  chunk: number;
  chunkId: string;
  target: string;
  subscriberId: string;
  /** On the wall clock, and zero once it has been lifted. */
  until: number;
  code: ReasonCode | null;
}

export const deferredTargets: Collection<DeferredTargetRow> = {
  name: 'deferredTargets',
  fields: { job: 'string', chunk: 'number', subscriberId: 'string', until: 'number' },
  indexes: [
    ['job', 'until'],
    ['job', 'chunk'],
    ['subscriberId', 'id'],
  ],
};

export function deferralChanges(job: string, chunkId: string, event: TargetEvent): Change[] {
  if (event.type === 'DeferralsLifted') {
    return event.targets.map((target) => update(deferredTargets, ledgerId(job, target), { until: 0 }));
  }
  if (event.type !== 'RecipientsDeferred') return [];
  const common = {
    job,
    chunk: parseChunkId(chunkId).number,
    chunkId,
    until: event.until,
    code: event.reason?.code ?? null,
  };
  return event.targets.map((target) => {
    const id = ledgerId(job, target);
    return upsert(deferredTargets, id, () => ({ id, target, subscriberId: subscriberOf(target), ...common }));
  });
}
