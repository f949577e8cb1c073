import type { Outcome } from '../../domain/webhooks/outbox.js';

export interface WebhookRequest {
  url: string;
  headers: Record<string, string>;
  body: string;
}

/** Makes one request and follows no redirect. It never throws, and ends within its own timeout or when `signal` aborts. */
export type PostWebhook = (request: WebhookRequest, signal: AbortSignal) => Promise<Outcome>;
