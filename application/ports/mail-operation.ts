import type { Mailbox } from '../../domain/content/mail-content.js';

export interface AttachedFile {
  fileName: string;
  contentType: string;
  bytes: Buffer;
}

/** One person's mail, already personalised. */
export interface MailSend {
  type: 'mail-send';
  /** The part before the `@`. The channel adds the sender's domain. */
  messageId: string;
  /** The channel's own sender by default. */
  from?: Mailbox;
  replyTo?: Mailbox;
  /** One line. */
  subject: string;
  html?: string;
  text: string;
  /** For the one-click headers. */
  unsubscribeUrl?: string;
  attachments?: AttachedFile[];
}
