import { hasSlot } from '../../../../../domain/content/mail-template.js';
import type { Button, Content, Media } from '../lib/types.js';
import { nest, toHtml } from './entities.js';

export interface TelegramForm {
  html: string;
  media: Media[];
  buttons: Button[][];
}
export interface EmailForm {
  subject: string;
  preheader: string;
  /** Which of the two is the mail. Null until either is written. */
  format: 'markdown' | 'html' | null;
  markdown: string;
  layout: NonNullable<Content['layout']>;
  html: string;
  text: string;
  from: string;
  replyTo: string;
}

export const telegramForm = ({ text = '', entities, media = [], buttons = [] }: Content = {}): TelegramForm => ({
  html: toHtml(nest(text, entities)),
  media,
  buttons,
});

/** It also completes a form that an earlier version left in the browser. */
export function emailForm(given: Partial<EmailForm> = {}): EmailForm {
  const { subject = '', preheader = '', markdown = '', layout = 'card', html = '' } = given;
  const { text = '', from = '', replyTo = '', format = markdown ? 'markdown' : html ? 'html' : null } = given;
  return { subject, preheader, format, markdown, layout, html, text, from, replyTo };
}

const filled = (parts: Record<string, { length: number }>): Content =>
  Object.fromEntries(Object.entries(parts).filter(([, part]) => part.length > 0));

/** A `<` that starts no tag, as in "<3", is meant as text. */
export const telegramContent = ({ html, media, buttons }: TelegramForm): Content =>
  filled({ html: html.replace(/<(?![a-z/])/gi, '&lt;'), media, buttons });

export function emailContent(form: EmailForm): Content {
  const { format, markdown, layout, html, ...rest } = emailForm(form);
  if (format === 'html') return filled({ ...rest, html });
  return filled(markdown ? { ...rest, markdown, ...(hasSlot(html) ? { html } : { layout }) } : rest);
}
