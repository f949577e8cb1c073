import type { Clock } from '../../application/ports/clock.js';
import type { PostWebhook } from '../../application/ports/webhook-poster.js';
import type { History, WebhookAnswer } from './history.js';

export interface Posted {
  url: string;
  headers: Record<string, string>;
  body: string;
  id: string;
  at: number;
  answer: WebhookAnswer;
  /** The receiver has acted on it. */
  taken: boolean;
  /** When its sender learnt what came of it. */
  heardAt?: number;
}

export const [liveUrl, deadUrl] = ['http://live.invalid/', 'http://dead.invalid/'];
const timeoutMs = 15_000;

/** Two receivers. One follows the history's script and then takes everything; the other never takes anything. */
export function simulatedReceivers(clock: Clock, { webhooks, roundTripMs }: History) {
  const posted: Posted[] = [];
  const script = [...(webhooks?.answers ?? [])];

  function answerTo(url: string, id: string): WebhookAnswer {
    if (url === deadUrl) return webhooks!.dead!;
    // The wait after a third failure is longer than a history.
    const failures = posted.filter((each) => each.url === url && each.id === id && each.answer !== 'ok').length;
    return failures < 2 ? (script.shift() ?? 'ok') : 'ok';
  }

  /** A node's own clock stands still while it is frozen or dead. */
  const postFrom =
    (own: Clock, crash: () => void): PostWebhook =>
    async ({ url, headers, body }, signal) => {
      await own.sleep(0);
      await clock.sleep(roundTripMs / 2);
      const id = headers['webhook-id'];
      const answer = answerTo(url, id);
      const taken = ['ok', 'reset', 'crash'].includes(answer);
      const request: Posted = { url, headers, body, id, at: clock.elapsed(), answer, taken };
      posted.push(request);
      if (answer === 'crash') crash();
      await own.sleep(answer === 'silence' ? timeoutMs : roundTripMs / 2, signal);
      if (!signal.aborted) request.heardAt = clock.elapsed();
      if (answer === 'silence' || answer === 'reset' || signal.aborted) {
        return { status: null, reason: { code: answer === 'silence' ? 'webhook-timeout' : 'webhook-unreachable' } };
      }
      return { status: { ok: 204, crash: 204, error: 500, redirect: 302 }[answer] };
    };

  return { posted, postFrom };
}
