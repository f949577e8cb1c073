import { shownMessages } from './chats.js';
import type { Bubble, ChannelView, ChatView } from './page/view.js';
import type { Message } from './types.js';
import type { World } from './world.js';

const SHOWN_MESSAGES = 100;
const mediaTypes = ['photo', 'video', 'animation', 'document', 'audio', 'voice', 'video_note', 'sticker'] as const;

export interface Seat {
  id: number;
  name: string;
  note?: string;
}

export function chatView(world: World, seat: Seat): ChatView {
  const chat = world.chats.find(seat.id);
  const answer = world.callbackAnswers.items.findLast(({ userId, text }) => userId === seat.id && text);
  return {
    ...seat,
    language: chat.person?.language_code ?? 'ru',
    isBlocked: chat.botStatus === 'kicked',
    keyboard: chat.keyboard ?? [],
    bubbles: bubbles(shownMessages(chat).slice(-SHOWN_MESSAGES)),
    toast: answer && { id: answer.callbackQueryId, text: answer.text ?? '' },
  };
}

export const channelView = (world: World, seat: Seat): ChannelView => ({
  ...seat,
  bubbles: bubbles(shownMessages(world.chats.get(seat.id)).slice(-SHOWN_MESSAGES)),
});

function bubbles(messages: Message[]): Bubble[] {
  const byAlbum = new Map<string | number, Bubble>();
  for (const message of messages) {
    const key = message.media_group_id ?? message.message_id;
    const earlier = byAlbum.get(key);
    const own = bubble(message);
    const media = [...(earlier?.media ?? []), ...own.media];
    byAlbum.set(key, { ...(earlier?.text ? earlier : own), id: earlier?.id ?? own.id, media });
  }
  return [...byAlbum.values()];
}

const bubble = (message: Message): Bubble => ({
  id: message.message_id,
  fromBot: message.from?.is_bot ?? true,
  date: message.date,
  isEdited: message.edit_date !== undefined,
  text: message.text ?? message.caption ?? message.poll?.question ?? '',
  quoted: message.reply_to_message && (message.reply_to_message.text ?? message.reply_to_message.caption ?? '…'),
  options: message.poll?.options.map(({ text, voter_count: votes }) => ({ text, votes })),
  entities: message.entities ?? message.caption_entities ?? [],
  media: mediaTypes.filter((type) => message[type]).slice(0, 1),
  buttons: message.reply_markup?.inline_keyboard ?? [],
});
