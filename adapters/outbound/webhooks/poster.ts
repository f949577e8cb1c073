import type { Agent } from 'undici';
import { asError } from '../../../application/ports/observability.js';
import type { PostWebhook } from '../../../application/ports/webhook-poster.js';
import { childOf } from '../../../application/runtime/workers.js';

export interface WebhookPoster {
  post: PostWebhook;
  close: () => Promise<void>;
}

/** A reply is read only so that its connection can serve again. One that is longer or slower loses the connection. */
const replyLimit = { bytes: 16_384, ms: 1000 };

export function webhookPoster(timeoutMs = 15_000): WebhookPoster {
  // Loaded on first use, because it takes 20 MB.
  let opening: Promise<Agent> | undefined;

  const post: PostWebhook = async ({ url, headers, body }, signal) => {
    const agent = await (opening ??= import('undici').then((undici) => new undici.Agent()));
    const call = childOf(signal);
    let timer = setTimeout(() => call.abort('timeout'), timeoutMs);
    try {
      const { origin, pathname, search } = new URL(url);
      const request = { origin, path: pathname + search, method: 'POST', headers, body, signal: call.signal };
      const reply = await agent.request(request);
      clearTimeout(timer);
      timer = setTimeout(() => reply.body.destroy(), replyLimit.ms);
      await reply.body.dump({ limit: replyLimit.bytes });
      const seconds = Number(reply.headers['retry-after']);
      return { status: reply.statusCode, ...(seconds > 0 && { retryAfterMs: Math.ceil(seconds * 1000) }) };
    } catch (thrown) {
      if (call.signal.reason === 'timeout') {
        return { status: null, reason: { code: 'webhook-timeout', values: { seconds: timeoutMs / 1000 } } };
      }
      // The message may quote the address, which often holds a token.
      const { code, name } = asError(thrown) as NodeJS.ErrnoException;
      return { status: null, reason: { code: 'webhook-unreachable', detail: typeof code === 'string' ? code : name } };
    } finally {
      clearTimeout(timer);
      call.abort('ended');
    }
  };

  return { post, close: async () => (await opening)?.destroy() };
}
