import { z } from 'zod';
import type { ChatDirectory, Lookup } from '../../../application/ports/chat-directory.js';
import type { ChatId } from '../../../domain/posts/telegram-chat.js';
import { call, failedLookup } from './call.js';
import type { TelegramClient } from './client.js';
import { chatIdOf } from './requests.js';

const chat = z.object({
  id: z.number(),
  type: z.enum(['channel', 'group', 'supergroup']),
  title: z.string().default(''),
  username: z.string().nullable().default(null),
});

/** Telegram gives `can_post_messages` for channels only. */
const mayPost = z
  .object({ status: z.string(), can_post_messages: z.boolean().optional() })
  .transform(({ status, can_post_messages }) =>
    status === 'administrator' ? can_post_messages !== false : status === 'creator',
  );

/** A bot is in a channel only as an administrator, and may write to a group as a plain member. */
const admitsBot = z
  .object({ status: z.string(), can_post_messages: z.boolean().optional(), can_send_messages: z.boolean().optional() })
  .transform(
    ({ status, can_post_messages, can_send_messages }) =>
      !['left', 'kicked'].includes(status) && (can_post_messages ?? can_send_messages ?? true),
  );

/** Someone is waiting for the answer, so the timeout is short. */
const timeoutMs = 10_000;

export function telegramChatDirectory(client: TelegramClient): ChatDirectory {
  const botId = Number.parseInt(client.client.token);

  async function ask<Value>(
    method: string,
    chatId: ChatId,
    more: object,
    schema: z.ZodType<Value>,
  ): Promise<Lookup<Value>> {
    const at = (address: string): ReturnType<typeof call> =>
      call(client, { method, payload: { chat_id: chatIdOf(address), ...more } }, timeoutMs);
    const first = await at(String(chatId));
    const answer = first.kind === 'moved' ? await at(first.address) : first;
    if (answer.kind !== 'answered') return failedLookup(answer);
    const parsed = schema.safeParse(answer.result);
    return parsed.success ? { kind: 'found', value: parsed.data } : { kind: 'none' };
  }

  return {
    resolve: (chatId) => ask('getChat', chatId, {}, chat),
    mayPost: (chatId, userId) => ask('getChatMember', chatId, { user_id: userId }, mayPost),
    admitsBot: (chatId) => ask('getChatMember', chatId, { user_id: botId }, admitsBot),
  };
}
