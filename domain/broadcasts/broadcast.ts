import type { Amended, AmendmentRequest } from '../amendments/amendment.js';
import type { Audience } from '../audiences/audience.js';
import type { Content } from '../content/mail-content.js';
import type { Manner, TelegramContent } from '../content/telegram-content.js';
import type { OnUnknown } from '../delivery/delivery.js';
import type { RetryTerms } from '../delivery/retry-terms.js';
import type { Aggregate } from '../kernel/aggregate.js';
import type { ChannelName } from '../kernel/channel.js';
import type { Reason } from '../kernel/reason.js';
import type { Category } from '../people/consent.js';

export interface Tracking {
  opens: boolean;
  clicks: boolean;
}

interface ChannelTraits extends Pick<RetryTerms, 'patience'> {
  /** Whether a sent copy can be deleted or edited. */
  amendable: boolean;
  /** Whether one address takes only so many messages a second. */
  pacedByAddress: boolean;
  /** Whether news of a copy, such as a bounce, comes after sending even if nothing is tracked. */
  reportsBack: boolean;
  /** What is tracked unless the broadcast says otherwise. */
  tracking: Tracking;
}

export const channelTraits: Record<ChannelName, ChannelTraits> = {
  telegram: {
    patience: 'three-refusals',
    amendable: true,
    pacedByAddress: true,
    reportsBack: false,
    tracking: { opens: false, clicks: false },
  },
  email: {
    patience: 'a-day',
    amendable: false,
    pacedByAddress: false,
    reportsBack: true,
    tracking: { opens: true, clicks: true },
  },
};

export const retryTermsOf = ({ channel, onUnknown }: BroadcastSpec): RetryTerms => ({
  onUnknown,
  patience: channelTraits[channel].patience,
});

export const trackingOf = ({ channel, tracking }: Pick<BroadcastSpec, 'channel' | 'tracking'>): Tracking => {
  const usual = channelTraits[channel].tracking;
  return { opens: usual.opens && tracking?.opens !== false, clicks: tracking?.clicks ?? usual.clicks };
};

export interface BroadcastSpec extends Manner {
  /** What lists and reports call it. Recipients never see it. */
  name?: string | null;
  channel: ChannelName;
  sender?: string;
  audience: Audience;
  category: Category;
  /** Of the channel's own kind. */
  content: Content;
  tracking?: Partial<Tracking>;
  /** Null means at once, unless there is a `sendAtLocal`. */
  sendAt: number | null;
  /** What each person's clock shows when they get it, as `2027-01-10T10:00`. */
  sendAtLocal?: string | null;
  onUnknown: OnUnknown;
  paid: boolean;
  priority: number;
}

export interface Creation {
  spec: BroadcastSpec;
  /** The leader who wrote it in the bot, or null for the operator. */
  authorId: string | null;
  /** How many people it would reach now. */
  estimate: number;
  at: number;
}

/** Who stopped a broadcast. Format 1 did not say. */
export type Party = 'author' | 'operator' | 'system';

export type BroadcastEvent =
  | ({ type: 'BroadcastDrafted' } & Creation)
  | ({ type: 'BroadcastScheduled' } & Creation)
  | { type: 'BroadcastChanged'; changes: Partial<BroadcastSpec>; estimate: number; at: number }
  | { type: 'BroadcastStarted'; estimate: number; at: number }
  | { type: 'BroadcastPaused'; by?: Party; cause?: Reason; at: number }
  | { type: 'BroadcastResumed'; at: number }
  | { type: 'BroadcastFailed'; cause: Reason; at: number }
  | { type: 'BroadcastCancelled'; by?: Party; at: number }
  | { type: 'BroadcastCompleted'; at: number }
  | { type: 'BroadcastReopened'; at: number }
  | ({ type: 'BroadcastRecalled' } & AmendmentRequest)
  | ({ type: 'BroadcastCorrected'; content: TelegramContent; version: number } & AmendmentRequest)
  /** `stops` says that it was scheduled or sending until then. */
  | { type: 'ApprovalRequested'; number: number; correction?: TelegramContent; stops?: true; at: number }
  | { type: 'BroadcastApproved'; at: number }
  | { type: 'BroadcastRejected'; reason: string; at: number }
  /** The policy stopped asking for approval while it waited. */
  | { type: 'ApprovalWaived'; at: number }
  /** A whole team was moved into its audience. */
  | { type: 'ApprovalLapsed'; at: number };

export const reviewOutcomes = ['awaiting', 'approved', 'rejected', 'waived', 'withdrawn'] as const;

/** The latest request for an administrator's approval. */
export interface Review {
  /** Rises with each request, so an answer to an earlier one decides nothing. */
  number: number;
  outcome: (typeof reviewOutcomes)[number];
  requestedAt: number;
  /** What the sent copies, and the unsent, are to say. */
  correction?: TelegramContent;
  /** Why it was rejected. */
  reason?: string;
}

export const broadcastStatuses = [
  'draft',
  'scheduled',
  'sending',
  'paused',
  'done',
  'cancelled',
  'failed',
  'awaiting-approval',
  'rejected',
] as const;
export type BroadcastStatus = (typeof broadcastStatuses)[number];

/** Nothing more goes out unless someone retries or changes it. */
export const endedStatuses: readonly BroadcastStatus[] = ['done', 'cancelled', 'rejected'];

export interface Broadcast extends BroadcastSpec, Amended {
  status: BroadcastStatus;
  authorId: string | null;
  contentVersion: number;
  estimate: number;
  /** Why it is `failed` or `rejected`, or was `paused` by the service itself. */
  cause: Reason | null;
  createdAt: number;
  /** When it was told to go: its place in the queue if it has no `sendAt`. */
  acceptedAt: number;
  startedAt: number | null;
  pausedBy?: Party;
  resumedAt?: number;
  /** The operator has let it go on although its author no longer leads. */
  takenOver?: true;
  review?: Review;
  /** An administrator has approved it as it now is. */
  approved?: boolean;
  finishedAt: number | null;
}

type State = Broadcast | undefined;

export const isAwaitingApproval = ({ review }: Broadcast): boolean => review?.outcome === 'awaiting';

/** Readers see neither a broadcast's name nor its priority. */
export const needsNewApproval = (event: BroadcastEvent): boolean =>
  event.type === 'BroadcastChanged'
    ? Object.keys(event.changes).some((field) => field !== 'name' && field !== 'priority')
    : event.type === 'BroadcastCorrected' || event.type === 'ApprovalLapsed';

const reviewEnded = (state: Broadcast, outcome: Review['outcome'], reason?: string): Broadcast =>
  state.review?.outcome === 'awaiting' ? { ...state, review: { ...state.review, outcome, reason } } : state;

function evolve(before: State, event: BroadcastEvent): State {
  const state = before?.approved && needsNewApproval(event) ? { ...before, approved: false } : before;
  if (event.type === 'BroadcastDrafted' || event.type === 'BroadcastScheduled') {
    return {
      ...event.spec,
      status: event.type === 'BroadcastDrafted' ? 'draft' : 'scheduled',
      authorId: event.authorId,
      contentVersion: state?.contentVersion ?? 1,
      estimate: event.estimate,
      cause: null,
      createdAt: state?.createdAt ?? event.at,
      acceptedAt: event.at,
      startedAt: null,
      finishedAt: null,
    };
  }
  if (!state) return state;
  switch (event.type) {
    case 'BroadcastChanged': {
      const contentVersion = state.contentVersion + (event.changes.content ? 1 : 0);
      return { ...state, ...event.changes, contentVersion, estimate: event.estimate };
    }
    case 'BroadcastStarted':
      return { ...state, status: 'sending', estimate: event.estimate, startedAt: event.at };
    case 'BroadcastPaused':
      return { ...state, status: 'paused', pausedBy: event.by, cause: event.cause ?? null };
    case 'BroadcastResumed': {
      const status = state.startedAt === null ? 'scheduled' : 'sending';
      const takenOver = state.cause?.code === 'author-not-leader' || state.takenOver;
      return { ...state, status, cause: null, pausedBy: undefined, resumedAt: event.at, takenOver };
    }
    case 'BroadcastFailed':
      return { ...state, status: 'failed', cause: event.cause };
    case 'BroadcastCancelled':
      return { ...reviewEnded(state, 'withdrawn'), status: 'cancelled', finishedAt: event.at };
    case 'BroadcastCompleted':
      return { ...state, status: 'done', finishedAt: event.at };
    case 'BroadcastReopened':
      return { ...state, status: 'sending', finishedAt: null };
    case 'BroadcastRecalled':
      return { ...reviewEnded(state, 'withdrawn'), recalled: true };
    case 'ApprovalRequested': {
      const { number, correction, stops, at } = event;
      const review = { number, outcome: 'awaiting', requestedAt: at, correction } as const;
      return { ...state, review, status: stops ? 'awaiting-approval' : state.status };
    }
    case 'BroadcastApproved':
      return { ...reviewEnded(state, 'approved'), approved: true };
    case 'BroadcastRejected': {
      const rejected = reviewEnded(state, 'rejected', event.reason);
      if (state.status !== 'awaiting-approval') return rejected;
      return { ...rejected, status: 'rejected', cause: { code: 'rejected', detail: event.reason } };
    }
    case 'ApprovalWaived':
      return reviewEnded(state, 'waived');
    case 'ApprovalLapsed':
      return state;
    case 'BroadcastCorrected': {
      const { content, version } = event;
      return {
        ...state,
        content,
        contentVersion: version,
        correctedTo: version,
        correctedContent: content,
        correctedAfterRecall: state.recalled,
      };
    }
  }
}

export const broadcast: Aggregate<State, BroadcastEvent> = { prefix: 'broadcast', initial: undefined, evolve };
