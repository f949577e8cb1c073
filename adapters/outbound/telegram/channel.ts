import type { Telegram } from 'telegraf';
import { z } from 'zod';
import type { Channel } from '../../../application/ports/channel.js';
import { classify, type Failure } from './classify.js';
import { type BotRequest, requestFor } from './requests.js';

/** telegraf's types stop at Bot API 7.1, and name a shim for the signal. */
interface Caller {
  callApi(method: string, payload: object, options: { signal: AbortSignal }): Promise<unknown>;
}

type Answer = { kind: 'answered'; result: unknown } | Failure;

const message = z.object({ message_id: z.number() });
const sent = z.union([message.transform((one) => [one]), z.array(message)]);

/** Telegram may hold a send through 8 s of flood wait, so keep `timeoutMs` well above that. */
export function telegramChannel(client: Telegram, { timeoutMs = 30_000 }: { timeoutMs?: number } = {}): Channel {
  async function call({ method, payload }: BotRequest, stop?: AbortSignal): Promise<Answer> {
    const controller = new AbortController();
    const giveUp = (): void => controller.abort();
    const timer = setTimeout(giveUp, timeoutMs);
    stop?.addEventListener('abort', giveUp);
    // A race rather than the signal alone, because telegraf never settles on a body that is cut midway.
    const timeout = new Promise<Answer>((resolve) => {
      controller.signal.addEventListener('abort', () => {
        const reason = stop?.aborted ? 'The call was stopped' : `Telegram did not answer within ${timeoutMs / 1000} s`;
        resolve({ kind: 'in-doubt', reason });
      });
    });
    if (stop?.aborted) giveUp();
    const answer = (client as unknown as Caller)
      .callApi(method, payload, { signal: controller.signal })
      .then((result): Answer => ({ kind: 'answered', result }), classify);
    try {
      return await Promise.race([timeout, answer]);
    } finally {
      clearTimeout(timer);
      stop?.removeEventListener('abort', giveUp);
    }
  }

  return {
    async perform(dispatch) {
      const answer = await call(requestFor(dispatch));
      if (answer.kind !== 'answered') return answer;
      // Telegram said "ok", so the message went out even if the rest of the reply is strange.
      const messages = sent.safeParse(answer.result).data ?? [];
      return { kind: 'delivered', messageIds: messages.map(({ message_id }) => message_id) };
    },

    async probe(signal) {
      const answer = await call({ method: 'getMe', payload: {} }, signal);
      if (answer.kind === 'answered') return { up: true };
      return { up: false, reason: answer.kind === 'moved' ? "Telegram's reply was unreadable" : answer.reason };
    },
  };
}
