import type { Telegram } from 'telegraf';
import { z } from 'zod';
import type { Channel, Outcome } from '../../../application/ports/channel.js';
import type { TelegramOperation } from '../../../application/ports/telegram-operation.js';
import { amendingOutcome } from './amending.js';
import { type Answer, call } from './call.js';
import { requestsFor } from './requests.js';

const message = z.object({ message_id: z.number() });
const sent = z.union([message.transform((one) => [one]), z.array(message)]);

function sendingOutcome(answer: Answer): Outcome {
  if (answer.kind !== 'answered') return answer;
  // Telegram said "ok", so the message went out even if the rest of the reply is strange.
  const messages = sent.safeParse(answer.result).data ?? [];
  return { kind: 'delivered', messageIds: messages.map(({ message_id }) => message_id) };
}

/** Telegram may hold a send through 8 s of flood wait, so keep `timeoutMs` well above that. */
export function telegramChannel(
  client: Telegram,
  { timeoutMs = 30_000 }: { timeoutMs?: number } = {},
): Channel<TelegramOperation> {
  return {
    async perform(dispatch) {
      const { operation } = dispatch;
      const answers = await Promise.all(requestsFor(dispatch).map((request) => call(client, request, timeoutMs)));
      const [first] = answers;
      return operation.type === 'telegram-send' && first ? sendingOutcome(first) : amendingOutcome(operation, answers);
    },

    async probe(signal) {
      const answer = await call(client, { method: 'getMe', payload: {} }, timeoutMs, signal);
      if (answer.kind === 'answered') return { up: true };
      return { up: false, reason: answer.kind === 'moved' ? "Telegram's reply was unreadable" : answer.reason };
    },
  };
}
