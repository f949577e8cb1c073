import type { Dispatch } from '../../../application/ports/channel.js';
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

/** Formatting travels as entities and never as `parse_mode`, so no filled-in value can be read as markup. */
export function requestFor({ address, operation: { content, unsubscribeLabel }, paid }: Dispatch): BotRequest {
  const { text = '', media = [], buttons = [] } = content;
  const formatting = content.entities?.filter(isFormatting) ?? [];
  const entities = formatting.length > 0 ? formatting : undefined;
  const caption = text.trim() === '' ? {} : { caption: text, caption_entities: entities };
  const target = {
    chat_id: /^-?\d+$/.test(address) ? Number(address) : address,
    ...(paid && { allow_paid_broadcast: true }),
  };

  if (media.length > 1) {
    // Telegram shows a caption under the album when exactly one item has it.
    const items = media.map((item, index) => ({ type: item.type, media: fileOf(item), ...(index === 0 && caption) }));
    return { method: 'sendMediaGroup', payload: { ...target, media: items } };
  }

  const unsubscribe =
    unsubscribeLabel === undefined ? [] : [{ text: unsubscribeLabel, callback_data: unsubscribeCallback }];
  const rows = [...buttons, unsubscribe].filter((row) => row.length > 0);
  const common = { ...target, ...(rows.length > 0 && { reply_markup: { inline_keyboard: rows } }) };
  const [single] = media;
  return single
    ? { method: sendMethods[single.type], payload: { ...common, [single.type]: fileOf(single), ...caption } }
    : { method: 'sendMessage', payload: { ...common, text, entities } };
}
