import type { Reason } from '../../domain/kernel/reason.js';
import type { MailSend } from './mail-operation.js';
import type { TelegramOperation } from './telegram-operation.js';

type Operation = TelegramOperation | MailSend;

export interface Dispatch<Op extends Operation = Operation> {
  /** A Telegram chat id or @username, or an email address. */
  address: string;
  operation: Op;
  /** How many messages the provider counts it as. */
  weight: number;
  paid: boolean;
}

/** What became of one attempt. */
export type Outcome =
  /** `chatId` is set for a message sent to an @username, which may later pass to another chat. */
  | { kind: 'delivered'; messageIds: number[]; chatId?: number; pollId?: string }
  /** This recipient only, and nothing will reach them. `doubtful`: the wrong bot's token would say so of everyone. */
  | { kind: 'gone'; reason: Reason; doubtful: boolean }
  /** This recipient only. Without `explained`, a streak of the same reason stops the job. */
  | { kind: 'rejected'; reason: Reason; explained: boolean }
  | { kind: 'moved'; address: string }
  /** `recipientOnly`: the provider said that it concerns this recipient alone, so the lane need not wait. */
  | { kind: 'slow-down'; reason: Reason; retryAfterMs: number; recipientOnly?: boolean }
  | { kind: 'not-sent'; reason: Reason }
  /** No other recipient of this job would fare better, so it stops. */
  | { kind: 'content-refused'; reason: Reason }
  /** `resendAfterMs` leaves time for other news of it, such as the relay's log. `retryAfterMs` holds the lane. */
  | { kind: 'in-doubt'; reason: Reason; resendAfterMs?: number; retryAfterMs?: number };

/** Performs and classifies; the lane paces, and the sender decides what follows. Neither call throws or retries. */
export interface Channel<Op extends Operation = Operation> {
  /** Ends within the channel's own timeout. */
  perform(dispatch: Dispatch<Op>): Promise<Outcome>;
  /** Set while this dispatch could only wait inside `perform`, as for another's upload of its file. Never rejects. */
  blocked?(dispatch: Dispatch<Op>): Promise<void> | undefined;
  /** A harmless call. Gives the cause when the provider cannot be used. */
  probe(signal?: AbortSignal): Promise<{ up: true } | { up: false; reason: Reason }>;
}
