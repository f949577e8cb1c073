import { z } from 'zod';
import type { Channel, Outcome } from '../../../application/ports/channel.js';
import type { TelegramFiles } from '../../../application/ports/telegram-files.js';
import type { TelegramOperation } from '../../../application/ports/telegram-operation.js';
import type { Media, TelegramContent } from '../../../domain/content/telegram-content.js';
import { amendingOutcome } from './amending.js';
import { type Answer, call } from './call.js';
import type { TelegramClient } from './client.js';
import { amendingRequests, type Attachments, sendRequest } from './requests.js';
import { createUploads, needsFileId } from './uploads.js';

const sent = z.array(z.object({ message_id: z.number() }));
const inChat = z.object({ chat: z.object({ id: z.number() }) });
const withPoll = z.object({ poll: z.object({ id: z.string() }) });

function sendingOutcome(address: string, { poll }: TelegramContent, answer: Answer): Outcome {
  if (answer.kind !== 'answered') return answer;
  // Telegram said "ok", so the message went out even if the rest of the reply is strange.
  const messages: unknown[] = Array.isArray(answer.result) ? answer.result : [answer.result];
  const messageIds = (sent.safeParse(messages).data ?? []).map(({ message_id }) => message_id);
  const chat = address.startsWith('@') ? inChat.safeParse(messages[0]).data?.chat : undefined;
  const pollId = poll && withPoll.safeParse(messages[0]).data?.poll.id;
  return { kind: 'delivered', messageIds, ...(chat && { chatId: chat.id }), ...(pollId && { pollId }) };
}

const mediaOf = (operation: TelegramOperation): Media[] =>
  (operation.type === 'telegram-send' && operation.content.media) || [];

/** An upload gets this long on top of the timeout. */
const uploadMs = (bytes: number): number => Math.floor(bytes / 500_000) * 1000;

/** Telegram may hold a send through 8 s of flood wait, so keep `timeoutMs` well above that. */
export function telegramChannel(
  client: TelegramClient,
  { timeoutMs = 30_000, files }: { timeoutMs?: number; files?: TelegramFiles } = {},
): Channel<TelegramOperation> {
  const uploads = files && createUploads(files);

  return {
    async perform(dispatch) {
      const { operation } = dispatch;
      if (operation.type !== 'telegram-send') {
        const answers = amendingRequests(dispatch.address, operation).map((request) =>
          call(client, request, timeoutMs),
        );
        return amendingOutcome(operation, await Promise.all(answers));
      }
      const send = (attachments?: Attachments, bytes = 0): Promise<Answer> =>
        call(client, sendRequest({ ...dispatch, operation }, attachments), timeoutMs + uploadMs(bytes));
      const media = mediaOf(operation);
      return sendingOutcome(
        dispatch.address,
        operation.content,
        await (uploads && media.some(needsFileId) ? uploads.send(media, send) : send()),
      );
    },

    blocked: ({ operation }) => uploads?.underWay(mediaOf(operation)),

    async probe(signal) {
      const answer = await call(client, { method: 'getMe', payload: {} }, timeoutMs, signal);
      if (answer.kind === 'answered') return { up: true };
      return { up: false, reason: answer.kind === 'moved' ? { code: 'telegram-reply-unreadable' } : answer.reason };
    },
  };
}
