import { type ChatList, listChats } from '../../../../application/posts/chat-list.js';
import { findChat } from '../../../../application/posts/chats.js';
import type { ChatId } from '../../../../domain/posts/telegram-chat.js';
import type { Step, Visit } from '../feature.js';
import { wordRefusal } from '../refusals.js';
import { button, type Button } from '../screen.js';
import type { Message } from '../updates/update.js';
import { type Move, refusedAlbum } from '../wizard/draft.js';
import { excerpt, lines, type Say } from '../words.js';

export const askChannel: Move = { to: 'channel', changes: { target: undefined, previewed: false } };

/** Reads `@name`, a t.me link, or a chat's id. */
export function typedChat(text: string): ChatId | undefined {
  const typed = text.trim();
  if (/^-[1-9]\d{0,14}$/.test(typed)) return Number(typed);
  const name = /^(?:@|(?:https?:\/\/)?t\.me\/)([a-z]\w{3,31})(?:\/\d*)?$/i.exec(typed)?.[1];
  return name && `@${name}`;
}

const forwardedFrom = ({ forward_origin: origin }: Message): number | undefined =>
  (origin?.chat ?? origin?.sender_chat)?.id;

/** A chat's button begins a post in it, or shows its posts. */
export const chatButtons = ({ chats, nextCursor }: ChatList, purpose: 'chat' | 'posts', say: Say): Button[][] => [
  ...chats.map(({ id, title, username }) => [
    button(`📢 ${excerpt(title, 40)}${username ? ` · @${username}` : ''}`, `post:${purpose}:${id}`),
  ]),
  ...(nextCursor === null
    ? []
    : [
        [
          button(
            say('🔎 Искать другие мои каналы', '🔎 Look for more of my channels'),
            `post:find-${purpose}:${nextCursor}`,
          ),
        ],
      ]),
];

export const unansweredLine = ({ unanswered }: ChatList, say: Say): string | false =>
  unanswered &&
  say(
    '⚠️ Telegram ответил не обо всех каналах, поэтому список может быть неполным.',
    '⚠️ Telegram did not answer about every channel, so the list may be incomplete.',
  );

/** Telegram is asked about the chat and the person's right, whatever a forged button says. */
export async function chooseChannel({ app, actor, say }: Visit, chatId: ChatId | undefined): Promise<Move> {
  const found = chatId === undefined ? undefined : await findChat(app, actor, chatId);
  if (found?.ok) return { to: 'content', changes: { target: found.value, previewed: false } };
  const fault = found
    ? wordRefusal(found.refusal, say)
    : say('Это не похоже на @имя канала или пост из него.', "That is neither a channel's @name nor a post from one.");
  return { ...askChannel, notice: `⚠️ ${fault}` };
}

/** Fills in the draft's `target` with the chat's facts. */
export const channelStep: Step = {
  name: 'channel',
  async screen({ app, actor, say, offer }) {
    const listed = await listChats(app, actor);
    const none = listed.chats.length === 0;
    return {
      text: lines(
        say('📝 Новый пост', '📝 New post'),
        unansweredLine(listed, say),
        !none && say('Куда его опубликовать?', 'Where should it be published?'),
        '',
        say(
          'Чтобы добавить канал или группу, пришлите @имя или перешлите пост оттуда. И вы, и бот должны быть там администраторами.',
          'To add a channel or group, send its @name or forward a post from it. Both you and the bot must be administrators there.',
        ),
      ),
      buttons: [
        ...chatButtons(listed, 'chat', say),
        ...(none || listed.unanswered ? [[offer('restart', '🔄 Проверить снова', '🔄 Look again')]] : []),
      ],
    };
  },
  taps: { restart: () => askChannel },
  async capture(turn, message) {
    const { media_group_id: id, text = '' } = message;
    if (id !== undefined && id === turn.draft.album?.id) return { to: 'channel', place: 'nowhere' };
    const move = await chooseChannel(turn, forwardedFrom(message) ?? typedChat(text));
    // The other parts of a forwarded album are on their way, and are not the post's content.
    return id === undefined ? move : { ...move, changes: { ...move.changes, album: refusedAlbum(id) } };
  },
};
