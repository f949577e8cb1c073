import type { Piece } from '../../domain/content/compiled-mail.js';
import type { Mailbox } from '../../domain/content/mail-content.js';

export interface AttachedFile {
  fileName: string;
  contentType: string;
  bytes: Buffer;
}

/** A body as it was put together. */
export interface Cut {
  /** The same array for every copy of a campaign. */
  pieces: readonly Piece[];
  /** What stands in each of its slots, in their order. */
  values: readonly string[];
}

/** One person's mail, already personalised. */
export interface Letter {
  /** The part before the `@`. The channel adds the sender's domain. */
  messageId: string;
  /** The channel's own sender by default. */
  from?: Mailbox;
  replyTo?: Mailbox;
  /** One line. */
  subject: string;
  html?: string;
  text: string;
  /** The same two bodies, for a channel that encodes only once what all the copies share. */
  cuts?: { html?: Cut; text: Cut };
  /** For the one-click headers. */
  unsubscribeUrl?: string;
}

export interface MailSend {
  type: 'mail-send';
  /** Always gives the same. It is asked as the mail leaves, so that the hundreds which wait take little memory. */
  letter: () => Letter;
  attachments?: AttachedFile[];
}
