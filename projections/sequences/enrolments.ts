import { delivery, parseChunkId } from '../../domain/delivery/delivery.js';
import { entryOf, isPending, moveOf, subscriberOf, targetFor } from '../../domain/delivery/target.js';
import {
  type Enrolment,
  enrolment,
  enrolmentId,
  type EnrolmentKey,
  isUnderWay,
  parseEnrolmentId,
} from '../../domain/sequences/enrolment.js';
import { parseStepJob, stepJob } from '../../domain/sequences/step.js';
import { jobs, offerTarget } from '../delivery/jobs.js';
import type { Collection, Documents } from '../kernel/collection.js';
import { findEvery } from '../kernel/find-every.js';
import { sortable } from '../kernel/page.js';
import { type Change, projection, upsert } from '../kernel/projection.js';

export interface EnrolmentRow extends Enrolment, EnrolmentKey {
  id: string;
  revision: number;
  /** How far their copy of a sending step has come. Someone who has left is still planned, and then skipped. */
  copy?: 'offered' | 'pending' | 'settled';
  sentAt?: number;
  /** Whose turn it is to act on it: the sequence's id, the id of its step's job, or nobody's. */
  queue?: string;
  /** Its place in that queue, by time. */
  dueKey?: string;
}

export const enrolments: Collection<EnrolmentRow> = {
  name: 'enrolments',
  fields: {
    queue: 'string',
    dueKey: 'string',
    subscriberId: 'string',
    sequenceId: 'string',
    step: 'string',
    status: 'string',
  },
  indexes: [['queue', 'dueKey'], ['subscriberId'], ['sequenceId', 'step', 'status']],
  totals: [['sequenceId', 'step', 'status']],
};

export const enrolmentOfTarget = (sequenceId: string, target: string): string =>
  enrolmentId({ sequenceId, entry: entryOf(target), subscriberId: subscriberOf(target) });

function queued(row: EnrolmentRow): EnrolmentRow {
  const { sequenceId, subscriberId, entry, step, copy, dueAt = 0, movedAt } = row;
  const keyAt = (time: number): string => sortable(time) + targetFor(subscriberId, entry);
  if (copy === 'offered') return { ...row, queue: stepJob(sequenceId, step), dueKey: keyAt(movedAt) };
  return isUnderWay(row) && copy !== 'pending'
    ? { ...row, queue: sequenceId, dueKey: keyAt(dueAt) }
    : { ...row, queue: undefined, dueKey: undefined };
}

export const enrolmentProjection = projection(enrolment, {
  version: 'enrolments-1',
  collections: [enrolments, jobs],
  project(event, { id, revision }) {
    const key = parseEnrolmentId(id);
    const place = 'place' in event ? event.place : undefined;
    const offered = place?.status === 'sending';
    const own = upsert(enrolments, id, (row) => {
      const next = enrolment.evolve(row, event);
      const copy = place && { copy: offered ? ('offered' as const) : undefined, sentAt: undefined };
      return next && queued({ ...next, ...key, id, revision, ...copy });
    });
    return offered ? [own, offerTarget(stepJob(key.sequenceId, place.step))] : [own];
  },
});

/** A step's ledger tells when each person may go on, so no event has to repeat that. */
export const stepCopyProjection = projection(delivery, {
  version: 'step-copies-1',
  collections: [enrolments],
  project(event, { id }) {
    const step = parseStepJob(parseChunkId(id).job);
    if (!step) return [];
    const change = (targets: readonly string[], changes: Partial<EnrolmentRow>): Change[] =>
      targets.map((target) =>
        upsert(enrolments, enrolmentOfTarget(step.sequenceId, target), (row) =>
          row?.step === step.stepId ? queued({ ...row, ...changes }) : undefined,
        ),
      );
    if (event.type === 'TargetsPlanned') return change(event.targets, { copy: 'pending' });
    const { targets, from, to } = moveOf(event);
    const sentAt = 'at' in event && to === 'sent' ? event.at : undefined;
    return isPending(from) && !isPending(to) ? change(targets, { copy: 'settled', sentAt }) : [];
  },
});

/** The first in a queue. Without `dueBy`, they need not be due yet. */
export const firstIn = (documents: Documents, queue: string, limit: number, dueBy?: number): Promise<EnrolmentRow[]> =>
  documents.find(enrolments, {
    where: [
      { field: 'queue', eq: queue },
      ...(dueBy === undefined ? [] : [{ field: 'dueKey', lt: sortable(dueBy + 1) }]),
    ],
    orderBy: 'dueKey',
    limit,
  });

export const enrolmentsOf = (documents: Documents, subscriberIds: readonly string[]): Promise<EnrolmentRow[]> =>
  findEvery(documents, enrolments, { where: [{ field: 'subscriberId', in: subscriberIds }], orderBy: 'id' }, 5000);
