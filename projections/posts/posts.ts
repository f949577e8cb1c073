import { delivery, parseChunkId } from '../../domain/delivery/delivery.js';
import { harmlessRepeatTerms, singleTargetTerms } from '../../domain/delivery/retry-terms.js';
import { evolveTarget, type Target } from '../../domain/delivery/target.js';
import { laneOf } from '../../domain/kernel/sender.js';
import { postDelivery, withOutcome } from '../../domain/posts/post-delivery.js';
import { pinJob, post, type Post, type PostEvent, postIdOf, type PostStatus } from '../../domain/posts/post.js';
import { addressOf } from '../../domain/posts/telegram-chat.js';
import { amendmentChanges } from '../amendments/amendments.js';
import { changeJob, jobs, putJob, timesOf } from '../delivery/jobs.js';
import type { Collection } from '../kernel/collection.js';
import { sortable } from '../kernel/page.js';
import { type Change, projection, upsert } from '../kernel/projection.js';

export interface PostRow {
  id: string;
  post: Post;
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

export const posts: Collection<PostRow> = {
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
export function statusOf(post: Post, target: Target): PostStatus {
  const { status } = withOutcome(post, target);
  return status === 'scheduled' && (target.state === 'sending' || target.mayHaveIt) ? 'publishing' : status;
}

function rowOf(id: string, post: Post, target: Target): PostRow {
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

export const postProjection = projection(post, {
  version: 'publications-3',
  collections: [posts, jobs],
  project: (event, { id }) => [
    upsert(posts, id, (row) => {
      const next = post.evolve(row?.post, event);
      return next && rowOf(id, next, row?.post.job === next.job ? row.target : postDelivery.initial.target);
    }),
    ...jobChanges(event),
  ],
});

export const postDeliveryProjection = projection(delivery, {
  version: 'publication-progress-2',
  collections: [posts],
  project(event, source) {
    const { job } = parseChunkId(source.id);
    const id = postIdOf(job);
    if (id === undefined || event.type === 'TargetsPlanned') return [];
    return [
      upsert(posts, id, (row) =>
        row?.post.job === job ? rowOf(id, row.post, evolveTarget(row.target, event)) : undefined,
      ),
    ];
  },
});

const prompt = {
  rank: 'prompt',
  priority: 0,
  paid: false,
  control: 'run',
} as const;

function jobChanges(event: PostEvent): Change[] {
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
      const { sender, onUnknown } = 'spec' in event ? event.spec : event;
      const lane = laneOf('telegram', sender);
      const times = timesOf(event.sendAt, event.at);
      const strand = `posting ${event.queue}`;
      return [putJob(job, { ...prompt, lane, kind: 'publication', ...times, strand, ...singleTargetTerms(onUnknown) })];
    }
    case 'PublicationChanged': {
      const { sendAt, onUnknown } = event.changes;
      const times = sendAt !== undefined && timesOf(sendAt, event.at);
      return [changeJob(job, (row) => ({ ...times, onUnknown: onUnknown ?? row.onUnknown }))];
    }
    case 'PublicationPublished': {
      if (event.pinIn === undefined) return [stop(job)];
      // In order, so that the latest post ends up on top.
      const terms = { ...timesOf(null, event.at), strand: `pinning ${event.pinIn}`, ...harmlessRepeatTerms };
      return [
        stop(job),
        putJob(pinJob(job), { ...prompt, ...terms, lane: laneOf('telegram', event.sender), kind: 'publication-pin' }),
      ];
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
