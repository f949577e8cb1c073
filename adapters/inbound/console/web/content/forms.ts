import type { Button, Content, Media } from '../lib/types.js';
import { nest, toHtml } from './entities.js';

export interface TelegramForm {
  html: string;
  media: Media[];
  buttons: Button[][];
}
export interface EmailForm {
  subject: string;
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

export const emailForm = ({
  subject = '',
  html = '',
  text = '',
  from = '',
  replyTo = '',
}: Content = {}): EmailForm => ({ subject, html, text, from, replyTo });

const filled = (parts: Record<string, { length: number }>): Content =>
  Object.fromEntries(Object.entries(parts).filter(([, part]) => part.length > 0));

/** A `<` that starts no tag, as in "<3", is meant as text. */
export const telegramContent = ({ html, media, buttons }: TelegramForm): Content =>
  filled({ html: html.replace(/<(?![a-z/])/gi, '&lt;'), media, buttons });

export const emailContent = (form: EmailForm): Content => filled({ ...form });
