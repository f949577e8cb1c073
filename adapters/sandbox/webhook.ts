import { setTimeout as sleep } from 'node:timers/promises';
import { unixTime } from './chats.js';
import { badRequest, unsupported } from './refusal.js';
import type { Update } from './types.js';
import type { UpdateQueue } from './update-queue.js';

const REPLY_TIMEOUT_MS = 60_000;
const FIRST_RETRY_MS = 50;
const LAST_RETRY_MS = 1000;

export interface Webhook {
  readonly url: string;
  lastError?: { last_error_date: number; last_error_message: string };
  stop(): void;
}

export const isLoopback = (hostname: string): boolean => ['127.0.0.1', 'localhost', '[::1]'].includes(hostname);

export function checkWebhook(url: string, secret: string): void {
  if (!/^https?:\/\//.test(url) || !URL.canParse(url)) throw badRequest('invalid webhook URL specified');
  if (!isLoopback(new URL(url).hostname)) throw unsupported('webhooks outside this machine: use a loopback URL');
  if (secret.length > 256) throw badRequest('secret token is too long');
  if (!/^[\w-]*$/.test(secret)) throw badRequest('secret token contains unallowed characters');
}

/** Pushes updates one at a time, in order. Each is repeated until it gets a 2xx or expires. */
export function startWebhook(url: string, secret: string, updates: UpdateQueue, now: () => number): Webhook {
  const stopping = new AbortController();
  const webhook: Webhook = { url, stop: () => stopping.abort() };
  const headers = { 'content-type': 'application/json', ...(secret && { 'x-telegram-bot-api-secret-token': secret }) };

  async function push(update: Update): Promise<void> {
    const attempt = new AbortController();
    const abort = (): void => attempt.abort();
    const timer = setTimeout(abort, REPLY_TIMEOUT_MS);
    stopping.signal.addEventListener('abort', abort);
    try {
      const body = JSON.stringify(update);
      // A followed redirect could lead off this machine.
      const reply = await fetch(url, { method: 'POST', headers, body, redirect: 'manual', signal: attempt.signal });
      await reply.body?.cancel();
      if (!reply.ok) throw new Error(`Wrong response from the webhook: ${reply.status} ${reply.statusText}`);
    } finally {
      clearTimeout(timer);
      stopping.signal.removeEventListener('abort', abort);
    }
  }

  async function run(): Promise<void> {
    let retryMs = FIRST_RETRY_MS;
    while (!stopping.signal.aborted) {
      try {
        const [update] = updates.take(1);
        if (update) {
          await push(update);
          updates.confirm(update);
          retryMs = FIRST_RETRY_MS;
        } else {
          await updates.wait(REPLY_TIMEOUT_MS, stopping.signal);
        }
      } catch (error) {
        const message = error instanceof Error ? error.message : String(error);
        webhook.lastError = { last_error_date: unixTime(now()), last_error_message: message };
        await sleep(retryMs, undefined, { ref: false });
        retryMs = Math.min(retryMs * 2, LAST_RETRY_MS);
      }
    }
  }

  void run();
  return webhook;
}
