import { delivery, parseChunkId } from '../../domain/delivery/delivery.js';
import { evolveTarget, planned } from '../../domain/delivery/target.js';
import { message, type MessageEvent } from '../../domain/messages/message.js';
import {
  type MessageStatus,
  notPlanned,
  type Progress,
  type Standing,
  statusOf,
} from '../../domain/messages/status.js';
import type { Collection } from '../kernel/collection.js';
import { sortable } from '../kernel/page.js';
import { projection, update, upsert } from '../kernel/projection.js';

/** Finds single messages by status. It is kept apart from their rows, whose content would be written again at each step. */
interface StatusRow {
  id: string;
  /** Empty, with no status, for a job of one target that is no message, or whose erased stream is still to come. */
  createdKey: string;
  subscriberId?: string;
  status?: MessageStatus;
  standing?: Standing;
  progress: Progress;
}

export const messageStatusRows: Collection<StatusRow> = {
  name: 'messageStatuses',
  group: 'reporting',
  fields: { status: 'string', createdKey: 'string', subscriberId: 'string' },
  indexes: [['status', 'createdKey', 'subscriberId']],
};

const blank = (id: string): StatusRow => ({ id, createdKey: '', progress: notPlanned });

const withStatus = (row: StatusRow): StatusRow =>
  row.standing ? { ...row, status: statusOf(row.standing, row.progress) } : row;

function afterOwn(row: StatusRow, event: MessageEvent): StatusRow {
  const made = message.evolve(undefined, event);
  if (made) {
    const { createdAt, subscriberId, cancelled, erased } = made;
    const standing = { cancelled, stoppedBy: null, erased };
    return { ...row, createdKey: sortable(createdAt) + row.id, subscriberId, standing };
  }
  const cancelled = event.type === 'MessageCancelled' || row.standing?.cancelled === true;
  return { ...row, standing: { cancelled, stoppedBy: event.type === 'MessageStopped' ? event.cause : null } };
}

export const messageStatusProjection = projection(message, {
  version: 'message-statuses-1',
  collections: [messageStatusRows],
  project: (event, { id }) => [upsert(messageStatusRows, id, (row) => withStatus(afterOwn(row ?? blank(id), event)))],
});

export const messageProgressProjection = projection(delivery, {
  version: 'message-progress-1',
  collections: [messageStatusRows],
  project(event, { id }) {
    // A message has one chunk, so all but the start of a broadcast is passed over.
    if (!id.endsWith('-0')) return [];
    const { job } = parseChunkId(id);
    if (event.type === 'TargetsPlanned') {
      return event.targets.length === 1 ? [upsert(messageStatusRows, job, (row) => row ?? blank(job))] : [];
    }
    return [
      update(messageStatusRows, job, (row) => {
        const { state, mayHaveIt } = evolveTarget({ ...planned(''), ...row.progress }, event);
        return withStatus({ ...row, progress: { state, mayHaveIt } });
      }),
    ];
  },
});
