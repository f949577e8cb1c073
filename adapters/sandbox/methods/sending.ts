import { z } from 'zod';
import { type ChatState, checkWritable, type StoredMessage } from '../chats.js';
import { checkedCaption, checkedText, entitiesSchema } from '../formatted-text.js';
import { checkedButtons, markupSchema, replyKeyboard } from '../keyboards.js';
import { Upload } from '../multipart.js';
import { parse } from '../payload.js';
import { newPoll } from '../polls.js';
import { badRequest, unsupported } from '../refusal.js';
import type { FileType, Message, MessageBody, Payload } from '../types.js';
import type { Method, World } from '../world.js';

const GENERAL_TOPIC = 1;

const envelopeSchema = z.object({
  allow_paid_broadcast: z.boolean().default(false),
  disable_notification: z.boolean().default(false),
  message_thread_id: z.int().optional(),
});
const keyboardSchema = z.object({ reply_markup: markupSchema });
const textSchema = z.object({
  text: z.string().optional(),
  entities: entitiesSchema,
  link_preview_options: z.looseObject({ is_disabled: z.boolean().optional() }).optional(),
});
const captionSchema = z.object({ caption: z.string().optional(), caption_entities: entitiesSchema });
const looksSchema = z.object({
  has_spoiler: z.boolean().default(false),
  show_caption_above_media: z.boolean().default(false),
});
const documentSchema = z.object({ disable_content_type_detection: z.boolean().default(false) });
const albumSchema = z.object({
  media: z.array(z.looseObject({ type: z.enum(['photo', 'video', 'document', 'audio']) })),
});

function refuseParseMode(payload: Payload): void {
  if (payload.parse_mode) throw unsupported('parse_mode: send entities instead');
}

export function textOf(payload: Payload): MessageBody {
  refuseParseMode(payload);
  const { text, entities, link_preview_options } = parse(textSchema, payload);
  return { ...checkedText(text, entities), ...(link_preview_options && { link_preview_options }) };
}

const isVisual = ({ photo, video, animation }: MessageBody): boolean => Boolean(photo ?? video ?? animation);

export function captionOf(payload: Payload, media: MessageBody): MessageBody {
  refuseParseMode(payload);
  const { caption, caption_entities } = parse(captionSchema, payload);
  const above = caption && isVisual(media) && parse(looksSchema, payload).show_caption_above_media;
  return { ...checkedCaption(caption, caption_entities), ...(above && { show_caption_above_media: true }) };
}

/** Telegram ignores what a kind of file cannot have. */
function mediaOf(world: World, type: FileType, source: unknown, payload: Payload): MessageBody {
  const file = world.files.attach(type, source);
  if (type === 'sticker' || type === 'video_note') return file;
  const spoiler = isVisual(file) && parse(looksSchema, payload).has_spoiler;
  return { ...file, ...captionOf(payload, file), ...(spoiler && { has_media_spoiler: true }) };
}

/** Returns one stored message for each body. */
function deliver(world: World, chat: ChatState, payload: Payload, bodies: MessageBody[], at: number): StoredMessage[] {
  const {
    allow_paid_broadcast: paid,
    disable_notification: silent,
    message_thread_id: thread,
  } = parse(envelopeSchema, payload);
  checkWritable(chat);
  if (thread && (!chat.info.is_forum || thread === GENERAL_TOPIC)) throw badRequest('message thread not found');
  world.limits.admit({ messages: bodies.length, paid, chat: chat.info }, at);

  const topic: MessageBody = thread ? { message_thread_id: thread, is_topic_message: true } : {};
  const stored = bodies.map((body) => world.chats.post(chat, world.bot, { ...body, ...topic }));
  const text = bodies.flatMap((body) => body.text ?? body.caption ?? body.poll?.question ?? []).join('\n');
  const messageIds = stored.map(({ message }) => message.message_id);
  world.deliveries.add({ chatId: chat.info.id, text, at, paid, messageIds, ...(silent && { silent }) });
  return stored;
}

function sendOne(world: World, payload: Payload, body: MessageBody, at: number): Message {
  const { reply_markup: markup } = parse(keyboardSchema, payload);
  const buttons = checkedButtons(markup);
  const keyboard = replyKeyboard(markup);
  const chat = world.chats.find(payload.chat_id);
  if (keyboard && chat.info.type === 'channel') throw badRequest('inline keyboard expected');
  if (body.poll?.is_anonymous === false && chat.info.type === 'channel') {
    throw badRequest("non-anonymous polls can't be sent to channel chats");
  }

  const [stored] = deliver(world, chat, payload, [{ ...body, ...buttons }], at) as [StoredMessage];
  if (keyboard) chat.keyboard = keyboard;
  // Telegram edits only messages with an inline keyboard or none.
  stored.isEditable = !keyboard && !markup?.force_reply;
  return stored.message;
}

/** `attach://name` stands for the file in that field of the form. */
const sourceOf = (payload: Payload, source: unknown): unknown =>
  typeof source === 'string' && source.startsWith('attach://') ? payload[source.slice('attach://'.length)] : source;

const sendMedia =
  (type: FileType): Method =>
  (world, payload, { at }) => {
    const source = sourceOf(payload, payload[type]);
    const detects = type === 'document' && !parse(documentSchema, payload).disable_content_type_detection;
    const kind = detects && source instanceof Upload && /\.gif$/i.test(source.fileName) ? 'animation' : type;
    return sendOne(world, payload, mediaOf(world, kind, source, payload), at);
  };

const sendMediaGroup: Method = (world, payload, { at }) => {
  refuseParseMode(payload);
  const { media } = parse(albumSchema, payload);
  if (media.length < 2) throw badRequest('too few messages to send as an album');
  if (media.length > 10) throw badRequest('too many messages to send as an album');
  for (const loner of ['document', 'audio']) {
    const count = media.filter(({ type }) => type === loner).length;
    if (count > 0 && count < media.length) throw badRequest(`${loner} can't be mixed with other media types`);
  }
  if (new Set(media.map((item) => parse(looksSchema, item).show_caption_above_media)).size > 1) {
    throw badRequest('parameter show_caption_above_media must be the same for all messages');
  }
  const media_group_id = world.nextId();
  const bodies = media.map((item) => ({
    media_group_id,
    ...mediaOf(world, item.type, sourceOf(payload, item.media), item),
  }));
  const chat = world.chats.find(payload.chat_id);
  if (chat.info.type === 'private' && chat.botStatus === 'kicked') {
    throw badRequest('failed to send message #1 with the error message "USER_IS_BLOCKED"');
  }
  return deliver(world, chat, payload, bodies, at).map(({ message }) => message);
};

export const sending: Record<string, Method> = {
  sendMessage: (world, payload, { at }) => sendOne(world, payload, textOf(payload), at),
  sendPhoto: sendMedia('photo'),
  sendVideo: sendMedia('video'),
  sendAnimation: sendMedia('animation'),
  sendDocument: sendMedia('document'),
  sendAudio: sendMedia('audio'),
  sendVoice: sendMedia('voice'),
  sendVideoNote: sendMedia('video_note'),
  sendSticker: sendMedia('sticker'),
  sendPoll: (world, payload, { at }) => sendOne(world, payload, { poll: newPoll(world, payload) }, at),
  sendMediaGroup,
};
