import type { TelegramContent } from '../../domain/content/telegram-content.js';

export interface TelegramCopy {
  /** Already personalised. */
  content: TelegramContent;
  /** The label of a last-row button that withdraws marketing consent. Albums carry no buttons. */
  unsubscribeLabel?: string;
  /** The data of the content's answer buttons, in their order. Without it, as in a preview, they set nothing. */
  callbacks?: string[];
  /** A last-row button of the bot's own. */
  action?: { text: string; callback: string };
  /** An author's preview, in which that button does nothing. */
  sample?: true;
  /** True unless given. */
  linkPreview?: boolean;
}

export interface TelegramSend extends TelegramCopy {
  type: 'telegram-send';
  silent?: boolean;
  /** A forum's topic. */
  topicId?: number | null;
}

/** Replaces the text or caption, and the buttons. "Not modified" counts as delivered. */
export interface TelegramEdit extends TelegramCopy {
  type: 'telegram-edit';
  /** Of an album, the first item, which has the caption. */
  messageId: number;
}

/** "Already deleted" counts as delivered. */
interface TelegramDelete {
  type: 'telegram-delete';
  messageIds: number[];
}

interface TelegramPin {
  type: 'telegram-pin';
  messageId: number;
}

export type TelegramOperation = TelegramSend | TelegramEdit | TelegramDelete | TelegramPin;
