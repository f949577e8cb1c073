import { addressOf, type KnownChat, telegramChat } from '../domain/telegram-chat.js';
import type { Collection } from './collection.js';
import { projection, upsert } from './projection.js';

export interface ChatRow extends KnownChat {
  /** The chat's address. */
  id: string;
  /** `@username`, in lower case. */
  handle: string | null;
}

export const knownChats: Collection<ChatRow> = {
  name: 'telegram_chats',
  fields: { handle: 'string', people: 'strings', movedTo: 'number' },
  indexes: [['handle'], ['people'], ['movedTo']],
};

export const chatProjection = projection(telegramChat, {
  version: 'telegram-chats-1',
  collections: [knownChats],
  project: (event, { id }) => [
    upsert(knownChats, id, (row) => {
      const next = telegramChat.evolve(row ?? telegramChat.initial, event);
      return { ...next, id, handle: next.facts?.username ? addressOf(`@${next.facts.username}`) : null };
    }),
  ],
});
