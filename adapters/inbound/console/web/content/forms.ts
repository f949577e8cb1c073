import { hasSlot } from '../../../../../domain/content/mail-template.js';
import type { Button, Content, Media, Poll } from '../lib/types.js';
import { nest, toHtml } from './entities.js';

export interface TelegramForm {
  html: string;
  media: Media[];
  captionAbove?: boolean;
  poll?: Poll;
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

export const telegramForm = ({
  text = '',
  entities,
  media = [],
  captionAbove,
  poll,
  buttons = [],
}: Content = {}): TelegramForm => ({
  html: toHtml(nest(text, entities)),
  media,
  captionAbove,
  poll,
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

export const isVisual = ({ type }: Media): boolean => ['photo', 'video', 'animation'].includes(type);

export const takesText = ({ media, poll }: TelegramForm): boolean =>
  !poll && !media.some(({ type }) => type === 'sticker' || type === 'video_note');

/** What the editor hides stays in the form, to come back with its field, and is not sent. */
export function telegramContent(form: TelegramForm): Content {
  const { html, media, captionAbove, poll, buttons } = form;
  // A `<` that starts no tag, as in "<3", is meant as text.
  const text = takesText(form) ? html.replace(/<(?![a-z/])/gi, '&lt;') : '';
  return {
    ...filled({ html: text, media, buttons }),
    ...(captionAbove && media.some(isVisual) && { captionAbove }),
    ...(poll && { poll }),
  };
}

export function emailContent(form: EmailForm): Content {
  const { format, markdown, layout, html, ...rest } = emailForm(form);
  if (format === 'html') return filled({ ...rest, html });
  return filled(markdown ? { ...rest, markdown, ...(hasSlot(html) ? { html } : { layout }) } : rest);
}
