import type { Entity } from '../lib/types.js';

export type Piece = string | { entity: Entity; inside: Piece[] };

/** Turns ranges into a tree. A range that crosses the end of another is split there. */
export function nest(text: string, entities: Entity[] = [], from = 0, to = text.length): Piece[] {
  const start = (entity: Entity): number => Math.max(from, entity.offset);
  const end = (entity: Entity): number => Math.min(to, entity.offset + entity.length);
  const [entity, ...rest] = entities
    .filter((each) => start(each) < end(each))
    .sort((a, b) => start(a) - start(b) || end(b) - end(a));
  if (!entity) return [text.slice(from, to)];
  return [
    text.slice(from, start(entity)),
    { entity, inside: nest(text, rest, start(entity), end(entity)) },
    ...nest(text, rest, end(entity), to),
  ];
}

const escape = (text: string): string => text.replaceAll('&', '&amp;').replaceAll('<', '&lt;');
const attribute = (name: string, value?: string | number): string =>
  value === undefined ? '' : ` ${name}="${escape(String(value)).replaceAll('"', '&quot;').replaceAll('>', '&gt;')}"`;

const plainTags: Partial<Record<string, string>> = {
  bold: 'b',
  italic: 'i',
  underline: 'u',
  strikethrough: 's',
  spoiler: 'tg-spoiler',
  code: 'code',
  blockquote: 'blockquote',
};

function wrap(entity: Entity, html: string): string {
  const tag = plainTags[entity.type];
  if (tag) return `<${tag}>${html}</${tag}>`;
  switch (entity.type) {
    case 'text_link':
      return `<a${attribute('href', entity.url)}>${html}</a>`;
    case 'text_mention':
      return `<a href="tg://user?id=${entity.user?.id ?? ''}">${html}</a>`;
    case 'expandable_blockquote':
      return `<blockquote expandable>${html}</blockquote>`;
    case 'custom_emoji':
      return `<tg-emoji${attribute('emoji-id', entity.custom_emoji_id)}>${html}</tg-emoji>`;
    case 'date_time':
      return `<tg-time${attribute('unix', entity.unix_time)}${attribute('format', entity.date_time_format)}>${html}</tg-time>`;
    case 'pre':
      return entity.language
        ? `<pre><code${attribute('class', `language-${entity.language}`)}>${html}</code></pre>`
        : `<pre>${html}</pre>`;
    // Telegram finds mentions, hashtags and bare links by itself.
    default:
      return html;
  }
}

/** Telegram's HTML, as the editor holds it. */
export const toHtml = (pieces: Piece[]): string =>
  pieces
    .map((piece) => (typeof piece === 'string' ? escape(piece) : wrap(piece.entity, toHtml(piece.inside))))
    .join('');
