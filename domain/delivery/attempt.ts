import { type Decision, emit } from '../kernel/aggregate.js';
import type { Reason } from '../kernel/reason.js';
import { hourMs } from '../kernel/wall-clock.js';
import { type Chunk, type DeliveryEvent, targetOf } from './delivery.js';
import type { RetryTerms } from './retry-terms.js';
import { isPending, type Target, type TargetEvent } from './target.js';

/** What an attempt's outcome means for its target, once it is known whether the trouble was the target's or the lane's. */
export type Verdict =
  | { kind: 'delivered'; messageIds: number[]; chatId?: number; pollId?: string }
  | { kind: 'failed'; reason: Reason }
  /** The trouble was not this target's, so it waits again and nothing counts against it. */
  | { kind: 'released'; reachedProvider: boolean; reason?: Reason }
  /**
   * The provider told us to slow down for this target alone. Unless that is `certain`, our own pace may be the cause,
   * and our pace must never make a recipient fail.
   */
  | { kind: 'singled-out'; reason: Reason; retryAfterMs: number; certain: boolean }
  /** The message may or may not have arrived. With `outage`, the whole lane was down at the time. */
  | { kind: 'in-doubt'; reason: Reason; outage: boolean; resendAfterMs?: number };

/** After this many attempts in doubt, the target's status becomes `unknown`. */
const maxDoubts = 3;
/** A doubt during an outage does not count towards `maxDoubts`. It may still have left a copy, so it has its own limit. */
const maxForgiven = 5;

/** `at` is the time of day for a delivery. Any other verdict may set a wait, and takes the lane's clock. */
export function settle(
  chunk: Chunk,
  id: string,
  verdict: Verdict,
  policy: RetryTerms,
  at: number,
): Decision<DeliveryEvent> {
  const target = targetOf(chunk, id);
  if (target?.state === 'sending') return emit(eventFor(target, verdict, policy, at));
  // A click on the copy has got here before the provider's answer, which alone has the ids that a recall needs.
  const lacksIds = target?.state === 'sent' && !target.messageIds?.length;
  return lacksIds && verdict.kind === 'delivered' && verdict.messageIds.length > 0
    ? emit({ type: 'MessageIdsLearned', target: id, messageIds: verdict.messageIds })
    : emit();
}

/** An outage is recognised only after several doubts. This takes back one that was counted before then. */
export function forgive(chunk: Chunk, id: string): Decision<DeliveryEvent> {
  const { state, doubts = 0, forgiven = 0 } = targetOf(chunk, id) ?? {};
  return isPending(state) && doubts > 0 && forgiven < maxForgiven
    ? emit({ type: 'DoubtForgiven', target: id })
    : emit();
}

function eventFor(target: Target, verdict: Verdict, policy: RetryTerms, at: number): TargetEvent {
  const { id, doubts = 0, forgiven = 0, refusals = 0, refusedSince = at } = target;
  switch (verdict.kind) {
    case 'delivered': {
      const { messageIds, chatId, pollId } = verdict;
      return {
        type: 'RecipientDelivered',
        target: id,
        messageIds,
        at,
        ...(chatId !== undefined && { chatId }),
        ...(pollId !== undefined && { pollId }),
      };
    }
    case 'failed':
      return { type: 'RecipientFailed', target: id, from: 'sending', reason: verdict.reason };
    case 'released':
      return { type: 'AttemptReleased', target: id, reachedProvider: verdict.reachedProvider, reason: verdict.reason };
    case 'singled-out': {
      const { reason, retryAfterMs } = verdict;
      const patient = policy.patience === 'a-day';
      // The first of the three refusals made the whole lane wait, and was not counted. So one counted means this is the third.
      if (patient ? at - refusedSince >= 24 * hourMs : refusals >= 1 && verdict.certain) {
        return { type: 'RecipientFailed', target: id, from: 'sending', reason, notBefore: at + retryAfterMs, at };
      }
      const backoffMs = patient ? Math.min(1000 * 2 ** refusals, hourMs) : 0;
      return { type: 'AttemptRefused', target: id, reason, notBefore: at + Math.max(retryAfterMs, backoffMs), at };
    }
    case 'in-doubt': {
      const { reason, resendAfterMs = 1000 } = verdict;
      const free = verdict.outage && forgiven < maxForgiven;
      return policy.onUnknown === 'hold' || (!free && doubts + 1 >= maxDoubts)
        ? { type: 'RecipientUnknown', target: id, from: 'sending', reason }
        : { type: 'AttemptInDoubt', target: id, reason, notBefore: at + resendAfterMs, forgiven: free, at };
    }
  }
}
