import type { Telegram } from 'telegraf';
import { call } from '../../adapters/outbound/telegram/call.js';
import { createTelegramClient } from '../../adapters/outbound/telegram/client.js';
import { sentenceOf } from '../../domain/kernel/reason.js';
import type { TelegramSettings } from '../settings/telegram.js';

type Answer<Method extends keyof Telegram> = Telegram[Method] extends () => Promise<infer Result> ? Result : never;

const maxWaitMs = 10_000;

/** One harmless call, made as a send is. The reason for a failure never holds the token. */
export async function askTelegram<Method extends 'getMe' | 'getWebhookInfo'>(
  telegram: TelegramSettings,
  method: Method,
): Promise<{ answer: Answer<Method>; reason?: never } | { reason: string; rejected: boolean }> {
  const client = createTelegramClient(telegram);
  const answer = await call(client, { method, payload: {} }, Math.min(telegram.timeoutMs, maxWaitMs));
  client.close();
  if (answer.kind === 'answered') return { answer: answer.result as Answer<Method> };
  if (!('reason' in answer)) return { reason: 'no usable answer', rejected: false };
  return { reason: sentenceOf(answer.reason), rejected: answer.reason.code === 'token-rejected' };
}
