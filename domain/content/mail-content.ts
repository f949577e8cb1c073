import type { Brand } from './brand.js';
import type { TelegramContent } from './telegram-content.js';

export const layouts = ['card', 'banner', 'letter'] as const;
export type Layout = (typeof layouts)[number];
export const defaultLayout: Layout = 'card';

/** At least one of `markdown`, `html` and `text`. Without `text`, the plain part is derived from the HTML. */
export interface MailContent {
  subject: string;
  /** What an inbox shows after the subject. */
  preheader?: string;
  markdown?: string;
  layout?: Layout;
  /** Beside `markdown`, it is a frame whose `{{content}}` takes that, in place of a layout. */
  html?: string;
  text?: string;
  /** `a@example.org` or `Name <a@example.org>`. The installation's sender by default. */
  from?: string;
  replyTo?: string;
}

/** All that laying out Markdown needs to know of the installation, so that it reads nothing by itself. */
export interface Look {
  brand: Brand;
  logoUrl?: string;
  /** The sides of the uploaded pictures that the mail shows, by their ids. */
  pictures: Partial<Record<string, { width: number; height: number }>>;
}

export interface MailSource extends MailContent {
  look?: Look;
  /** The HTML that the Markdown gives, where that is known already. */
  laidOut?: string;
}

/** Only mail has a subject. */
export type Content = TelegramContent | MailContent;

export const isMail = (content: Content): content is MailContent => 'subject' in content;

export interface Mailbox {
  name: string;
  address: string;
}

const addressForm = /^[^\s@<>(),;:"\\[\]\p{C}]+@[\p{L}\p{M}\p{N}-]+(\.[\p{L}\p{M}\p{N}-]+)*$/u;

/** Exactly one address, so that nothing in it can add a header or a recipient. */
export function parseMailbox(text: string): Mailbox | undefined {
  const [, name = '', address = text.trim()] = /^([^<>]*)<([^<>]*)>$/.exec(text.trim()) ?? [];
  if (/\p{Cc}|\{\{/u.test(text) || address.length > 254 || !addressForm.test(address)) return undefined;
  const quoted = /^"((?:[^"\\]|\\.)*)"$/.exec(name.trim())?.[1];
  return { name: quoted?.replace(/\\(.)/g, '$1') ?? name.trim(), address };
}
