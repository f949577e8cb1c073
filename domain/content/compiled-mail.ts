import type { FieldUses } from './copy-size.js';
import type { Link } from './link.js';
import type { Mailbox } from './mail-content.js';
import type { Mention } from './template-check.js';
import type { Placeholder } from './template-text.js';

/** A part of a mail is cut into pieces once, and only the slots between its literal text are filled for each person. */
export type Piece = string | Slot;

export type Slot =
  | ({ kind: 'value' } & Placeholder)
  | { kind: 'url'; url: string; link?: Link }
  | { kind: 'unsubscribe' }
  /** The address of the mail's page. */
  | { kind: 'browser' }
  /** A layout's whole link to that page, which is left out where the mail has none. */
  | { kind: 'browser-link' }
  | { kind: 'logo'; url: string }
  /** Where the unsubscribe line and the pixel go. */
  | { kind: 'end' };

/** All that is the same in everyone's copy. Slots that are alike are one object. */
export interface CompiledMail {
  from?: Mailbox;
  replyTo?: Mailbox;
  subject: Piece[];
  html?: Piece[];
  text: Piece[];
  links: Link[];
  mentions: Mention[];
  uses: FieldUses;
  /** A layout styles the lines that we add. In an author's HTML they bring their own style. */
  inLayout: boolean;
  /** For our own words, when the person's language is not known. */
  russian: boolean;
}
