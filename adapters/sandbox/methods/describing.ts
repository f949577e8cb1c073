import { z } from 'zod';
import { type ChatState, checkReadable } from '../chats.js';
import { codePoints } from '../formatted-text.js';
import { memberById } from '../members.js';
import { parse } from '../payload.js';
import { badRequest } from '../refusal.js';
import type { Payload } from '../types.js';
import type { Method, World } from '../world.js';

const memberSchema = z.object({ user_id: z.int().positive() });
const commandsSchema = z.object({ commands: z.array(z.object({ command: z.string(), description: z.string() })) });
const scopeSchema = z.object({
  scope: z.looseObject({ type: z.string() }).default({ type: 'default' }),
  language_code: z.string().default(''),
});

const noGifts = {
  unlimited_gifts: false,
  limited_gifts: false,
  unique_gifts: false,
  premium_subscription: false,
  gifts_from_channels: false,
};

function readableChat(world: World, payload: Payload): ChatState {
  const chat = world.chats.find(payload.chat_id);
  checkReadable(chat);
  return chat;
}

function chatWithMembers(world: World, payload: Payload): ChatState {
  const chat = readableChat(world, payload);
  if (chat.info.type === 'channel' && chat.botStatus !== 'administrator') {
    throw badRequest('member list is inaccessible');
  }
  return chat;
}

function commandsKey(world: World, payload: Payload): string {
  const { scope, language_code: language } = parse(scopeSchema, payload);
  if (!/^([a-z]{2})?$/.test(language)) throw badRequest('invalid language code specified');
  const chatId = scope.type.startsWith('chat') ? world.chats.find(scope.chat_id).info.id : undefined;
  return JSON.stringify([scope.type, chatId, scope.user_id, language]);
}

export const describing: Record<string, Method> = {
  getMe: ({ bot }) => ({
    ...bot,
    can_join_groups: true,
    can_read_all_group_messages: false,
    supports_inline_queries: false,
  }),

  getFile(world, payload) {
    const id = String(payload.file_id);
    if (!world.files.typeOf(id)) throw badRequest('invalid file_id');
    return { file_id: id, file_unique_id: `unique-${id}`, file_path: `files/${id}` };
  },

  getChat(world, payload) {
    const { info, messages, pinnedId } = readableChat(world, payload);
    const pinned = messages.get(pinnedId ?? 0);
    const looks = { accent_color_id: 0, max_reaction_count: 11, accepted_gift_types: noGifts };
    return { ...info, ...looks, ...(pinned && { pinned_message: pinned.message }) };
  },
  getChatMember: (world, payload) =>
    memberById(world, chatWithMembers(world, payload), parse(memberSchema, payload).user_id),
  getChatAdministrators(world, payload) {
    const chat = chatWithMembers(world, payload);
    if (chat.info.type === 'private') throw badRequest('there are no administrators in the private chat');
    const ids = [...(chat.admins ?? []), ...(chat.botStatus === 'administrator' ? [world.bot.id] : [])];
    return ids.map((id) => memberById(world, chat, id));
  },

  setMyCommands(world, payload) {
    const { commands } = parse(commandsSchema, payload);
    if (commands.length > 100) throw badRequest('BOT_COMMANDS_TOO_MUCH');
    for (const { command, description } of commands) {
      if (!/^[a-z\d_]{1,32}$/.test(command)) throw badRequest('BOT_COMMAND_INVALID');
      if (description.trim() === '') throw badRequest('command description must be non-empty');
      if (codePoints(description) > 256) throw badRequest('command description length must not exceed 256');
    }
    world.commands.set(commandsKey(world, payload), commands);
    return true;
  },
  deleteMyCommands(world, payload) {
    world.commands.delete(commandsKey(world, payload));
    return true;
  },
  getMyCommands: (world, payload) => world.commands.get(commandsKey(world, payload)) ?? [],
};
