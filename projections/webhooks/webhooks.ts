import type { FeedEvent } from '../../domain/webhooks/feed-event.js';
import { type Attempt, outbox } from '../../domain/webhooks/outbox.js';
import type { Collection } from '../kernel/collection.js';
import { sortable } from '../kernel/page.js';
import { projection, remove, update, upsert } from '../kernel/projection.js';

export const webhookStatuses = ['pending', 'delivered', 'failed'] as const;
export type WebhookStatus = (typeof webhookStatuses)[number];

/** One feed event on its way to one endpoint. */
export interface WebhookRow {
  id: string;
  endpointId: string;
  event: FeedEvent;
  status: WebhookStatus;
  /** The order of queueing, within the endpoint. */
  order: string;
  /** The line that it waits in, while it is pending. */
  line: string | null;
  /** Its place in that line. */
  place: string;
  /** When it was queued or replayed; for a retry, its time on the courier's clock. */
  dueAt: number;
  attempts: number;
  /** Since it was queued or replayed. */
  failures: number;
  last?: Attempt;
}

export const webhooks: Collection<WebhookRow> = {
  name: 'webhooks',
  group: 'reporting',
  fields: { endpointId: 'string', status: 'string', order: 'string', line: 'string', place: 'string' },
  indexes: [
    ['line', 'place'],
    ['endpointId', 'order'],
    ['endpointId', 'status', 'order'],
  ],
  totals: [['endpointId', 'status']],
};

/** An endpoint's newest attempt, other than a test that failed. */
export const lastAttempts: Collection<{ id: string; attempt: Attempt; clock: number }> = {
  name: 'lastWebhookAttempts',
  group: 'reporting',
  fields: {},
  indexes: [],
};

export const webhookId = (endpointId: string, eventId: string): string => `${endpointId}/${eventId}`;

/** Retries wait apart from first attempts, so that a backlog of either does not hold up the other. */
export const lineOf = (endpointId: string, line: 'fresh' | 'retry'): string => `${endpointId} ${line}`;

const revisionDigits = 10;

/** The revision of the event that queued the webhook with this `order`. */
export const revisionOfOrder = (order: string): number => Number(order.slice(0, revisionDigits));

function afterAttempt(row: WebhookRow, last: Attempt): Partial<WebhookRow> {
  // An append that timed out is made again, though it may have landed.
  if (row.last?.at === last.at && row.last.retryAt === last.retryAt) return {};
  const [{ reason, retryAt }, counted] = [last, { attempts: row.attempts + 1, last }];
  if (!reason) return { ...counted, status: 'delivered', line: null };
  // The late word of a courier that has lost its lease reopens nothing.
  if (row.status !== 'pending') return { attempts: counted.attempts };
  if (retryAt === undefined) return { ...counted, status: 'failed', line: null };
  const waiting = { line: lineOf(row.endpointId, 'retry'), place: sortable(retryAt) + row.order, dueAt: retryAt };
  return { ...counted, ...waiting, failures: row.failures + 1 };
}

export const webhookProjection = projection(outbox, {
  version: 'webhooks-2',
  collections: [webhooks, lastAttempts],
  project(event, { id: endpointId, revision }) {
    const placeOf = (index: number): string => sortable(revision, revisionDigits) + sortable(index, 4);
    const fresh = { status: 'pending', line: lineOf(endpointId, 'fresh'), failures: 0 } as const;
    switch (event.type) {
      case 'WebhooksQueued':
        return event.events.map((queued, index) => {
          const [id, place] = [webhookId(endpointId, queued.id), placeOf(index)];
          const row = { id, endpointId, event: queued, ...fresh, order: place, place, dueAt: event.at, attempts: 0 };
          // The reactor may be given an event twice.
          return upsert(webhooks, id, (known) => (known ? undefined : row));
        });
      case 'WebhooksReplayed':
        return event.ids.map((id, index) =>
          update(webhooks, webhookId(endpointId, id), { ...fresh, place: placeOf(index), dueAt: event.at }),
        );
      case 'WebhooksExpired': {
        const before = { field: 'order', lt: sortable(revision - event.kept, revisionDigits) };
        return [
          remove(webhooks, { field: 'endpointId', eq: endpointId }, before),
          upsert(lastAttempts, endpointId, () => event.latest && { id: endpointId, ...event.latest }),
        ];
      }
      case 'WebhooksAttempted': {
        const { attempts, clock = 0 } = event;
        // A failed test is not retried, so nothing would clear it from the endpoint's state.
        const attempt = attempts.findLast(({ reason }) => !reason || event.clock !== undefined);
        return [
          ...attempts.map((each) => update(webhooks, webhookId(endpointId, each.id), (row) => afterAttempt(row, each))),
          upsert(
            lastAttempts,
            endpointId,
            (row) => attempt && { id: endpointId, attempt, clock: Math.max(clock, row?.clock ?? 0) },
          ),
        ];
      }
    }
  },
});
