import type { Dispatch } from '../../../application/ports/channel.js';
import type {
  TelegramCopy,
  TelegramEdit,
  TelegramOperation,
  TelegramSend,
} from '../../../application/ports/telegram-operation.js';
import { type Media, type MediaType, unsubscribeCallback } from '../../../domain/telegram-content.js';
import { isFormatting } from '../../../domain/telegram-limits.js';

export interface BotRequest {
  method: string;
  payload: Record<string, unknown>;
}

const sendMethods: Record<MediaType, string> = {
  photo: 'sendPhoto',
  video: 'sendVideo',
  animation: 'sendAnimation',
  document: 'sendDocument',
  audio: 'sendAudio',
};

/** Always a string: given an object, telegraf would download the URL itself, from inside our network. */
const fileOf = (media: Media): string => ('fileId' in media ? media.fileId : media.url);

export const chatIdOf = (address: string): number | string => (/^-?\d+$/.test(address) ? Number(address) : address);

/** One request, except that each message of a deletion has its own: `deleteMessages` does not say what it left. */
export function requestsFor({ address, operation, paid }: Dispatch<TelegramOperation>): BotRequest[] {
  const inChat = ({ method, payload }: BotRequest): BotRequest => ({
    method,
    payload: { chat_id: chatIdOf(address), ...payload },
  });
  switch (operation.type) {
    case 'telegram-send':
      return [inChat(send(operation, paid))];
    case 'telegram-edit':
      return [inChat(edit(operation))];
    case 'telegram-delete':
      return operation.messageIds.map((id) => inChat({ method: 'deleteMessage', payload: { message_id: id } }));
    case 'telegram-pin':
      // The post itself has notified, and a repeated pin must not notify twice.
      return [
        inChat({ method: 'pinChatMessage', payload: { message_id: operation.messageId, disable_notification: true } }),
      ];
  }
}

/** Formatting travels as entities and never as `parse_mode`, so no filled-in value can be read as markup. */
function partsOf(copy: TelegramCopy): Record<'text' | 'caption' | 'markup', BotRequest['payload']> {
  const { content, unsubscribeLabel, linkPreview = true } = copy;
  const { text = '', buttons = [] } = content;
  const formatting = content.entities?.filter(isFormatting) ?? [];
  const entities = formatting.length > 0 ? formatting : undefined;
  const unsubscribe =
    unsubscribeLabel === undefined ? [] : [{ text: unsubscribeLabel, callback_data: unsubscribeCallback }];
  const rows = [...buttons, unsubscribe].filter((row) => row.length > 0);
  return {
    text: { text, entities, ...(!linkPreview && { link_preview_options: { is_disabled: true } }) },
    caption: text.trim() === '' ? {} : { caption: text, caption_entities: entities },
    markup: rows.length > 0 ? { reply_markup: { inline_keyboard: rows } } : {},
  };
}

function send(operation: TelegramSend, paid: boolean): BotRequest {
  const { text, caption, markup } = partsOf(operation);
  const { content, silent, topicId } = operation;
  const { media = [] } = content;
  const options = {
    ...(paid && { allow_paid_broadcast: true }),
    ...(silent && { disable_notification: true }),
    ...(typeof topicId === 'number' && { message_thread_id: topicId }),
  };
  if (media.length > 1) {
    // Telegram shows a caption under the album when exactly one item has it.
    const items = media.map((item, index) => ({ type: item.type, media: fileOf(item), ...(index === 0 && caption) }));
    return { method: 'sendMediaGroup', payload: { ...options, media: items } };
  }
  const [single] = media;
  return single
    ? {
        method: sendMethods[single.type],
        payload: { ...options, ...markup, [single.type]: fileOf(single), ...caption },
      }
    : { method: 'sendMessage', payload: { ...options, ...markup, ...text } };
}

/** Whatever an edit leaves out, Telegram removes. */
function edit(operation: TelegramEdit): BotRequest {
  const { text, caption, markup } = partsOf(operation);
  const common = { message_id: operation.messageId, ...markup };
  return operation.content.media?.length
    ? { method: 'editMessageCaption', payload: { ...common, ...caption } }
    : { method: 'editMessageText', payload: { ...common, ...text } };
}
