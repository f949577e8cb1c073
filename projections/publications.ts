import { delivery, parseChunkId } from '../domain/delivery.js';
import { progress, withOutcome } from '../domain/publication-progress.js';
import {
  pinJob,
  type PostStatus,
  type Publication,
  publication,
  type PublicationEvent,
  publicationOf,
} from '../domain/publication.js';
import { evolveTarget, type Target } from '../domain/target.js';
import { addressOf } from '../domain/telegram-chat.js';
import { amendmentChanges } from './amendments.js';
import type { Collection } from './collection.js';
import { changeJob, jobs, putJob } from './jobs.js';
import { sortable } from './page.js';
import { type Change, projection, upsert } from './projection.js';

export interface PublicationRow {
  id: string;
  post: Publication;
  /** From the delivery stream of the post's current job. */
  target: Target;
  status: PostStatus;
  chat: string;
  seriesId: string | null;
  timeKey: string;
  /** When a waiting post must be ended unsent. */
  lapseKey: string | null;
  noticeKey: string | null;
}

export const publications: Collection<PublicationRow> = {
  name: 'publications',
  fields: {
    status: 'string',
    chat: 'string',
    seriesId: 'string',
    timeKey: 'string',
    lapseKey: 'string',
    noticeKey: 'string',
  },
  indexes: [
    ['timeKey'],
    ['status', 'timeKey'],
    ['chat', 'timeKey', 'status'],
    ['seriesId', 'timeKey', 'status'],
    ['lapseKey'],
    ['noticeKey'],
  ],
};

/** The delivery stream is ahead of the post's own, so it has the last word. */
export function statusOf(post: Publication, target: Target): PostStatus {
  const { status } = withOutcome(post, target);
  return status === 'scheduled' && (target.state === 'sending' || target.mayHaveIt) ? 'publishing' : status;
}

function rowOf(id: string, post: Publication, target: Target): PublicationRow {
  const lapsesAt = post.recalled ? 0 : post.expiresAt;
  const [notice] = post.notices;
  return {
    id,
    post,
    target,
    status: statusOf(post, target),
    chat: addressOf(post.chatId),
    seriesId: post.seriesId,
    timeKey: sortable(post.sendAt) + sortable(post.createdAt) + id,
    lapseKey: post.status === 'scheduled' && lapsesAt !== null ? sortable(lapsesAt) + id : null,
    noticeKey: notice ? sortable(notice.at) + id : null,
  };
}

export const publicationProjection = projection(publication, {
  version: 'publications-1',
  collections: [publications, jobs],
  project: (event, { id }) => [
    upsert(publications, id, (row) => {
      const post = publication.evolve(row?.post, event);
      return post && rowOf(id, post, row?.post.job === post.job ? row.target : progress.initial.target);
    }),
    ...jobChanges(event),
  ],
});

export const publicationProgressProjection = projection(delivery, {
  version: 'publication-progress-1',
  collections: [publications],
  project(event, source) {
    const { job } = parseChunkId(source.id);
    const id = publicationOf(job);
    if (id === undefined || event.type === 'TargetsPlanned') return [];
    return [
      upsert(publications, id, (row) =>
        row?.post.job === job ? rowOf(id, row.post, evolveTarget(row.target, event)) : undefined,
      ),
    ];
  },
});

const prompt = {
  lane: 'telegram',
  rank: 'prompt',
  priority: 0,
  paid: false,
  patience: 'a-day',
  control: 'run',
} as const;

function jobChanges(event: PublicationEvent): Change[] {
  if (!('job' in event)) return [];
  const { job } = event;
  // Even for a published post: one that was resolved so by hand may still have its target waiting.
  const stop = (id: string): Change => changeJob(id, () => ({ control: 'stop' }));
  const source = { id: job, kind: 'publication', rank: 'prompt' } as const;
  switch (event.type) {
    case 'OccurrenceSkipped':
      return [];
    case 'PublicationScheduled':
    case 'PublicationRetried': {
      const { onUnknown } = 'spec' in event ? event.spec : event;
      const sequence = `posting ${event.queue}`;
      return [putJob(job, { ...prompt, kind: 'publication', dueAt: event.sendAt, sequence, onUnknown })];
    }
    case 'PublicationChanged': {
      const { sendAt, onUnknown } = event.changes;
      return [changeJob(job, (row) => ({ dueAt: sendAt ?? row.dueAt, onUnknown: onUnknown ?? row.onUnknown }))];
    }
    case 'PublicationPublished': {
      if (event.pinIn === undefined) return [stop(job)];
      // Pinning twice does no harm. In order, so that the latest post ends up on top.
      const terms = { dueAt: event.at, sequence: `pinning ${event.pinIn}`, onUnknown: 'resend' } as const;
      return [stop(job), putJob(pinJob(job), { ...prompt, ...terms, kind: 'publication-pin' })];
    }
    case 'PublicationFailed':
    case 'PublicationInDoubt':
    case 'PublicationCancelled':
      return [stop(job)];
    case 'PublicationPinned':
    case 'PinFailed':
      return [stop(pinJob(job))];
    case 'PublicationRecalled':
      return amendmentChanges(source, undefined, event);
    case 'PublicationCorrected':
      return amendmentChanges(source, event.version, event);
  }
}
