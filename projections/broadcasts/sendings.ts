import { broadcast, type Tracking, trackingOf } from '../../domain/broadcasts/broadcast.js';
import { delivery, parseChunkId } from '../../domain/delivery/delivery.js';
import { moveOf } from '../../domain/delivery/target.js';
import type { Collection } from '../kernel/collection.js';
import { sortable } from '../kernel/page.js';
import { projection, update, upsert } from '../kernel/projection.js';

/** A broadcast that was told to go. The row is small, so that thousands can be walked at once. */
export interface SendingRow {
  id: string;
  /** By its start, and until then by its acceptance. */
  timeKey: string;
  /** Recipients whose status is unknown. */
  unknown: number;
  hasUnknown: boolean;
  tracking: Tracking;
}

export const sendings: Collection<SendingRow> = {
  name: 'sendings',
  group: 'reporting',
  fields: { timeKey: 'string', hasUnknown: 'boolean' },
  indexes: [['timeKey'], ['hasUnknown', 'timeKey']],
};

export const sendingProjection = projection(broadcast, {
  version: 'sendings-2',
  collections: [sendings],
  project(event, { id }) {
    if (event.type !== 'BroadcastScheduled' && event.type !== 'BroadcastStarted') return [];
    const timeKey = sortable(event.at) + id;
    if (event.type === 'BroadcastStarted') return [update(sendings, id, { timeKey })];
    return [
      upsert(sendings, id, () => ({ id, timeKey, unknown: 0, hasUnknown: false, tracking: trackingOf(event.spec) })),
    ];
  },
});

export const unknownRecipientsProjection = projection(delivery, {
  version: 'unknown-recipients-1',
  collections: [sendings],
  project(event, { id }) {
    if (event.type === 'TargetsPlanned') return [];
    const { targets, from, to } = moveOf(event);
    if (from !== 'unknown' && to !== 'unknown') return [];
    return [
      update(sendings, parseChunkId(id).job, (row) => {
        const unknown = row.unknown + (to === 'unknown' ? targets.length : -targets.length);
        return { unknown, hasUnknown: unknown > 0 };
      }),
    ];
  },
});
