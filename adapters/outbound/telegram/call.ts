import type { Telegram } from 'telegraf';
import type { Lookup } from '../../../application/ports/chat-directory.js';
import { type Reason, sentenceOf } from '../../../domain/kernel/reason.js';
import { classify, type Failure, isAlreadyDone } from './classify.js';
import type { TelegramClient } from './client.js';
import type { Calling } from './post.js';
import type { BotRequest } from './requests.js';

/** telegraf's types stop at Bot API 7.1, and name a shim for the signal. */
interface Caller {
  callApi(method: string, payload: object, options: { signal: AbortSignal }): Promise<unknown>;
}

export type Answer = { kind: 'answered'; result: unknown } | Failure;

/** What a failed call means for a question: either Telegram could not be asked, or it has no such thing. */
export const failedLookup = (failure: Failure): Lookup<never> =>
  failure.kind === 'slow-down' || failure.kind === 'not-sent' || failure.kind === 'in-doubt'
    ? { kind: 'unavailable', reason: sentenceOf(failure.reason) }
    : { kind: 'none' };

function upload(client: Telegram, { method, payload }: BotRequest): Calling {
  const controller = new AbortController();
  const result = (client as unknown as Caller).callApi(method, payload, { signal: controller.signal });
  return { result, cancel: () => controller.abort() };
}

/** Never throws, and ends within `timeoutMs`. */
export function call(
  { client, post }: TelegramClient,
  request: BotRequest,
  timeoutMs: number,
  stop?: AbortSignal,
): Promise<Answer> {
  return new Promise((resolve) => {
    const { result, cancel } = request.uploads ? upload(client, request) : post(request.method, request.payload);
    const timer = setTimeout(giveUp, timeoutMs);

    function end(answer: Answer): void {
      clearTimeout(timer);
      stop?.removeEventListener('abort', giveUp);
      resolve(answer);
    }

    function giveUp(): void {
      const reason: Reason = stop?.aborted
        ? { code: 'call-stopped' }
        : { code: 'telegram-timeout', values: { seconds: timeoutMs / 1000 } };
      end({ kind: 'in-doubt', reason });
      cancel();
    }

    result.then(
      (value) => end({ kind: 'answered', result: value }),
      (error: unknown) => end(isAlreadyDone(error) ? { kind: 'answered', result: true } : classify(error)),
    );
    if (stop?.aborted) giveUp();
    else stop?.addEventListener('abort', giveUp);
  });
}
