import { createHmac } from 'node:crypto';
import { type Endpoint, seedsAt } from '../../domain/webhooks/endpoint.js';
import type { FeedEvent } from '../../domain/webhooks/feed-event.js';
import { type Attempt, failureOf, type Outcome } from '../../domain/webhooks/outbox.js';
import type { Metric } from '../ports/observability.js';
import type { PostWebhook } from '../ports/webhook-poster.js';
import type { App } from '../runtime/app.js';
import type { Sign } from '../runtime/tokens.js';

// Requests follow Standard Webhooks 1.0.

const attemptsMetric: Metric = {
  name: 'vestnik_webhook_attempts_total',
  help: 'Requests to webhook endpoints',
  labels: ['outcome'],
};

const keyOf = (sign: Sign, seed: string): Buffer => Buffer.from(sign('webhook-secret', seed), 'base64url');

export const secretOf = (sign: Sign, seed: string): string => `whsec_${keyOf(sign, seed).toString('base64')}`;

export type Payload = Pick<FeedEvent, 'type' | 'data'> & { timestamp: string };

export const payloadOf = ({ type, at, data }: FeedEvent): Payload => ({
  type,
  timestamp: new Date(at).toISOString(),
  data,
});

/** Signs the event with each secret that is in use, and posts it once. */
export type SendWebhook = (
  to: Endpoint,
  event: FeedEvent,
  signal: AbortSignal,
) => Promise<{ attempt: Attempt; outcome: Outcome }>;

export const webhookSender =
  ({ clock, metrics, installation }: App, post: PostWebhook): SendWebhook =>
  async (to, event, signal) => {
    const { sign } = await installation();
    const [at, began] = [clock.now(), clock.elapsed()];
    const [timestamp, body] = [String(Math.floor(at / 1000)), JSON.stringify(payloadOf(event))];
    const signatures = seedsAt(to, at).map((seed) =>
      createHmac('sha256', keyOf(sign, seed)).update(`${event.id}.${timestamp}.${body}`).digest('base64'),
    );
    const headers = {
      'content-type': 'application/json',
      'user-agent': 'Vestnik',
      'webhook-id': event.id,
      'webhook-timestamp': timestamp,
      'webhook-signature': signatures.map((signature) => `v1,${signature}`).join(' '),
    };
    const outcome = await post({ url: to.url, headers, body }, signal);
    const [reason, ms] = [failureOf(outcome), Math.round(clock.elapsed() - began)];
    metrics.add(attemptsMetric, { outcome: reason ? 'failed' : 'delivered' });
    return { outcome, attempt: { id: event.id, at, ms, status: outcome.status, ...(reason && { reason }) } };
  };
