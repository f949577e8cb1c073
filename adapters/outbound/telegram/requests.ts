import type { Dispatch } from '../../../application/ports/channel.js';
import type {
  TelegramCopy,
  TelegramEdit,
  TelegramOperation,
  TelegramSend,
} from '../../../application/ports/telegram-operation.js';
import {
  type Button,
  type Media,
  sampleAnswerCallback,
  type MediaType,
  takesText,
  type TelegramContent,
  unsubscribeCallback,
  sampleUnsubscribeCallback,
} from '../../../domain/content/telegram-content.js';
import { isFormatting } from '../../../domain/content/telegram-limits.js';

export interface BotRequest {
  method: string;
  payload: Record<string, unknown>;
  /** The payload holds a file's bytes. */
  uploads?: boolean;
}

const sendMethods: Record<MediaType, string> = {
  photo: 'sendPhoto',
  video: 'sendVideo',
  animation: 'sendAnimation',
  document: 'sendDocument',
  audio: 'sendAudio',
  voice: 'sendVoice',
  video_note: 'sendVideoNote',
  sticker: 'sendSticker',
};

/** A forum's General topic shows this id in links, but Telegram refuses it as a thread. */
const generalTopic = 1;

/** A `file_id`, or bytes as telegraf takes them. */
type Attachment = string | { source: Buffer; filename: string };

export type Attachments = ReadonlyMap<Media, Attachment>;

/** A URL is always a string: given an object, telegraf would download it itself, from inside our network. */
function fileOf(media: Media, attachments?: Attachments): Attachment | undefined {
  if ('assetId' in media) return attachments?.get(media);
  return 'fileId' in media ? media.fileId : (attachments?.get(media) ?? media.url);
}

export const chatIdOf = (address: string): number | string => (/^-?\d+$/.test(address) ? Number(address) : address);

/** One request, except that each message of a deletion has its own: `deleteMessages` does not say what it left. */
export function amendingRequests(address: string, operation: Exclude<TelegramOperation, TelegramSend>): BotRequest[] {
  const inChat = ({ method, payload }: BotRequest): BotRequest => ({
    method,
    payload: { chat_id: chatIdOf(address), ...payload },
  });
  switch (operation.type) {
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

export function sendRequest(
  { address, operation, paid }: Dispatch<TelegramSend>,
  attachments?: Attachments,
): BotRequest {
  const { method, payload } = send(operation, paid, attachments);
  const uploads = attachments && [...attachments.values()].some((file) => typeof file !== 'string');
  return { method, payload: { chat_id: chatIdOf(address), ...payload }, uploads };
}

const captionPlace = ({ captionAbove }: TelegramContent): object =>
  captionAbove ? { show_caption_above_media: true } : {};

const spoilerOf = ({ spoiler }: Media): object => (spoiler ? { has_spoiler: true } : {});

function keysOf(buttons: Button[][], callbacks: string[] = []): object[][] {
  let place = 0;
  return buttons.map((row) =>
    row.map(({ text, url, set }) =>
      set ? { text, callback_data: callbacks[place++] ?? sampleAnswerCallback } : { text, url },
    ),
  );
}

/** Formatting travels as entities and never as `parse_mode`, so no filled-in value can be read as markup. */
function partsOf(copy: TelegramCopy): Record<'text' | 'caption' | 'markup', BotRequest['payload']> {
  const { content, unsubscribeLabel, action, sample, linkPreview = true } = copy;
  const { text = '', buttons = [] } = content;
  const formatting = content.entities?.filter(isFormatting) ?? [];
  const entities = formatting.length > 0 ? formatting : undefined;
  const unsubscribe =
    unsubscribeLabel === undefined
      ? []
      : [{ text: unsubscribeLabel, callback_data: sample ? sampleUnsubscribeCallback : unsubscribeCallback }];
  const own = action ? [{ text: action.text, callback_data: action.callback }] : [];
  const rows = [...keysOf(buttons, copy.callbacks), own, unsubscribe].filter((row) => row.length > 0);
  return {
    text: { text, entities, ...(!linkPreview && { link_preview_options: { is_disabled: true } }) },
    caption: text.trim() === '' ? {} : { caption: text, caption_entities: entities, ...captionPlace(content) },
    markup: rows.length > 0 ? { reply_markup: { inline_keyboard: rows } } : {},
  };
}

function send(operation: TelegramSend, paid: boolean, attachments?: Attachments): BotRequest {
  const { text, caption, markup } = partsOf(operation);
  const { content, silent, topicId } = operation;
  const { media = [], poll } = content;
  const options = {
    ...(paid && { allow_paid_broadcast: true }),
    ...(silent && { disable_notification: true }),
    ...(typeof topicId === 'number' && topicId !== generalTopic && { message_thread_id: topicId }),
  };
  if (poll) {
    // It is anonymous, the only kind that a channel takes, so Telegram tells us each copy's totals.
    const choices = {
      options: poll.options.map((option) => ({ text: option })),
      allows_multiple_answers: poll.multiple,
    };
    return { method: 'sendPoll', payload: { ...options, ...markup, question: poll.question, ...choices } };
  }
  if (media.length > 1) {
    // Telegram shows a caption under the album when exactly one item has it, and wants its place stated on every item.
    const items = media.map((item, index) => ({
      type: item.type,
      media: fileOf(item, attachments),
      ...spoilerOf(item),
      ...captionPlace(content),
      ...(index === 0 && caption),
    }));
    return { method: 'sendMediaGroup', payload: { ...options, media: items } };
  }
  const [single] = media;
  // Telegram would turn an uploaded GIF or video into an animation or a video, whose `file_id` is then no document's.
  const asItIs = single?.type === 'document' && { disable_content_type_detection: true };
  return single
    ? {
        method: sendMethods[single.type],
        payload: {
          ...options,
          ...markup,
          ...asItIs,
          ...spoilerOf(single),
          [single.type]: fileOf(single, attachments),
          ...caption,
        },
      }
    : { method: 'sendMessage', payload: { ...options, ...markup, ...text } };
}

/** Whatever an edit leaves out, Telegram removes. */
function edit(operation: TelegramEdit): BotRequest {
  const { text, caption, markup } = partsOf(operation);
  const common = { message_id: operation.messageId, ...markup };
  if (!takesText(operation.content)) return { method: 'editMessageReplyMarkup', payload: common };
  return operation.content.media?.length
    ? { method: 'editMessageCaption', payload: { ...common, ...caption } }
    : { method: 'editMessageText', payload: { ...common, ...text } };
}
