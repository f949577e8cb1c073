import { type ChatState, shownMessages, unixTime } from './chats.js';
import { changeBotStatus } from './members.js';
import { newPoll, vote } from './polls.js';
import type { Entity, FileType, MediaType, Message, MessageBody, Update, User } from './types.js';
import type { World } from './world.js';

const MAX_UNANSWERED_TAPS = 10_000;

export interface Profile {
  id: number;
  firstName?: string;
  /** `ru` unless given. */
  languageCode?: string;
  username?: string;
}

export interface Caption {
  caption?: string;
  captionEntities?: Entity[];
  captionAbove?: boolean;
  spoiler?: boolean;
}

export interface Person {
  readonly id: number;
  send(text: string, entities?: Entity[]): Update;
  sendMedia(type: FileType, caption?: Caption): Update;
  sendPoll(question: string, options: string[], multiple?: boolean): Update;
  /** Any other message, such as a contact. */
  sendRaw(body: MessageBody): Update;
  /** Writes with Telegram's Reply. */
  replyTo(messageId: number, text: string, entities?: Entity[]): Update;
  /** In their own chat, or in a channel or group. */
  vote(messageId: number, options: number[], chatId?: number): Update;
  sendAlbum(items: ({ type: MediaType } & Caption)[]): Update[];
  sendSticker(): Update;
  /** Forwards the channel's latest post, or a made-up one if it has none. */
  forwardFrom(chatId: number): Update;
  /** Takes any data. Without an id, taps the latest message with that button, or else the bot's latest message. */
  tap(callbackData: string, messageId?: number, chatId?: number): Update;
  block(): Update;
  unblock(): Update;
  /** Deletes the account. Telegram tells the bot nothing. */
  deactivate(): void;
}

/** Adds the person, or changes the given parts of their profile. */
export function person(world: World, profile: Profile): Person {
  const chat = privateChat(world, profile);
  const me = (): User => chat.person as User;
  const say = (body: MessageBody): Update =>
    world.updates.publish({ message: world.chats.post(chat, me(), body).message });
  const media = (type: FileType, { caption, captionEntities, captionAbove, spoiler }: Caption = {}): MessageBody => ({
    ...world.files.attach(type, world.files.mint(type)),
    ...(caption && { caption }),
    ...(captionEntities?.length && { caption_entities: captionEntities }),
    ...(captionAbove && { show_caption_above_media: true }),
    ...(spoiler && { has_media_spoiler: true }),
  });
  const written = (text: string, given: Entity[] = []): MessageBody => {
    const entities = withCommands(text, given);
    return { text, ...(entities.length > 0 && { entities }) };
  };

  return {
    id: profile.id,
    send: (text, entities) => say(written(text, entities)),
    sendPoll: (question, options, allows_multiple_answers) =>
      say({ poll: newPoll(world, { question, options, allows_multiple_answers }) }),
    sendRaw: say,
    replyTo(messageId, text, entities) {
      const original = chat.messages.get(messageId)?.message;
      return say({ ...written(text, entities), ...(original && { reply_to_message: original }) });
    },
    vote: (messageId, options, chatId = profile.id) =>
      vote(world, world.chats.find(chatId).messages.get(messageId), profile.id, options),
    sendMedia: (type, caption) => say(media(type, caption)),
    sendAlbum(items) {
      const media_group_id = world.nextId();
      return items.map((item) => say({ media_group_id, ...media(item.type, item) }));
    },
    sendSticker: () => say(media('sticker')),
    forwardFrom: (chatId) => say(forwardedPost(world, chatId)),
    tap(data, messageId, chatId = profile.id) {
      const id = world.nextId();
      const [oldest] = world.unansweredTaps.keys();
      if (oldest && world.unansweredTaps.size >= MAX_UNANSWERED_TAPS) world.unansweredTaps.delete(oldest);
      world.unansweredTaps.set(id, { userId: profile.id, data, at: world.now() });
      const message = tappedMessage(world.chats.find(chatId), data, messageId);
      const chat_instance = String(profile.id);
      return world.updates.publish({ callback_query: { id, from: me(), chat_instance, data, message } });
    },
    block: () => changeBotStatus(world, chat, 'kicked', me()),
    unblock: () => changeBotStatus(world, chat, 'member', me()),
    deactivate() {
      chat.isDeactivated = true;
    },
  };
}

function privateChat(world: World, { id, firstName, languageCode, username }: Profile): ChatState {
  if (!Number.isSafeInteger(id) || id <= 0) throw new Error(`A person's id must be a positive integer, not ${id}`);
  const chat =
    world.chats.get(id) ?? world.chats.add({ info: { id, type: 'private' }, botStatus: 'member', messages: new Map() });
  const handle = username ?? chat.person?.username;
  const names = {
    first_name: firstName ?? chat.person?.first_name ?? `User ${id}`,
    ...(handle && { username: handle }),
  };
  chat.person = { id, is_bot: false, ...names, language_code: languageCode ?? chat.person?.language_code ?? 'ru' };
  chat.info = { id, type: 'private', ...names };
  chat.isImplicit = false;
  return chat;
}

function withCommands(text: string, given: Entity[]): Entity[] {
  const isTaken = (at: number): boolean =>
    given.some(
      ({ type, offset, length }) => /^(bot_command|code|pre)$/.test(type) && offset <= at && at < offset + length,
    );
  const commands = [...text.matchAll(/(?<![\p{L}\d_/<>])\/\w{1,64}(@\w{3,32})?(?![\p{L}\d_/<>])/gu)]
    .filter(({ index }) => !isTaken(index))
    .map(({ index, 0: command }) => ({ type: 'bot_command', offset: index, length: command.length }));
  return [...commands, ...given].sort((a, b) => a.offset - b.offset);
}

function forwardedPost(world: World, chatId: number): MessageBody {
  const source = world.chats.get(chatId);
  if (source?.info.type !== 'channel') throw new Error(`Only a channel's post names its chat, and ${chatId} is none`);
  const post = shownMessages(source).at(-1);
  const origin = { date: post?.date ?? unixTime(world.now()), message_id: post?.message_id ?? 1 };
  // Telegram forwards a keyboard only if all of its buttons are links.
  const keyboard = post?.reply_markup;
  return {
    ...(keyboard?.inline_keyboard.flat().every(({ url }) => url) && { reply_markup: keyboard }),
    text: post?.text ?? post?.caption ?? 'A post',
    forward_origin: { type: 'channel', chat: source.info, ...origin },
  };
}

function tappedMessage(chat: ChatState, data: string, messageId?: number): Message {
  const fromBot = shownMessages(chat).filter(({ from }) => from?.is_bot ?? true);
  const hasButton = ({ reply_markup }: Message): boolean =>
    reply_markup?.inline_keyboard.flat().some((button) => button.callback_data === data) ?? false;
  const found =
    messageId === undefined ? (fromBot.findLast(hasButton) ?? fromBot.at(-1)) : chat.messages.get(messageId)?.message;
  // Date 0 is how Telegram marks a message that the bot can no longer see.
  return found ?? { message_id: messageId ?? 2 ** 31 - 1, date: 0, chat: chat.info };
}
