import type { CompiledMail, Piece, Slot } from '../../../domain/content/compiled-mail.js';
import { copySizeFault } from '../../../domain/content/copy-size.js';
import { type Fill, fillUrl, valuesOf } from '../../../domain/content/template-text.js';
import { isRussian } from '../../../domain/kernel/language.js';
import { ok, type Result } from '../../../domain/kernel/result.js';
import { foldName } from '../../../domain/people/field-values.js';
import type { Dispatch } from '../../ports/channel.js';
import type { Cut, Letter, MailSend } from '../../ports/mail-operation.js';
import type { Tracker } from '../links/links.js';
import type { Addressee } from '../render.js';
import { escapeHtml, has } from './pieces.js';

export type Reader = Pick<Addressee, 'name' | 'email' | 'language' | 'fields' | 'data'>;

/** What a copy has beside the person's values. Each part that is absent is left out of the mail. */
export interface Extras {
  messageId: string;
  unsubscribeUrl?: string;
  browserUrl?: string;
  click?: Tracker['click'];
  open?: Tracker['open'];
}

const maxSubjectChars = 500;
const maxValueChars = 1_000_000;

const oneLine = (text: string): string =>
  text
    .replace(/[\p{Cc}\u2028\u2029]+/gu, ' ')
    .trim()
    .slice(0, maxSubjectChars)
    .replace(/\p{Surrogate}/gu, '');

const browserLink = (url: string, russian: boolean): string =>
  `<a href="${escapeHtml(url)}" style="color:#666">${russian ? 'Открыть в браузере' : 'Read it in a browser'}</a>`;

function joined({ pieces, values }: Cut): string {
  let text = '';
  let slot = 0;
  for (const piece of pieces) text += typeof piece === 'string' ? piece : (values[slot++] ?? '');
  return text;
}

/** One person's copy. Their values stay text: escaped in HTML, encoded in links, and on one line in the subject. */
export function fillMail(mail: CompiledMail, person: Reader, extras: () => Extras): Result<Dispatch<MailSend>> {
  const tooLarge = copySizeFault(mail.uses, person, maxValueChars);
  if (tooLarge) return tooLarge;
  const { name, email, language, fields, data } = person;
  const letter = (): Letter => letterOf(mail, { name, email, language, fields, data }, extras());
  return ok({ address: email ?? '', operation: { type: 'mail-send', letter }, weight: 1, paid: false });
}

function letterOf(mail: CompiledMail, person: Reader, extras: Extras): Letter {
  const { messageId, unsubscribeUrl, browserUrl, click, open } = extras;
  const address = person.email ?? '';
  const values = valuesOf(person);
  const fill: Fill = (placeholder) => (foldName(placeholder.field) === 'email' ? address : values(placeholder));
  const russian = person.language === null ? mail.russian : isRussian(person.language);
  const label = russian ? 'Отписаться' : 'Unsubscribe';
  const tracked = new Map<string, string>();

  function valueOf(slot: Exclude<Slot, { kind: 'end' | 'browser-link' }>): string {
    if (slot.kind === 'value') return fill(slot);
    if (slot.kind === 'unsubscribe') return unsubscribeUrl ?? '';
    if (slot.kind === 'browser') return browserUrl ?? '';
    if (slot.kind === 'logo') return open?.(slot.url) ?? slot.url;
    if (!click || !slot.link) return fillUrl(slot.url, fill);
    const url = tracked.get(slot.url) ?? click(slot.link, fill);
    tracked.set(slot.url, url);
    return url;
  }

  function cutOf(pieces: readonly Piece[], escape: (text: string) => string, end: string): Cut {
    const filled = new Map<Slot, string>();
    function fillSlot(slot: Slot): string {
      if (slot.kind === 'browser-link') return browserUrl ? browserLink(browserUrl, russian) : '';
      const value = filled.get(slot) ?? (slot.kind === 'end' ? end : escape(valueOf(slot)));
      filled.set(slot, value);
      return value;
    }
    return { pieces, values: pieces.filter((piece) => typeof piece !== 'string').map(fillSlot) };
  }

  const missingLink = (pieces: readonly Piece[]): string | undefined =>
    has(pieces, 'unsubscribe') ? undefined : unsubscribeUrl;

  function htmlEnd(pieces: readonly Piece[]): string {
    const link = missingLink(pieces);
    const style = mail.inLayout ? 'margin:0' : 'margin:24px 0;text-align:center;font:12px sans-serif';
    const footer = link && `<p style="${style}"><a href="${escapeHtml(link)}" style="color:#666">${label}</a></p>`;
    const pixel = open && !has(pieces, 'logo') ? `<img src="${escapeHtml(open())}" width="1" height="1" alt="">` : '';
    return (footer ?? '') + pixel;
  }

  const textLink = missingLink(mail.text);
  const html = mail.html && cutOf(mail.html, escapeHtml, htmlEnd(mail.html));
  const text = cutOf(mail.text, String, textLink ? `\n\n${label}: ${textLink}\n` : '');
  return {
    messageId,
    from: mail.from,
    replyTo: mail.replyTo,
    subject: oneLine(joined(cutOf(mail.subject, String, ''))),
    html: html && joined(html),
    text: joined(text),
    cuts: { html, text },
    unsubscribeUrl,
  };
}
