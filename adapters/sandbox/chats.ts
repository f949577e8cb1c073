import { boundedLog } from './bounded-log.js';
import { badRequest, forbidden } from './refusal.js';
import type { Chat, Message, MessageBody, User } from './types.js';

export type BotStatus = 'administrator' | 'member' | 'left' | 'kicked';

export interface StoredMessage {
  /** Replaced, never mutated, so updates and logs keep the version they saw. */
  message: Message;
  isOwn: boolean;
  isEditable: boolean;
  /** Of a poll: the options that each person has chosen. */
  votes?: Map<number, number[]>;
}

export interface ChatState {
  info: Chat;
  /** In a private chat, `kicked` means that the person has blocked the bot. */
  botStatus: BotStatus;
  messages: Map<number, StoredMessage>;
  /** Made on first use because of `openChats`, and forgotten with its last message. */
  isImplicit?: boolean;
  isDeactivated?: boolean;
  person?: User;
  keyboard?: string[][];
  /** The first is the chat's creator. */
  admins?: number[];
  pinnedId?: number;
  migratedTo?: number;
  lastMessageId?: number;
}

export interface Chats {
  get(id: number): ChatState | undefined;
  add(chat: ChatState): ChatState;
  /** Looks up a `chat_id` parameter, or refuses. */
  find(reference: unknown): ChatState;
  idOf(reference: unknown): number | undefined;
  post(chat: ChatState, from: User, body: MessageBody): StoredMessage;
}

interface ChatsOptions {
  openChats: boolean;
  messageLimit: number;
  now: () => number;
}

export function chats({ openChats, messageLimit, now }: ChatsOptions): Chats {
  const byId = new Map<number, ChatState>();
  const idByUsername = new Map<string, number>();
  const history = boundedLog<{ chat: ChatState; id: number }>(messageLimit, ({ chat, id }) => {
    chat.messages.delete(id);
    if (chat.isImplicit && chat.messages.size === 0 && byId.get(chat.info.id) === chat) byId.delete(chat.info.id);
  });
  let lastSharedId = 0;

  function idOf(reference: unknown): number | undefined {
    if (typeof reference === 'string') return idByUsername.get(reference.toLowerCase());
    return typeof reference === 'number' && Number.isSafeInteger(reference) ? reference : undefined;
  }

  // Channels and supergroups number their own messages; all other chats share the bot's sequence.
  function nextMessageId(chat: ChatState): number {
    if (chat.info.type === 'private' || chat.info.type === 'group') return ++lastSharedId;
    return (chat.lastMessageId = (chat.lastMessageId ?? 0) + 1);
  }

  return {
    get: (id) => byId.get(id),
    idOf,
    add(chat) {
      const { id, type, username } = chat.info;
      byId.set(id, chat);
      if (username && type !== 'private') idByUsername.set(`@${username.toLowerCase()}`, id);
      return chat;
    },
    find(reference) {
      if (reference === undefined || reference === '') throw badRequest('chat_id is empty');
      const id = idOf(reference) ?? 0;
      const known = byId.get(id);
      if (known) return known;
      if (!openChats || id <= 0) throw badRequest('chat not found');
      const info: Chat = { id, type: 'private', first_name: `User ${id}` };
      return { info, botStatus: 'member', messages: new Map(), isImplicit: true };
    },
    post(chat, from, body) {
      const sender = chat.info.type === 'channel' ? { sender_chat: chat.info } : { from };
      const id = nextMessageId(chat);
      const message = { message_id: id, ...sender, chat: chat.info, date: unixTime(now()), ...body };
      const stored = { message, isOwn: from.is_bot, isEditable: from.is_bot };
      history.add({ chat, id });
      chat.messages.set(id, stored);
      byId.set(chat.info.id, chat);
      return stored;
    },
  };
}

export const unixTime = (ms: number): number => Math.floor(ms / 1000);

export const shownMessages = (chat: ChatState | undefined): Message[] =>
  Array.from(chat?.messages.values() ?? [], ({ message }) => message);

export function checkReadable({ info, botStatus, migratedTo }: ChatState): void {
  if (migratedTo !== undefined) {
    throw badRequest('group chat was upgraded to a supergroup chat', { migrate_to_chat_id: migratedTo });
  }
  if (info.type === 'private') return;
  if (botStatus === 'kicked') throw forbidden(`bot was kicked from the ${info.type} chat`);
  if (botStatus === 'left' && !info.username) throw forbidden(`bot is not a member of the ${info.type} chat`);
}

export function checkWritable(chat: ChatState): void {
  checkReadable(chat);
  if (chat.isDeactivated) throw forbidden('user is deactivated');
  if (chat.botStatus === 'kicked') throw forbidden('bot was blocked by the user');
  if (chat.botStatus === 'left') throw forbidden(`bot is not a member of the ${chat.info.type} chat`);
  if (chat.info.type === 'channel' && chat.botStatus !== 'administrator') {
    throw badRequest('need administrator rights in the channel chat');
  }
}
