import type { TelegramContent } from '../../domain/telegram-content.js';

export interface TelegramSend {
  type: 'telegram-send';
  /** Already personalised. */
  content: TelegramContent;
  /** The label of a last-row button that withdraws marketing consent. Albums carry no buttons. */
  unsubscribeLabel?: string;
}

export type Operation = TelegramSend;

export interface Dispatch {
  /** A Telegram chat id or @username. */
  address: string;
  operation: Operation;
  /** How many messages the provider counts it as. */
  weight: number;
  paid: boolean;
}

/** What became of one attempt. `reason` is stored, so it holds no address, token or message text. */
export type Outcome =
  | { kind: 'delivered'; messageIds: number[] }
  /** This recipient only, and nothing will reach them. `doubtful`: the wrong bot's token would say so of everyone. */
  | { kind: 'gone'; reason: string; doubtful: boolean }
  /** This recipient only. Without `explained`, a streak of the same reason stops the job. */
  | { kind: 'rejected'; reason: string; explained: boolean }
  | { kind: 'moved'; address: string }
  | { kind: 'slow-down'; reason: string; retryAfterMs: number }
  | { kind: 'not-sent'; reason: string }
  | { kind: 'content-refused'; reason: string }
  | { kind: 'in-doubt'; reason: string };

/** Performs and classifies; the lane paces, and the sender decides what follows. Neither call throws or retries. */
export interface Channel {
  /** Ends within the channel's own timeout. */
  perform(dispatch: Dispatch): Promise<Outcome>;
  /** A harmless call. Gives the cause when the provider cannot be used. */
  probe(signal?: AbortSignal): Promise<{ up: true } | { up: false; reason: string }>;
}
