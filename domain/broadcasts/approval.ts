import type { TelegramContent } from '../content/telegram-content.js';
import { type Decision, emit } from '../kernel/aggregate.js';
import { refuse, type Refused } from '../kernel/result.js';
import { correction, isRunning } from './broadcast-rules.js';
import { type Broadcast, type BroadcastEvent, type BroadcastStatus, isAwaitingApproval } from './broadcast.js';

type Decided = Decision<BroadcastEvent>;

/** A broadcast that has ended or stopped keeps that status while a correction of it waits, and shows this one. */
export const shownStatus = (state: Broadcast): BroadcastStatus =>
  isAwaitingApproval(state) ? 'awaiting-approval' : state.status;

/** The correction that waits for an administrator. */
export const proposedCorrection = (state: Broadcast): TelegramContent | undefined =>
  isAwaitingApproval(state) ? state.review?.correction : undefined;

/** A correction that already waits stays in the request, unless another takes its place. */
export function request(state: Broadcast, at: number, content = proposedCorrection(state)): BroadcastEvent {
  return {
    type: 'ApprovalRequested',
    number: (state.review?.number ?? 0) + 1,
    ...(content && { correction: content }),
    ...(isRunning(state) && { stops: true }),
    at,
  };
}

/** Neither the sent copies nor the unsent change until it is approved. */
export const propose = (state: Broadcast, content: TelegramContent, at: number): Decided =>
  JSON.stringify(content) === JSON.stringify(proposedCorrection(state)) ? emit() : emit(request(state, at, content));

/** For when its audience has changed although its spec has not. */
export const lapse = (state: Broadcast, at: number): Decided =>
  state.finishedAt === null && (state.approved || isAwaitingApproval(state))
    ? emit({ type: 'ApprovalLapsed', at })
    : emit();

/** Lets it go on, with the correction if one waits. */
export function release(state: Broadcast, type: 'BroadcastApproved' | 'ApprovalWaived', at: number): BroadcastEvent[] {
  const content = proposedCorrection(state);
  const events: BroadcastEvent[] = [...(content ? [correction(state, content, at)] : []), { type, at }];
  const waited = state.status === 'awaiting-approval' || state.status === 'rejected';
  return waited ? [...events, { type: 'BroadcastResumed', at }] : events;
}

function nothingWaits({ review, status }: Broadcast): Refused {
  if (review?.outcome === 'approved') return refuse('conflict', 'already-approved', 'It has been approved already');
  if (review?.outcome === 'rejected') return refuse('conflict', 'already-rejected', 'It has been rejected already');
  return refuse('conflict', 'not-awaiting-approval', `It does not await approval: its status is ${status}`, {
    details: { status },
  });
}

/** `number` is the request that the administrator was shown, if they say. */
export const ifAskedAgain = ({ review }: Broadcast, number: number | undefined): Refused | undefined =>
  number === undefined || number === review?.number
    ? undefined
    : refuse('stale', 'approval-outdated', 'The broadcast has changed since this request for approval');

export function approve(state: Broadcast, at: number): Decided {
  if (isAwaitingApproval(state)) return emit(...release(state, 'BroadcastApproved', at));
  return state.review?.outcome === 'approved' && state.approved ? emit() : nothingWaits(state);
}

/** When only a correction is rejected, the rest go on with the text that was approved before. */
export function reject(state: Broadcast, reason: string, at: number): Decided {
  if (!isAwaitingApproval(state)) return state.review?.reason === reason ? emit() : nothingWaits(state);
  const rejected: BroadcastEvent = { type: 'BroadcastRejected', reason, at };
  const goesOn = state.status === 'awaiting-approval' && state.approved;
  return goesOn ? emit<BroadcastEvent>(rejected, { type: 'BroadcastResumed', at }) : emit(rejected);
}
