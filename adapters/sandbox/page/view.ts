/** What the sandbox and its chat page say to each other. */

export interface Span {
  type: string;
  offset: number;
  length: number;
  url?: string;
}

export interface Button {
  text: string;
  url?: string;
  callback_data?: string;
}

/** One message, or a whole album. */
export interface Bubble {
  id: number;
  fromBot: boolean;
  date: number;
  isEdited: boolean;
  text: string;
  entities: Span[];
  media: string[];
  /** The text of the message that it replies to. */
  quoted?: string;
  /** Of a poll, whose question is the text. */
  options?: { text: string; votes: number }[];
  buttons: Button[][];
}

export interface ChatView {
  id: number;
  name: string;
  note?: string;
  language: string;
  isBlocked: boolean;
  keyboard: string[][];
  bubbles: Bubble[];
  /** The bot's latest answer to a tap. */
  toast?: { id: string; text: string };
}

export type ChannelView = Pick<ChatView, 'id' | 'name' | 'note' | 'bubbles'>;

export interface Link {
  title: string;
  url: string;
}

export interface View {
  leader: ChatView;
  recipients: ChatView[];
  channel?: ChannelView;
  links: Link[];
}

/** A poll is typed as its question, and then an option on each line. */
export type Written = 'send' | 'photo' | 'album' | 'voice' | 'poll';

export type Action =
  | { type: Written; text: string; replyTo?: number }
  | { type: 'tap'; data: string; messageId: number; chatId?: number }
  | { type: 'vote'; option: number; messageId: number; chatId?: number }
  | { type: 'block' | 'unblock' }
  | { type: 'language'; code: string };
