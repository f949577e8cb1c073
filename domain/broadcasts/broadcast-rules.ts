import { isCorrectedTo } from '../amendments/amendment.js';
import { mannerOf, type TelegramContent } from '../content/telegram-content.js';
import { type Decision, emit } from '../kernel/aggregate.js';
import { differences } from '../kernel/differences.js';
import type { Reason } from '../kernel/reason.js';
import { refuse, type Refused } from '../kernel/result.js';
import { defaultSender, sentBy } from '../kernel/sender.js';
import {
  type Broadcast,
  type BroadcastEvent,
  type BroadcastSpec,
  channelTraits,
  type Creation,
  isAwaitingApproval,
  type Party,
} from './broadcast.js';
import { withOneTime } from './timing.js';

type Decided = Decision<BroadcastEvent>;

export const noSuchBroadcast = (): Refused => refuse('not-found', 'broadcast-not-found', 'There is no such broadcast');

export const authorSuspended = (): Refused =>
  refuse('conflict', 'author-suspended', 'Its author is suspended: reinstate them first');

const wasRecalled = (): Refused => refuse('conflict', 'broadcast-recalled', 'This broadcast was recalled');

const correctionWaits = (): Refused =>
  refuse(
    'conflict',
    'correction-awaiting-approval',
    'A correction of this broadcast must be approved or rejected first',
  );

const notWhile = ({ status }: Broadcast, action: string): Refused =>
  refuse('conflict', `broadcast-${status}`, `A broadcast whose status is ${status} cannot be ${action}`, {
    details: { status },
  });

export function create(state: Broadcast | undefined, creation: Creation, draft: boolean): Decided {
  return state ? emit() : emit({ type: draft ? 'BroadcastDrafted' : 'BroadcastScheduled', ...creation });
}

/** Only the spec's own keys, since it is stored as it is. */
export function specOf(source: BroadcastSpec): BroadcastSpec {
  const { channel, audience, category, content, sendAt, onUnknown, paid, priority, tracking, name } = source;
  return {
    channel,
    audience,
    category,
    content,
    sendAt,
    onUnknown,
    paid,
    priority,
    ...(tracking && { tracking }),
    ...(name && { name }),
    ...(source.sendAtLocal && { sendAtLocal: source.sendAtLocal }),
    ...mannerOf(source),
    ...sentBy(source.sender),
  };
}

export function send(state: Broadcast, estimate: number, at: number): Decided {
  if (state.status === 'cancelled') return notWhile(state, 'sent');
  if (state.status !== 'draft') return emit();
  return emit({ type: 'BroadcastScheduled', spec: specOf(state), authorId: state.authorId, estimate, at });
}

const changesOptions = ({ poll: before }: TelegramContent, { poll: after }: TelegramContent): boolean =>
  before !== undefined && JSON.stringify(before.options) !== JSON.stringify(after?.options);

export function change(state: Broadcast, changes: Partial<BroadcastSpec>, estimate: number, at: number): Decided {
  const current = {
    name: null,
    silent: false,
    linkPreview: true,
    sendAtLocal: null,
    ...state,
    sender: state.sender ?? defaultSender,
  };
  const changed = differences(current, withOneTime(changes));
  if (Object.keys(changed).length === 0) return emit();
  // The name is only a label, so it may change at any time.
  const fields = Object.keys(changed).filter((field) => field !== 'name');
  if (fields.length > 0 && (state.status === 'done' || state.status === 'cancelled')) return notWhile(state, 'changed');
  for (const field of state.status === 'draft' ? [] : fields) {
    if (field.startsWith('sendAt') && state.startedAt !== null) {
      return refuse(
        'conflict',
        'broadcast-started',
        `${field} cannot change once sending has begun; pause it instead`,
        {
          field,
        },
      );
    }
    if (!['priority', 'sendAt', 'sendAtLocal', 'content'].includes(field)) {
      return refuse('conflict', 'broadcast-not-draft', `${field} can change only in a draft`, { field });
    }
  }
  if (state.startedAt !== null && changes.content && changesOptions(state.content, changes.content)) {
    const message = 'Votes are added up over all copies, so the options cannot change once sending has begun';
    return refuse('conflict', 'poll-not-changeable', message, { field: 'content.poll.options' });
  }
  const event: BroadcastEvent = { type: 'BroadcastChanged', changes: changed, estimate, at };
  if (!fields.includes('content')) return emit(event);
  if (isAwaitingApproval(state) && state.review?.correction) return correctionWaits();
  return state.status === 'rejected' ? emit<BroadcastEvent>(event, { type: 'BroadcastResumed', at }) : emit(event);
}

/**
 * Emits nothing when the sender acts on stale news: a pause, a cancellation or a later time came first. `dueAt` is the
 * time that the sender found to have come, which stays true if the clock is set back.
 */
export function start(state: Broadcast, estimate: number, at: number, dueAt?: number): Decided {
  return state.status === 'scheduled' && ((state.sendAt ?? at) <= at || state.sendAt === dueAt)
    ? emit({ type: 'BroadcastStarted', estimate, at })
    : emit();
}

export const isRunning = ({ status }: Broadcast): boolean => status === 'scheduled' || status === 'sending';

export const isAuthorsToResume = ({ pausedBy = 'author' }: Broadcast): boolean => pausedBy === 'author';

export const isHeldForSuspension = ({ status, cause }: Broadcast): boolean =>
  status === 'paused' && cause?.code === 'author-suspended';

/** The operator's pause takes the place of the author's own, or of a suspension's, so that only the operator lifts it. */
export function pause(state: Broadcast, at: number, by: Party): Decided {
  if (state.status !== 'paused' && !isRunning(state)) return notWhile(state, 'paused');
  const outranks = by === 'operator' && (isAuthorsToResume(state) || isHeldForSuspension(state));
  return isRunning(state) || outranks ? emit({ type: 'BroadcastPaused', by, at }) : emit();
}

/** The service's own pause, which only the operator lifts. */
export const hold = (state: Broadcast, at: number, cause?: Reason): Decided =>
  isRunning(state) ? emit({ type: 'BroadcastPaused', by: 'system', ...(cause && { cause }), at }) : emit();

/** The leader who must still be one for it to go out, if there is such a one. */
export const answerableLeader = ({ authorId, takenOver }: Pick<Broadcast, 'authorId' | 'takenOver'>): string | null =>
  takenOver ? null : authorId;

/** For when its author has been demoted or erased. */
export const holdForLostAuthor = (state: Broadcast, at: number): Decided =>
  answerableLeader(state) === null ? emit() : hold(state, at, { code: 'author-not-leader' });

export function resume(state: Broadcast, at: number, by: Party): Decided {
  if (isRunning(state)) return emit();
  if (state.status !== 'paused' && state.status !== 'failed') return notWhile(state, 'resumed');
  if (isAwaitingApproval(state)) return correctionWaits();
  if (by === 'author' && !isAuthorsToResume(state)) {
    return refuse(
      'forbidden',
      'paused-by-another',
      'Someone else paused this broadcast, so only the operator may resume it',
    );
  }
  return emit({ type: 'BroadcastResumed', at });
}

export function cancel(state: Broadcast, at: number, by: Party): Decided {
  if (state.status === 'cancelled') return emit();
  return state.status === 'done' ? notWhile(state, 'cancelled') : emit({ type: 'BroadcastCancelled', by, at });
}

/** `contentVersion` is the content that was refused, if that is the cause: a refusal of replaced content is old news. */
export function fail(state: Broadcast, cause: Reason, at: number, contentVersion = state.contentVersion): Decided {
  return isRunning(state) && contentVersion === state.contentVersion
    ? emit({ type: 'BroadcastFailed', cause, at })
    : emit();
}

export const complete = (state: Broadcast, at: number): Decided =>
  state.status === 'sending' ? emit({ type: 'BroadcastCompleted', at }) : emit();

/** For when some recipients are pending again. */
export function reopen(state: Broadcast, at: number): Decided {
  if (state.recalled) return wasRecalled();
  if (['cancelled', 'draft', 'rejected'].includes(state.status)) return notWhile(state, 'sent again');
  return state.status === 'done' ? emit({ type: 'BroadcastReopened', at }) : emit();
}

/** For when the sender or a restore finds someone pending in a broadcast that may have ended. */
export const reopenIfDone = (state: Broadcast, at: number): Decided =>
  state.status === 'done' ? reopen(state, at) : emit();

export const notAmendable = ({ channel }: Broadcast): Refused | undefined =>
  channelTraits[channel].amendable
    ? undefined
    : refuse(
        'conflict',
        'channel-not-amendable',
        'Mail that was sent cannot be recalled or corrected; cancel or change the rest instead',
      );

export function recall(state: Broadcast, at: number, by: Party): Decided {
  const refused = notAmendable(state);
  if (refused) return refused;
  if (state.recalled) return emit();
  if (state.status === 'draft') return notWhile(state, 'recalled');
  const recalled: BroadcastEvent = {
    type: 'BroadcastRecalled',
    supersedes: state.correctedTo,
    ...sentBy(state.sender),
    at,
  };
  const ended = state.status === 'done' || state.status === 'cancelled';
  return ended ? emit(recalled) : emit<BroadcastEvent>({ type: 'BroadcastCancelled', by, at }, recalled);
}

/** `copiesLeft` says that a recall could not delete some copies, which may therefore still be corrected. */
export function correct(state: Broadcast, content: TelegramContent, at: number, copiesLeft = false): Decided {
  const refused = notAmendable(state);
  if (refused) return refused;
  if (state.recalled && !copiesLeft) return wasRecalled();
  if (state.status === 'draft') return notWhile(state, 'corrected');
  return isCorrectedTo(state, content) ? emit() : emit(correction(state, content, at));
}

export const correction = (state: Broadcast, content: TelegramContent, at: number): BroadcastEvent => ({
  type: 'BroadcastCorrected',
  content,
  version: state.contentVersion + 1,
  supersedes: state.correctedTo,
  ...sentBy(state.sender),
  at,
});
