import type { Telegram } from 'telegraf';
import { classify, type Failure, isAlreadyDone } from './classify.js';
import type { BotRequest } from './requests.js';

/** telegraf's types stop at Bot API 7.1, and name a shim for the signal. */
interface Caller {
  callApi(method: string, payload: object, options: { signal: AbortSignal }): Promise<unknown>;
}

export type Answer = { kind: 'answered'; result: unknown } | Failure;

/** Never throws, and ends within `timeoutMs`. */
export async function call(
  client: Telegram,
  { method, payload }: BotRequest,
  timeoutMs: number,
  stop?: AbortSignal,
): Promise<Answer> {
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
  const answer = (client as unknown as Caller).callApi(method, payload, { signal: controller.signal }).then(
    (result): Answer => ({ kind: 'answered', result }),
    (error: unknown): Answer => (isAlreadyDone(error) ? { kind: 'answered', result: true } : classify(error)),
  );
  try {
    return await Promise.race([timeout, answer]);
  } finally {
    clearTimeout(timer);
    stop?.removeEventListener('abort', giveUp);
  }
}
