import { z } from 'zod';
import type { Votes } from '../../../../domain/engagement/poll.js';
import { ok, refuse, type Result } from '../../../../domain/kernel/result.js';
import type { ChatFacts } from '../../../../domain/posts/telegram-chat.js';

const user = z.object({
  id: z.int().positive(),
  is_bot: z.boolean().optional(),
  first_name: z.string().optional(),
  last_name: z.string().optional(),
  username: z.string().optional(),
  language_code: z.string().optional(),
});
const chat = z.object({
  type: z.string(),
  id: z.int().optional(),
  title: z.string().optional(),
  username: z.string().optional(),
});
const file = z.object({ file_id: z.string() });

// Unknown keys are dropped, so a `text_mention` keeps its user's id and loses their name.
const entities = z.array(
  z.object({
    type: z.string(),
    offset: z.int(),
    length: z.int(),
    url: z.string().optional(),
    language: z.string().optional(),
    custom_emoji_id: z.string().optional(),
    user: z.object({ id: z.int() }).optional(),
    unix_time: z.int().optional(),
    date_time_format: z.string().optional(),
  }),
);

const keyboard = z.object({
  inline_keyboard: z.array(
    z.array(z.object({ text: z.string(), url: z.string().optional(), callback_data: z.string().optional() })),
  ),
});

const message = z.looseObject({
  message_id: z.int(),
  chat,
  from: user.optional(),
  text: z.string().optional(),
  entities: entities.optional(),
  caption: z.string().optional(),
  caption_entities: entities.optional(),
  media_group_id: z.string().optional(),
  photo: z.array(file).optional(),
  video: file.optional(),
  animation: file.optional(),
  document: file.optional(),
  audio: file.optional(),
  voice: file.optional(),
  video_note: file.optional(),
  sticker: file.optional(),
  has_media_spoiler: z.boolean().optional(),
  show_caption_above_media: z.boolean().optional(),
  poll: z
    .object({
      question: z.string(),
      options: z.array(z.object({ text: z.string() })),
      type: z.string().optional(),
      allows_multiple_answers: z.boolean().optional(),
    })
    .optional(),
  contact: z.object({ phone_number: z.string(), first_name: z.string(), last_name: z.string().optional() }).optional(),
  location: z.object({ latitude: z.number(), longitude: z.number() }).optional(),
  reply_markup: keyboard.optional(),
  reply_to_message: z.object({ message_id: z.int(), reply_markup: keyboard.optional() }).optional(),
  forward_origin: z.object({ chat: chat.optional(), sender_chat: chat.optional() }).optional(),
  migrate_to_chat_id: z.int().optional(),
});

const update = z.object({
  update_id: z.int(),
  message: message.optional(),
  edited_message: z.object({ chat, from: user.optional() }).optional(),
  callback_query: z
    .object({
      id: z.string(),
      from: user,
      data: z.string().optional(),
      message: z.object({ message_id: z.int(), chat }).optional(),
    })
    .optional(),
  poll: z
    .object({
      id: z.string().max(64),
      total_voter_count: z.int().min(0),
      options: z.array(z.object({ voter_count: z.int().min(0) })).max(100),
    })
    .optional(),
  my_chat_member: z.object({ chat, from: user, new_chat_member: z.object({ status: z.string() }) }).optional(),
});

const serviceKeys = [
  'successful_payment',
  'refunded_payment',
  'web_app_data',
  'passport_data',
  'users_shared',
  'chat_shared',
  'write_access_allowed',
  'connected_website',
  'pinned_message',
  'message_auto_delete_timer_changed',
];

export const allowedUpdates = ['message', 'edited_message', 'callback_query', 'my_chat_member', 'poll'];

export type Message = z.infer<typeof message>;

/** In a private chat, the person's id is the chat's too. */
export interface Sender {
  id: number;
  name: string;
  username: string | null;
  language: string | undefined;
}

type ChatNews = { kind: 'promotion'; facts: ChatFacts } | { kind: 'migration'; from: number; to: number };

type Happening =
  | ChatNews
  | { kind: 'message'; message: Message }
  | { kind: 'tap'; data: string; messageId: number | undefined }
  | { kind: 'block'; blocked: boolean }
  /** An edit, or a service message such as a payment: a sign of life that no step may capture. */
  | { kind: 'activity' }
  /** A tap outside a private chat, which only a post's answer button may act on. */
  | { kind: 'post-tap'; data: string };

export type Incoming = Happening & { id: number; sender: Sender; queryId?: string };

/** The one update that comes from nobody. */
export interface PollNews {
  kind: 'poll';
  id: number;
  pollId: string;
  votes: Votes;
}

/** Gives undefined for an update that is no concern of the bot's. */
export function readUpdate(raw: unknown): Result<Incoming | PollNews | undefined> {
  const parsed = update.safeParse(raw);
  if (!parsed.success) {
    const [issue] = parsed.error.issues;
    const field = issue?.path.join('.') ?? '';
    return refuse('invalid', 'invalid-update', `Not a Telegram update: ${field} ${issue?.message ?? ''}`, { field });
  }
  const { update_id: id, message, edited_message: edited, callback_query: query, my_chat_member: member } = parsed.data;
  const { poll } = parsed.data;
  if (poll) {
    const votes = { voters: poll.total_voter_count, byOption: poll.options.map((option) => option.voter_count) };
    return ok({ kind: 'poll', id, pollId: poll.id, votes });
  }
  // A tap may come without its message. It is then answered, like any other, in the person's own chat.
  const tapped = query && { from: query.from, chat: query.message?.chat ?? { type: 'private' } };
  const { from, chat } = message ?? edited ?? member ?? tapped ?? {};
  const news = newsOf(parsed.data);
  // An anonymous administrator acts under a bot's name.
  if (!from || (from.is_bot && !news)) return ok(undefined);
  const name = [from.first_name, from.last_name].filter(Boolean).join(' ');
  const sender = { id: from.id, name, username: from.username ?? null, language: from.language_code };
  const known = { id, sender, queryId: query?.id };

  if (news) return ok({ ...known, ...news });
  if (chat?.type !== 'private') return ok(query && { ...known, kind: 'post-tap', data: query.data ?? '' });
  if (message && !serviceKeys.some((key) => key in message)) return ok({ ...known, kind: 'message', message });
  if (query) return ok({ ...known, kind: 'tap', data: query.data ?? '', messageId: query.message?.message_id });
  if (member) return ok({ ...known, kind: 'block', blocked: member.new_chat_member.status === 'kicked' });
  return ok({ ...known, kind: 'activity' });
}

function newsOf({ message, my_chat_member: member }: z.infer<typeof update>): ChatNews | undefined {
  const { id, type, title = '', username = null } = (message ?? member)?.chat ?? {};
  if (id === undefined || (type !== 'channel' && type !== 'group' && type !== 'supergroup')) return undefined;
  if (message?.migrate_to_chat_id !== undefined) return { kind: 'migration', from: id, to: message.migrate_to_chat_id };
  const promoted = member?.new_chat_member.status === 'administrator';
  return promoted ? { kind: 'promotion', facts: { id, type, title, username } } : undefined;
}
