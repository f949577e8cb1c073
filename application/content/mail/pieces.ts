import type { Piece, Slot } from '../../../domain/content/compiled-mail.js';
import { urlsIn } from '../../../domain/content/link.js';
import { shield } from '../../../domain/content/markdown-dialect.js';
import { excerpt } from '../../../domain/content/telegram-limits.js';
import { describeMalformed } from '../../../domain/content/template-check.js';
import { scan, urlTemplate } from '../../../domain/content/template-text.js';
import { describeFault, type Fault, faultDetails } from '../../../domain/kernel/fault.js';
import type { Refusal } from '../../../domain/kernel/result.js';
import { foldName } from '../../../domain/people/field-values.js';
import { linkOf } from '../links/links.js';

export const has = (pieces: readonly Piece[], kind: Slot['kind']): boolean =>
  pieces.some((piece) => typeof piece === 'object' && piece.kind === kind);

/** The comments by which a layout says where the lines go that differ from copy to copy. */
export const marks = { browserLink: '<!--vestnik:browser-link-->', end: '<!--vestnik:end-->' };

/** Thrown while cutting, and turned into a refusal at the top. */
export class BadTemplate extends Error {
  constructor(
    readonly code: Refusal['code'],
    message: string,
    readonly details?: Refusal['details'],
  ) {
    super(message);
  }
}

export const badMarkup = (fault: Fault): BadTemplate =>
  new BadTemplate('html-invalid', describeFault(fault), faultDetails(fault));

export const misplaced = (source: string, where: string): BadTemplate =>
  new BadTemplate(
    'placeholder-misplaced',
    `"${excerpt(source.slice(source.indexOf('{{')), 30)}": a placeholder cannot stand ${where}`,
  );

const isUnsubscribe = (field: string): boolean => /^unsubscribe[_ ]?url$/.test(foldName(field));

export function textPieces(source: string): Piece[] {
  const pieces: Piece[] = [];
  let copied = 0;
  for (const token of scan(source)) {
    if (token.kind === 'malformed') {
      throw new BadTemplate('placeholder-malformed', describeMalformed(source, token.start).message);
    }
    pieces.push(source.slice(copied, token.start));
    if (token.kind === 'escape') pieces.push('{{');
    else if (isUnsubscribe(token.field)) pieces.push({ kind: 'unsubscribe' });
    else pieces.push({ kind: 'value', field: token.field, fallback: token.fallback });
    copied = token.end;
  }
  return [...pieces, source.slice(copied)];
}

/** `followed` is for an address that the reader may go to, as against one that the mail program loads. */
export function urlSlot(written: string, followed: boolean): Slot {
  const url = urlTemplate(written.trim());
  if (/^\{\{\s*browser_url\s*\}\}$/i.test(url)) return { kind: 'browser' };
  const [before, first, ...rest] = textPieces(url);
  if (typeof first === 'object' && first.kind === 'unsubscribe' && before === '' && rest.every((end) => end === '')) {
    return first;
  }
  if ([first, ...rest].some((piece) => typeof piece === 'object' && piece.kind === 'unsubscribe')) {
    throw new BadTemplate('placeholder-misplaced', '{{unsubscribe_url}} must be the whole address of its link');
  }
  // A value in the scheme or the host would let a subscriber's data choose the site.
  if (first !== undefined && !/^(https?:\/\/[^/\\?#]+[/?#]|mailto:|tel:)/i.test(before as string)) {
    throw misplaced(url, 'in a link before the end of https://host/');
  }
  return { kind: 'url', url, link: followed ? linkOf(url) : undefined };
}

/** Plain text, whose addresses are links. */
export function plainPieces(text: string): Piece[] {
  const tokens = scan(text);
  const parts: Piece[][] = [];
  let copied = 0;
  let passed = 0;
  for (const { start, url } of urlsIn(text)) {
    while ((tokens[passed]?.end ?? Infinity) <= start) passed++;
    const inPlaceholder = (tokens[passed]?.start ?? Infinity) < start;
    if (inPlaceholder) continue;
    parts.push(textPieces(text.slice(copied, start)), [urlSlot(url, true)]);
    copied = start + url.length;
  }
  return [...parts.flat(), ...textPieces(text.slice(copied))];
}

const entities: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;', "'": '&#39;' };

export const escapeHtml = (text: string): string => text.replace(/[&<>"']/g, (mark) => entities[mark] ?? mark);

/** In HTML a fallback is decoded and a field's name is not, so a name keeps the marks that cannot end a tag or a value. */
export const escapePlaceholder = (placeholder: string): string =>
  escapeHtml(placeholder).replace(/^[^|]*/, (name) => name.replaceAll('&amp;', '&').replaceAll('&#39;', "'"));

/** Plain text with placeholders, as HTML with the same placeholders. */
export function escapeTemplate(text: string): string {
  const { text: shielded, restore } = shield(text);
  return restore(escapeHtml(shielded), escapePlaceholder);
}
