import { shownStatus } from '../../domain/broadcasts/approval.js';
import {
  type Broadcast,
  broadcast,
  type BroadcastEvent,
  type BroadcastStatus,
  retryTermsOf,
} from '../../domain/broadcasts/broadcast.js';
import { earliestStart } from '../../domain/broadcasts/timing.js';
import { laneOf } from '../../domain/kernel/sender.js';
import { amendmentChanges } from '../amendments/amendments.js';
import { changeJob, jobs, type JobTerms, putJob, timesOf } from '../delivery/jobs.js';
import type { Collection } from '../kernel/collection.js';
import { sortable } from '../kernel/page.js';
import { type Change, projection, upsert } from '../kernel/projection.js';

export interface BroadcastRow extends Broadcast {
  id: string;
  createdKey: string;
  lane: string;
  shownStatus: BroadcastStatus;
}

export const broadcasts: Collection<BroadcastRow> = {
  name: 'broadcasts',
  fields: { createdKey: 'string', authorId: 'string', status: 'string', shownStatus: 'string', lane: 'string' },
  indexes: [
    ['createdKey'],
    ['authorId', 'createdKey', 'lane'],
    ['status', 'createdKey'],
    ['shownStatus', 'createdKey'],
  ],
};

export const broadcastProjection = projection(broadcast, {
  version: 'broadcasts-6',
  collections: [broadcasts, jobs],
  project: (event, { id }) => [
    upsert(broadcasts, id, (row) => {
      const next = broadcast.evolve(row, event);
      return (
        next && {
          ...next,
          id,
          createdKey: sortable(next.createdAt) + id,
          lane: laneOf(next.channel, next.sender),
          shownStatus: shownStatus(next),
        }
      );
    }),
    ...jobChanges(id, event),
  ],
});

function jobChanges(id: string, event: BroadcastEvent): Change[] {
  const control = (to: JobTerms['control']): Change[] => [changeJob(id, () => ({ control: to }))];
  switch (event.type) {
    case 'BroadcastDrafted':
    case 'BroadcastApproved':
    case 'BroadcastRejected':
    case 'ApprovalWaived':
    case 'ApprovalLapsed':
      return [];
    case 'ApprovalRequested':
      return event.stops ? control('hold') : [];
    case 'BroadcastScheduled': {
      const { channel, sender, priority, paid } = event.spec;
      const terms = {
        lane: laneOf(channel, sender),
        priority,
        paid,
        ...retryTermsOf(event.spec),
        ...timesOf(earliestStart(event.spec), event.at),
      };
      return [putJob(id, { ...terms, kind: 'broadcast', rank: 'bulk', control: 'run' })];
    }
    case 'BroadcastChanged': {
      const { priority, sendAt, sendAtLocal } = event.changes;
      const moved = sendAt !== undefined || sendAtLocal !== undefined;
      return [
        changeJob(id, (job) => ({
          priority: priority ?? job.priority,
          // The job may be asleep until its first zone reaches the old time, so it is woken to work out the new one.
          ...(moved && {
            ...timesOf(earliestStart(event.changes), event.at),
            resumesAt: 0,
            requeues: job.requeues + 1,
          }),
        })),
      ];
    }
    case 'BroadcastStarted':
      return [changeJob(id, () => ({ control: 'run', startsAt: 0 }))];
    case 'BroadcastResumed':
    case 'BroadcastReopened':
      return control('run');
    case 'BroadcastPaused':
    case 'BroadcastFailed':
      return control('hold');
    case 'BroadcastCancelled':
      return control('stop');
    case 'BroadcastCompleted':
      return control('finished');
    case 'BroadcastRecalled':
      return [...control('stop'), ...amendmentChanges({ id, kind: 'broadcast', rank: 'bulk' }, undefined, event)];
    case 'BroadcastCorrected':
      return amendmentChanges({ id, kind: 'broadcast', rank: 'bulk' }, event.version, event);
  }
}
