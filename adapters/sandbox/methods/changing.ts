import { isDeepStrictEqual } from 'node:util';
import { z } from 'zod';
import { type ChatState, checkWritable, type StoredMessage, unixTime } from '../chats.js';
import { checkedButtons, markupSchema, replyKeyboard } from '../keyboards.js';
import { parse } from '../payload.js';
import { badRequest } from '../refusal.js';
import type { Message, Payload } from '../types.js';
import type { Method, World } from '../world.js';
import { captionOf, textOf } from './sending.js';

const DELETE_WITHIN_S = 48 * 3600;
const NOT_MODIFIED =
  'message is not modified: specified new message content and reply markup are exactly the same as a current ' +
  'content and reply markup of the message';

const targetSchema = z.object({ message_id: z.int(), reply_markup: markupSchema });
const batchSchema = z.object({ message_ids: z.array(z.int()) });

function writableChat(world: World, payload: Payload): ChatState {
  const chat = world.chats.find(payload.chat_id);
  checkWritable(chat);
  return chat;
}

function target(world: World, payload: Payload, verb: string): { chat: ChatState; stored: StoredMessage } {
  const chat = writableChat(world, payload);
  const stored = chat.messages.get(parse(targetSchema, payload).message_id);
  if (!stored) throw badRequest(`message to ${verb} not found`);
  return { chat, stored };
}

/** An edit replaces the buttons too: leaving `reply_markup` out removes them. */
const edit =
  (rewrite: (message: Message, payload: Payload) => Message): Method =>
  (world, payload, { at }) => {
    const { chat, stored } = target(world, payload, 'edit');
    if (!stored.isEditable) throw badRequest("message can't be edited");
    const { reply_markup: markup } = parse(targetSchema, payload);
    if (replyKeyboard(markup)) throw badRequest('inline keyboard expected');
    const { reply_markup, ...bare } = stored.message;
    const edited = { ...rewrite(bare, payload), ...checkedButtons(markup) };
    if (isDeepStrictEqual(edited, stored.message)) throw badRequest(NOT_MODIFIED);
    world.limits.admit({ messages: 1, chat: chat.info }, at);
    return (stored.message = { ...edited, edit_date: unixTime(at) });
  };

function isDeletable(chat: ChatState, { message, isOwn }: StoredMessage, at: number): boolean {
  const hasRight = isOwn || chat.info.type === 'private' || chat.botStatus === 'administrator';
  return hasRight && unixTime(at) - message.date < DELETE_WITHIN_S;
}

function remove(world: World, chat: ChatState, doomed: StoredMessage[], at: number): true {
  if (!doomed.every((stored) => isDeletable(chat, stored, at))) throw badRequest("message can't be deleted");
  world.limits.admit({ messages: 1 }, at);
  for (const { message } of doomed) chat.messages.delete(message.message_id);
  return true;
}

export const changing: Record<string, Method> = {
  editMessageText: edit(({ text, entities, link_preview_options, ...rest }, payload) => {
    if (text === undefined) throw badRequest('there is no text in the message to edit');
    return { ...rest, ...textOf(payload) };
  }),
  editMessageCaption: edit(({ caption, caption_entities, show_caption_above_media, ...rest }, payload) => {
    if (rest.text ?? rest.sticker ?? rest.video_note ?? rest.poll)
      throw badRequest('there is no caption in the message to edit');
    return { ...rest, ...captionOf(payload, rest) };
  }),
  editMessageReplyMarkup: edit((message) => message),

  deleteMessage(world, payload, { at }) {
    const { chat, stored } = target(world, payload, 'delete');
    return remove(world, chat, [stored], at);
  },
  deleteMessages(world, payload, { at }) {
    const { message_ids: ids } = parse(batchSchema, payload);
    if (ids.length === 0) throw badRequest('message identifiers are not specified');
    if (ids.length > 100) throw badRequest('too many message identifiers specified');
    const chat = writableChat(world, payload);
    const found = ids.flatMap((id) => chat.messages.get(id) ?? []);
    return remove(world, chat, found, at);
  },
  pinChatMessage(world, payload, { at }) {
    const { chat, stored } = target(world, payload, 'pin');
    if (chat.info.type !== 'private' && chat.botStatus !== 'administrator') {
      throw badRequest('not enough rights to manage pinned messages in the chat');
    }
    world.limits.admit({ messages: 1 }, at);
    chat.pinnedId = stored.message.message_id;
    return true;
  },
};
