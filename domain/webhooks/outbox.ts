import type { Aggregate } from '../kernel/aggregate.js';
import type { Reason } from '../kernel/reason.js';
import type { FeedEvent } from './feed-event.js';

/** What came back from one request. Its body is never kept. */
export type Outcome = { status: number; retryAfterMs?: number } | { status: null; reason: Reason };

/** One request for one webhook. */
export interface Attempt {
  /** The feed event's. */
  id: string;
  at: number;
  ms: number;
  status: number | null;
  /** Absent when it was delivered. */
  reason?: Reason;
  /** On the courier's clock. Absent when there is to be no retry. */
  retryAt?: number;
}

export type OutboxEvent =
  | { type: 'WebhooksQueued'; events: FeedEvent[]; at: number }
  /** `clock` is how far the courier's clock had come, for the next courier to start from. A test has none. */
  | { type: 'WebhooksAttempted'; attempts: Attempt[]; clock?: number }
  | { type: 'WebhooksReplayed'; ids: string[]; at: number }
  /**
   * Retention deletes the stream's start, with the webhooks queued there, but for the `kept` events before this one. It
   * is a count and not a revision, because a backup numbers the events anew.
   */
  | { type: 'WebhooksExpired'; kept: number; latest?: { attempt: Attempt; clock: number } };

/** One endpoint's webhooks. No decision rests on earlier ones, so the stream is only ever read at its end. */
export const outbox: Aggregate<null, OutboxEvent> = { prefix: 'outbox', initial: null, evolve: () => null };

const [second, minute, hour] = [1000, 60_000, 3_600_000];

/** The wait after each failure: 75 hours in all. They are counted, so that downtime uses none up. */
const retryWaitsMs: readonly number[] = [
  ...[5, 30].map((seconds) => seconds * second),
  ...[2, 10, 30].map((minutes) => minutes * minute),
  ...[1, 2, 4, 8, 12, 12, 12, 12, 12].map((hours) => hours * hour),
];

const maxRetryAfterMs = hour;

export const goneStatus = 410;

/** Undefined for a success. */
export function failureOf(outcome: Outcome): Reason | undefined {
  const { status } = outcome;
  if (status === null) return outcome.reason;
  if (status >= 200 && status < 300) return undefined;
  if (status === goneStatus) return { code: 'webhook-gone' };
  return { code: status >= 300 && status < 400 ? 'webhook-redirects' : 'webhook-refused', values: { status } };
}

/** The wait before the next try of a webhook that had failed this often before. Undefined when it is given up. */
export function retryWaitMs(failures: number, outcome: Outcome): number | undefined {
  const own = retryWaitsMs[failures];
  const asked = (outcome.status !== null && outcome.retryAfterMs) || 0;
  return own && Math.max(own, Math.min(asked, maxRetryAfterMs));
}
