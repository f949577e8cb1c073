import { compile } from 'html-to-text';
import { Parser } from 'htmlparser2';
import type { Piece, Slot } from '../../../domain/content/compiled-mail.js';
import { urlTemplate } from '../../../domain/content/template-text.js';
import { badMarkup, escapeHtml, escapeTemplate, marks, misplaced, textPieces, urlSlot } from './pieces.js';

/** A stretch of the source that is not ordinary text, and what takes its place. */
interface Span {
  start: number;
  end: number;
  pieces: Piece[];
}

const urlAttributes = /^(xlink:href|href|src|background|poster|action|formaction|cite|data)$/;
const codeAttributes = /^(on.*|style|srcdoc|srcset|ping|content)$/;
const linkElements = /^(a|area|v:.*)$/;
/** Deriving the text recurses. Browsers stop nesting at about this depth too. */
const maxDepth = 500;
/** In the derived text, each of these indents every line within it, which multiplies the size. */
const indentingElements = /^(blockquote|ul|ol)$/;
const maxIndents = 16;

const markedSlots = new Map<string, Slot>([
  [marks.browserLink, { kind: 'browser-link' }],
  [marks.end, { kind: 'end' }],
]);

function decodeEntities(html: string): string {
  let text = '';
  new Parser({ ontext: (part) => (text += part) }).end(html);
  return text;
}

function attributePieces(element: string, name: string, value: string, isLogo: IsLogo): Piece[] | undefined {
  if (name.includes('{{')) throw misplaced(name, 'inside a tag, except in the value of an attribute');
  if (element === 'img' && name === 'src' && isLogo(value.trim())) return [{ kind: 'logo', url: value.trim() }];
  const followed = name === 'href' && linkElements.test(element);
  if (urlAttributes.test(name)) {
    return urlTemplate(value).includes('{{') || (followed && /^\s*https?:/i.test(value))
      ? [urlSlot(value, followed)]
      : undefined;
  }
  if (!value.includes('{{')) return undefined;
  if (codeAttributes.test(name)) throw misplaced(value, `in ${name}, where a value would not stay text`);
  return textPieces(value).map((piece) => (typeof piece === 'string' ? escapeHtml(piece) : piece));
}

/** A `<` just before a value would make a tag of it. */
const bodyPieces = (html: string): Piece[] =>
  textPieces(html.replace(/<(?=[/!?]?-?\{\{)/g, '&lt;')).map((piece) =>
    typeof piece === 'object' && piece.kind === 'value'
      ? { ...piece, fallback: decodeEntities(piece.fallback) }
      : piece,
  );

type IsLogo = (url: string) => boolean;

function spansOf(html: string, isLogo: IsLogo, nested: boolean): Span[] {
  const spans: Span[] = [];
  let element = '';
  let depth = 0;
  let indents = 0;
  let inCode = false;
  let endMarked = nested;
  const parser: Parser = new Parser({
    onopentagname(name) {
      if (name.includes('{{')) throw misplaced(name, 'in the name of a tag');
      if (++depth > maxDepth) throw badMarkup({ code: 'elements-too-deep', values: { limit: maxDepth } });
      if (indentingElements.test(name) && ++indents > maxIndents)
        throw badMarkup({ code: 'indents-too-deep', values: { limit: maxIndents } });
      element = name;
      inCode = name === 'style' || name === 'script';
    },
    onattribute(name, value) {
      const pieces = attributePieces(element, name, value, isLogo);
      if (pieces) spans.push({ start: parser.startIndex, end: parser.endIndex, pieces: [`${name}="`, ...pieces, '"'] });
    },
    ontext(text) {
      if (inCode && text.includes('{{')) throw misplaced(text, `in a ${element} element`);
    },
    onclosetag(name, implied) {
      depth--;
      if (indentingElements.test(name)) indents--;
      inCode = false;
      if (implied || endMarked || (name !== 'body' && name !== 'html')) return;
      endMarked = true;
      const start = html.lastIndexOf('</', parser.endIndex);
      spans.push({ start, end: start, pieces: [{ kind: 'end' }] });
    },
    oncomment(comment) {
      const slot = markedSlots.get(`<!--${comment}-->`);
      if (slot) {
        endMarked ||= slot.kind === 'end';
        spans.push({ start: parser.startIndex, end: parser.endIndex + 1, pieces: [slot] });
        return;
      }
      // Outlook shows what its conditional comments hold, buttons above all. Other comments stay as they are.
      const start = html.indexOf(comment, parser.startIndex);
      const live = !nested && comment.startsWith('[if');
      spans.push({ start, end: start + comment.length, pieces: live ? cut(comment, () => false, true) : [comment] });
    },
  });
  parser.end(html);
  return endMarked ? spans : [...spans, { start: html.length, end: html.length, pieces: [{ kind: 'end' }] }];
}

function cut(html: string, isLogo: IsLogo, nested: boolean): Piece[] {
  let copied = 0;
  const pieces = spansOf(html, isLogo, nested).flatMap(({ start, end, pieces: own }) => {
    const before = bodyPieces(html.slice(copied, start));
    copied = end;
    return [...before, ...own];
  });
  return [...pieces, ...bodyPieces(html.slice(copied))];
}

/** The author's markup is kept byte for byte, but for the attributes that have a slot. */
export const htmlPieces = (html: string, isLogo: IsLogo): Piece[] => cut(html, isLogo, false);

/** Invisible characters follow it, so that an inbox does not run on into the mail's first words. */
export function withPreheader(html: string, preheader: string): string {
  let place = /^\s*<!doctype[^>]*>/i.exec(html)?.[0].length ?? 0;
  const parser: Parser = new Parser({
    onopentag(name) {
      if (name !== 'body') return;
      place = parser.endIndex + 1;
      parser.pause();
    },
  });
  parser.write(html);
  const style = 'display:none;max-height:0;overflow:hidden;opacity:0;mso-hide:all';
  const unseen = `<div style="${style}">${escapeTemplate(preheader)}${'\u034F\u200C\u00A0'.repeat(80)}</div>`;
  return html.slice(0, place) + unseen + html.slice(place);
}

const hidden = ['[hidden]', '[style*="display:none"i]', '[style*="display: none"i]'];
/** Invisible characters that fill an inbox's preview after a preheader. One alone may belong to a word or an emoji. */
const padding = /(?:(?:\u034F|\u200C|[\u00AD\u200B\uFEFF])[ \u00A0\u2007]*){3,}/g;

const toText = compile({
  wordwrap: false,
  selectors: [
    { selector: 'a', format: 'link' },
    { selector: 'img', format: 'altText' },
    ...['title', ...hidden].map((selector) => ({ selector, format: 'skip' })),
    ...['tr', 'td', 'th'].map((selector) => ({
      selector,
      format: 'block',
      options: { leadingLineBreaks: 1, trailingLineBreaks: 1 },
    })),
    ...['h1', 'h2', 'h3', 'h4', 'h5', 'h6'].map((selector) => ({ selector, options: { uppercase: false } })),
  ],
  formatters: {
    // The library leaves the brackets off a link without words, and a row of icons would run into one address.
    link(anchor, walk, builder) {
      const { href = '' } = anchor.attribs as { href?: string };
      walk(anchor.children, builder);
      if (/^[^#]/.test(href)) builder.addInline(` <${href.replace(/^mailto:/, '')}>`);
    },
    altText: (image, _walk, builder) => builder.addInline((image.attribs as { alt?: string }).alt ?? ''),
  },
});

/** Converts once, with a mark for each slot: Unicode keeps these two code points for a program's own use. */
export function derivedText(html: readonly Piece[]): Piece[] {
  const marked = html.map((piece, index) => {
    if (typeof piece === 'string') return piece;
    return piece.kind === 'end' || piece.kind === 'browser-link' ? '' : `\uFDD0${index}\uFDD1`;
  });
  return toText(marked.join(''))
    .replace(padding, '')
    .trimStart()
    .split(/\uFDD0(\d+)\uFDD1/)
    .map((part, index) => (index % 2 === 0 ? part : (html[Number(part)] ?? '')));
}
