import type { JSONContent } from '@tiptap/core';
import type { Entity } from '../../lib/types.js';
import { nest, toHtml } from '../entities.js';
import { attributeOf, type Mark } from './to-markdown.js';

// In the editor each line of a message is a paragraph, so that it can be quoted by itself.

type Format = Omit<Entity, 'offset' | 'length'>;

/** Telegram's HTML with a paragraph for each line, as the editor reads it. */
export function toParagraphs(html: string): string {
  const template = document.createElement('template');
  template.innerHTML = html;
  const body = template.content;
  const lines = body.ownerDocument.createElement('div');
  const paragraphsOf = (parent: Node, into: Element): void => {
    let line: Element | undefined;
    const open = (): Element => (line ??= into.appendChild(body.ownerDocument.createElement('p')));
    /** The line break beside a block is the block's own edge. */
    let afterBlock = false;
    function walk(node: Node, around: Element[]): void {
      if (node instanceof Element && /^(pre|blockquote)$/.test(node.localName)) {
        if (line?.textContent === '') line.remove();
        const block = into.appendChild(node.cloneNode(node.localName === 'pre') as Element);
        if (node.localName === 'blockquote') paragraphsOf(node, block);
        [line, afterBlock] = [undefined, true];
      } else if (node instanceof Element) {
        for (const child of node.childNodes) walk(child, [...around, node]);
      } else if (node instanceof Text) {
        for (const [place, words] of node.data.split('\n').entries()) {
          if (place > 0) {
            if (!afterBlock) open();
            [line, afterBlock] = [undefined, false];
            open();
          }
          if (words === '') continue;
          afterBlock = false;
          around.reduce((outer, mark) => outer.appendChild(mark.cloneNode() as Element), open()).append(words);
        }
      }
    }
    for (const child of parent.childNodes) walk(child, []);
  };
  paragraphsOf(body, lines);
  return lines.innerHTML;
}

function formatOf(mark: Mark | JSONContent): Format {
  const attribute = (name: string): string => attributeOf(mark, name);
  switch (mark.type) {
    case 'link':
      return { type: 'text_link', url: attribute('href') };
    case 'tg-emoji':
      return { type: 'custom_emoji', custom_emoji_id: attribute('emoji-id') };
    case 'tg-time':
      return {
        type: 'date_time',
        unix_time: Number(attribute('unix')),
        date_time_format: attribute('format') || undefined,
      };
    case 'codeBlock':
      return { type: 'pre', language: attribute('language') };
    case 'blockquote':
      return { type: attribute('expandable') === 'true' ? 'expandable_blockquote' : 'blockquote' };
    default:
      return { type: { strike: 'strikethrough', 'tg-spoiler': 'spoiler' }[mark.type ?? ''] ?? mark.type ?? '' };
  }
}

export function toTelegramHtml(document: JSONContent): string {
  let text = '';
  const entities: Entity[] = [];
  /** The last entity of each format. One that goes on is made longer, since Telegram keeps only a hundred. */
  const latest = new Map<string, Entity>();

  function walk(node: JSONContent, inQuote = false): void {
    const offset = text.length;
    const holdsLines = node.type === 'doc' || node.type === 'blockquote';
    text += node.type === 'hardBreak' ? '\n' : (node.text ?? '');
    for (const [place, child] of (node.content ?? []).entries()) {
      if (holdsLines && place > 0) text += '\n';
      walk(child, inQuote || node.type === 'blockquote');
    }
    const isBlock = node.type === 'codeBlock' || (node.type === 'blockquote' && !inQuote);
    for (const format of (isBlock ? [node] : (node.marks ?? [])).map(formatOf)) {
      const before = latest.get(JSON.stringify(format));
      if (before && before.offset + before.length === offset) before.length = text.length - before.offset;
      else {
        const entity = { ...format, offset, length: text.length - offset };
        // Of two over the same words, the first is the outer one.
        if (isBlock) entities.unshift(entity);
        else entities.push(entity);
        latest.set(JSON.stringify(format), entity);
      }
    }
  }
  walk(document);
  return toHtml(nest(text.trimEnd(), entities));
}
