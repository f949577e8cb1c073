import type {
  LinkButton,
  Media,
  MediaType,
  Poll,
  TelegramContent,
} from '../../../../domain/content/telegram-content.js';
import type { Message } from '../updates/update.js';
import { excerpt, type Say, type Words } from '../words.js';

const unsupported: Record<string, Words> = {
  poll: ['викторину: пришлите обычный опрос', 'a quiz: send a regular poll'],
  contact: ['контакт', 'a contact'],
  location: ['геопозицию', 'a location'],
  story: ['историю', 'a story'],
};

/** Undefined for a kind of message that cannot be sent on. */
export function contentOf(message: Message): TelegramContent | undefined {
  const media = mediaOf(message);
  const poll = pollOf(message);
  if (!media && !poll && message.text === undefined) return undefined;
  const text = message.text ?? message.caption;
  const entities = message.entities ?? message.caption_entities;
  const buttons = linkButtonsOf(message);
  return {
    ...(text && { text }),
    ...(entities && { entities }),
    ...(media && { media: [message.has_media_spoiler ? { ...media, spoiler: true } : media] }),
    ...(media && message.show_caption_above_media && { captionAbove: true }),
    ...(poll && { poll }),
    ...(buttons.length > 0 && { buttons }),
  };
}

function pollOf({ poll }: Message): Poll | undefined {
  if (!poll || poll.type === 'quiz') return undefined;
  const { question, options, allows_multiple_answers: multiple } = poll;
  return { question, options: options.map(({ text }) => text), ...(multiple && { multiple }) };
}

/** Those of a forwarded post. Its other buttons work only for the bot that made them. */
function linkButtonsOf({ reply_markup: keyboard }: Message): LinkButton[][] {
  return (keyboard?.inline_keyboard ?? [])
    .map((row) => row.flatMap(({ text, url }) => (url === undefined ? [] : { text, url })))
    .filter((row) => row.length > 0);
}

function mediaOf(message: Message): Media | undefined {
  const largest = message.photo?.at(-1);
  if (largest) return { type: 'photo', fileId: largest.file_id };
  // An animation carries `document` too, so that comes last.
  for (const type of ['animation', 'video', 'audio', 'voice', 'video_note', 'sticker', 'document'] as const) {
    const file = message[type];
    if (file) return { type, fileId: file.file_id };
  }
  return undefined;
}

export function whyUnsupported(message: Message, say: Say): string {
  const [ru, en] = Object.entries(unsupported).find(([key]) => key in message)?.[1] ?? [
    'такое сообщение',
    'this kind of message',
  ];
  return say(`Нельзя разослать ${ru}.`, `The bot cannot send ${en}.`);
}

const kinds: Partial<Record<MediaType, Words>> = {
  voice: ['голосовое', 'voice message'],
  video_note: ['видеосообщение', 'video message'],
  sticker: ['стикер', 'sticker'],
};

/** A line to recognise a message by. */
export function gist({ text = '', media = [], poll }: TelegramContent, say: Say, max = 60): string {
  if (poll) return `📊 «${excerpt(poll.question, max)}»`;
  const kind = (media[0] && kinds[media[0].type]) ?? ['вложение', 'attachment'];
  const attachment = media.length > 1 ? say('альбом', 'album') : say(...kind);
  return [media.length > 0 && `📎 ${attachment}`, text.trim() && `«${excerpt(text, max)}»`].filter(Boolean).join(' ');
}
