/** The part of the Bot API's wire format that the sandbox speaks. */

export interface User {
  id: number;
  is_bot: boolean;
  first_name: string;
  username?: string;
  language_code?: string;
}

export interface Chat {
  id: number;
  type: 'private' | 'group' | 'supergroup' | 'channel';
  title?: string;
  username?: string;
  first_name?: string;
  is_forum?: true;
}

export interface Entity {
  type: string;
  offset: number;
  length: number;
  url?: string;
  user?: unknown;
  language?: string;
  custom_emoji_id?: string;
}

export interface InlineButton {
  text: string;
  url?: string;
  callback_data?: string;
}

export type MediaType = 'photo' | 'video' | 'animation' | 'document' | 'audio';
export type FileType = MediaType | 'sticker' | 'voice' | 'video_note';

export interface Poll {
  id: string;
  question: string;
  options: { persistent_id: string; text: string; voter_count: number }[];
  total_voter_count: number;
  is_closed: boolean;
  is_anonymous: boolean;
  type: 'regular' | 'quiz';
  allows_multiple_answers: boolean;
  allows_revoting: boolean;
  members_only: boolean;
}

interface StoredFile {
  file_id: string;
  file_unique_id: string;
  [detail: string]: unknown;
}

export type Attachment = { photo?: StoredFile[] } & Partial<Record<Exclude<FileType, 'photo'>, StoredFile>>;

export interface MessageBody extends Attachment {
  text?: string;
  entities?: Entity[];
  caption?: string;
  caption_entities?: Entity[];
  show_caption_above_media?: true;
  has_media_spoiler?: true;
  poll?: Poll;
  contact?: { phone_number: string; first_name: string };
  location?: { latitude: number; longitude: number };
  reply_to_message?: Message;
  media_group_id?: string;
  reply_markup?: { inline_keyboard: InlineButton[][] };
  link_preview_options?: { is_disabled?: boolean };
  message_thread_id?: number;
  is_topic_message?: true;
  forward_origin?: { type: 'channel'; date: number; chat: Chat; message_id: number };
  migrate_to_chat_id?: number;
}

export interface Message extends MessageBody {
  message_id: number;
  date: number;
  chat: Chat;
  from?: User;
  sender_chat?: Chat;
  edit_date?: number;
}

export interface ChatMember {
  status: 'creator' | 'administrator' | 'member' | 'left' | 'kicked';
  user: User;
  [right: string]: unknown;
}

export interface Update {
  update_id: number;
  message?: Message;
  callback_query?: { id: string; from: User; chat_instance: string; data: string; message: Message };
  poll?: Poll;
  my_chat_member?: { chat: Chat; from: User; date: number; old_chat_member: ChatMember; new_chat_member: ChatMember };
}

export type Payload = Record<string, unknown>;

export interface Call {
  method: string;
  payload: Payload;
  /** Arrival time, in epoch milliseconds. */
  at: number;
  /** The HTTP status decided on; 0 while undecided, or if the request was dropped unread. */
  status: number;
  description?: string;
  /** The request took effect, even if its reply was lost. */
  accepted: boolean;
  result?: unknown;
}

export interface Delivery {
  chatId: number;
  /** The text or caption as sent; later edits do not change it. */
  text: string;
  at: number;
  paid: boolean;
  /** It arrived without a sound. */
  silent?: true;
  messageIds: number[];
}

export interface CallbackAnswer {
  callbackQueryId: string;
  userId: number;
  /** The callback data of the tap that was answered. */
  data: string;
  text?: string;
  showAlert: boolean;
}
