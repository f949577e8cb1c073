import type { Amended, AmendmentRequest } from '../amendments/amendment.js';
import type { TelegramContent } from '../content/telegram-content.js';
import type { OnUnknown } from '../delivery/delivery.js';
import type { Aggregate } from '../kernel/aggregate.js';
import type { Reason } from '../kernel/reason.js';
import type { ChatId } from './telegram-chat.js';

/** What a post and a series have in common. */
export interface PostSpec {
  sender?: string;
  chatId: ChatId;
  content: TelegramContent;
  silent: boolean;
  pin: boolean;
  linkPreview: boolean;
  /** Clicks on its links are counted. */
  tracking?: boolean;
  topicId: number | null;
  onUnknown: OnUnknown;
  expiresAt: number | null;
}

export interface Origin {
  authorId: string | null;
  /** Posts go out in order within it: the chat's id if that was known, else its address. */
  queue: string;
}

export interface Creation extends Origin {
  spec: PostSpec;
  sendAt: number;
  seriesId: string | null;
  at: number;
}

export type PostChanges = Partial<Omit<PostSpec, 'sender' | 'chatId'> & { sendAt: number }>;

/** A post is sent by one job, and by a fresh one each time that someone asks for another try. */
export const postJob = (id: string, round: number, at: number): string =>
  // Jobs that are due together go in the order of their ids, which is thus the order of acceptance.
  `post.${at.toString(36).padStart(9, '0')}.${round}.${id}`;

export const pinJob = (job: string): string => `${job}.pin`;

export const isPinJob = (job: string): boolean => job.endsWith(pinJob(''));

/** The post that a sending or pinning job belongs to. */
export const postIdOf = (job: string): string | undefined => /^post\.\w+\.\d+\.(.+?)(?:\.pin)?$/.exec(job)?.[1];

/** The one target of a post's jobs. */
export const theChat = 'chat';

/** Permission for one attempt, recorded before it. A cancellation or a change at the same moment conflicts with it. */
interface Claim {
  /** Which of the job's attempts, from 1. */
  attempt: number;
  address: string;
  at: number;
}

export type PostEvent =
  | ({ type: 'PublicationScheduled'; job: string } & Creation)
  | ({ type: 'OccurrenceSkipped'; job: string; reason: Reason } & Creation)
  | { type: 'PublicationChanged'; job: string; changes: PostChanges; at: number }
  | ({ type: 'PublicationClaimed' } & Claim)
  | { type: 'PublicationPublished'; job: string; messageIds: number[]; pinIn?: string; sender?: string; at: number }
  | { type: 'PublicationFailed'; job: string; reason: Reason; at: number }
  | { type: 'PublicationInDoubt'; job: string; reason: Reason; at: number }
  | { type: 'PublicationCancelled'; job: string; reason: Reason | null; at: number }
  | {
      type: 'PublicationRetried';
      job: string;
      queue: string;
      sender?: string;
      onUnknown: OnUnknown;
      sendAt: number;
      at: number;
    }
  | { type: 'PublicationPinned'; job: string }
  | { type: 'PinFailed'; job: string; reason: Reason; at: number }
  | ({ type: 'PublicationRecalled'; job: string } & AmendmentRequest)
  | ({ type: 'PublicationCorrected'; job: string; content: TelegramContent; version: number } & AmendmentRequest)
  | { type: 'NoticeGiven'; number: number };

/** Something that the author has not been told yet. */
export interface Notice {
  /** Counts from 1 within the post. */
  number: number;
  kind: 'failed' | 'unknown' | 'skipped' | 'pin-failed';
  reason: Reason;
  at: number;
}

export const postStatuses = ['scheduled', 'publishing', 'published', 'unknown', 'failed', 'cancelled'] as const;
export type PostStatus = (typeof postStatuses)[number];

export interface Post extends PostSpec, Origin, Amended {
  /** Whether a scheduled one is `publishing` is known only to its delivery stream. */
  status: Exclude<PostStatus, 'publishing'>;
  reason: Reason | null;
  sendAt: number;
  seriesId: string | null;
  contentVersion: number;
  job: string;
  round: number;
  claim: Claim | null;
  /** Earlier rounds that may have left a copy. */
  earlierDoubts: number;
  messageIds: number[];
  pinning: { status: 'pending' | 'pinned' | 'failed'; reason: Reason | null } | null;
  notices: Notice[];
  lastNotice: number;
  createdAt: number;
  publishedAt: number | null;
}

const maxNotices = 20;

function noticed(state: Post, kind: Notice['kind'], { reason, at }: Pick<Notice, 'reason' | 'at'>): Post {
  const number = state.lastNotice + 1;
  return { ...state, lastNotice: number, notices: [...state.notices, { number, kind, reason, at }].slice(-maxNotices) };
}

/** Once a doubt is settled, the author need not be asked about it. */
const settled = (state: Post): Post => ({
  ...state,
  notices: state.notices.filter(({ kind }) => kind !== 'unknown'),
});

const created = ({ spec, sendAt, authorId, queue, seriesId, job, at }: Creation & { job: string }): Post => ({
  ...spec,
  status: 'scheduled',
  reason: null,
  sendAt,
  authorId,
  queue,
  seriesId,
  contentVersion: 1,
  job,
  round: 1,
  claim: null,
  earlierDoubts: 0,
  messageIds: [],
  pinning: null,
  notices: [],
  lastNotice: 0,
  createdAt: at,
  publishedAt: null,
});

export function evolvePost(state: Post, event: PostEvent): Post {
  switch (event.type) {
    case 'PublicationScheduled':
      return created(event);
    case 'OccurrenceSkipped':
      return noticed({ ...created(event), status: 'cancelled', reason: event.reason }, 'skipped', event);
    case 'PublicationChanged':
      return { ...state, ...event.changes, contentVersion: state.contentVersion + (event.changes.content ? 1 : 0) };
    case 'PublicationClaimed':
      return { ...state, claim: { attempt: event.attempt, address: event.address, at: event.at } };
    case 'PublicationPublished': {
      const { messageIds, pinIn, at } = event;
      const pinning = pinIn === undefined ? null : ({ status: 'pending', reason: null } as const);
      return { ...settled(state), status: 'published', reason: null, messageIds, pinning, publishedAt: at };
    }
    case 'PublicationFailed':
      return noticed({ ...state, status: 'failed', reason: event.reason }, 'failed', event);
    case 'PublicationInDoubt':
      return noticed({ ...state, status: 'unknown', reason: event.reason }, 'unknown', event);
    case 'PublicationCancelled':
      return { ...settled(state), status: 'cancelled', reason: event.reason };
    case 'PublicationRetried':
      return {
        ...settled(state),
        status: 'scheduled',
        reason: null,
        sendAt: event.sendAt,
        job: event.job,
        round: state.round + 1,
        claim: null,
        earlierDoubts: state.earlierDoubts + (state.status === 'unknown' ? 1 : 0),
        correctedTo: undefined,
      };
    case 'PublicationPinned':
      return { ...state, pinning: { status: 'pinned', reason: null } };
    case 'PinFailed': {
      const failed: Post = { ...state, pinning: { status: 'failed', reason: event.reason } };
      return state.recalled ? failed : noticed(failed, 'pin-failed', event);
    }
    case 'PublicationRecalled':
      return { ...state, recalled: true };
    case 'PublicationCorrected':
      return {
        ...state,
        content: event.content,
        contentVersion: event.version,
        correctedTo: event.version,
        correctedAfterRecall: state.recalled,
      };
    case 'NoticeGiven':
      return { ...state, notices: state.notices.filter(({ number }) => number !== event.number) };
  }
}

export const post: Aggregate<Post | undefined, PostEvent> = {
  prefix: 'publication',
  initial: undefined,
  evolve(state, event) {
    if (state) return evolvePost(state, event);
    return 'spec' in event ? evolvePost(created(event), event) : undefined;
  },
};
