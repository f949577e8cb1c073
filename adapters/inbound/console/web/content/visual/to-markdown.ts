import type { JSONContent } from '@tiptap/core';
import { urlsIn } from '../../../../../../domain/content/link.js';
import { seam, shield } from '../../../../../../domain/content/markdown-dialect.js';
import { scan } from '../../../../../../domain/content/template-text.js';

export type Mark = NonNullable<JSONContent['marks']>[number];

/** What no mark may split: a character, a placeholder, a picture or a line break. */
interface Atom {
  plain: string;
  written: string;
  marks: Mark[];
}

/** Outermost first. Each has a sign of its own, so that no two run together into a third. */
const nesting = ['link', 'bold', 'italic', 'strike', 'code'];
const signs: Partial<Record<string, string>> = { bold: '**', italic: '_', strike: '~~' };
const lineBreak = '\\\n';

export const attributeOf = ({ attrs }: Mark | JSONContent, name: string): string => String(attrs?.[name] ?? '');

function outsidePlaceholders(text: string, change: (text: string) => string): string {
  const shielded = shield(text);
  return shielded.restore(change(shielded.text));
}

const escape = (text: string): string =>
  outsidePlaceholders(text, (rest) => rest.replace(/[\\`*_~[\]<"]|&(?=#?\w+;)/g, '\\$&'));

function destination(url: string, title: string): string {
  const address = outsidePlaceholders(url, (rest) =>
    rest.replace(/[\\()<]|&(?=#?\w+;)/g, '\\$&').replace(/\s/g, encodeURIComponent),
  );
  return title ? `(${address || '<>'} "${escape(title)}")` : `(${address})`;
}

function atomsOf(nodes: JSONContent[]): Atom[] {
  const atoms = nodes.flatMap((node): Atom[] => {
    const { text, type, marks = [] } = node;
    if (text !== undefined) return text.split('').map((plain) => ({ plain, written: plain, marks }));
    const [alt, source] = [attributeOf(node, 'alt'), attributeOf(node, 'src')];
    return [
      { plain: '\n', written: type === 'image' ? `![${escape(alt)}]${destination(source, '')}` : lineBreak, marks },
    ];
  });
  const text = atoms.map(({ plain }) => plain).join('');
  for (const { index } of text.matchAll(/[\\`*_~[\]<]|&(?=#?\w+;)/g)) {
    const atom = atoms[index];
    if (atom) atom.written = `\\${atom.plain}`;
  }
  // Markdown would make a link of a bare address anyway, but with the escapes in it.
  for (const { start, url } of urlsIn(text)) {
    const address = atoms.slice(start, start + url.length);
    if (address.some(({ marks }) => marks.some(({ type }) => type === 'link' || type === 'code'))) continue;
    for (const atom of address) atom.marks = [...atom.marks, { type: 'link', attrs: { href: url } }];
  }
  for (const { start, end, kind } of scan(text).reverse()) {
    const whole = text.slice(start, end);
    if (kind !== 'malformed')
      atoms.splice(start, end - start, { plain: whole, written: whole, marks: atoms[start]?.marks ?? [] });
  }
  return atoms;
}

const isBlank = ({ written }: Atom): boolean => written === lineBreak || written.trim() === '';

/** A sign does not count between a word and a punctuation mark, nor `_` inside a word, unless a seam parts them. */
function join(parts: { text: string; isMarked: boolean }[]): string {
  const hasWordAt = { start: /^[^\s\p{P}]|^\{\{|^\\\{\{/u, end: /[^\s\p{P}]$|\}\}$|\{\{$/u };
  const isTight = { start: /^(_|(\*\*|~~)[\p{P}\p{S}])/u, end: /(_|[\p{P}\p{S}](\*\*|~~))$/u };
  return parts
    .map(({ text, isMarked }, place) => {
      const [before, after] = [parts[place - 1], parts[place + 1]];
      if (!isMarked) return after?.text.startsWith('[') ? text.replace(/!$/, '\\!') : text;
      const opens = before?.isMarked === false && hasWordAt.end.test(before.text) && isTight.start.test(text);
      const closes = after?.isMarked === false && hasWordAt.start.test(after.text) && isTight.end.test(text);
      return (opens ? seam : '') + text + (closes ? seam : '');
    })
    .join('');
}

function fenced(code: string, least: number): string {
  const longest = Math.max(least - 1, ...(code.match(/`+/g) ?? []).map((ticks) => ticks.length));
  return '`'.repeat(longest + 1);
}

function wrap(mark: Mark, atoms: Atom[], depth: number): string {
  if (mark.type === 'code') {
    const code = atoms.map(({ plain }) => plain).join('');
    const space = code.includes('`') ? ' ' : '';
    return fenced(code, 1) + space + code + space + fenced(code, 1);
  }
  const [inner, sign] = [join(partsOf(atoms, depth + 1)), signs[mark.type]];
  return sign ? sign + inner + sign : `[${inner}]${destination(attributeOf(mark, 'href'), attributeOf(mark, 'title'))}`;
}

function partsOf(atoms: Atom[], depth = 0): Parameters<typeof join>[0] {
  if (atoms.length === 0) return [];
  if (depth === nesting.length) return [{ text: atoms.map(({ written }) => written).join(''), isMarked: false }];
  const markOf = (atom?: Atom): Mark | undefined => atom?.marks.find(({ type }) => type === nesting[depth]);
  const keys = atoms.map((atom) => JSON.stringify(markOf(atom) ?? null));
  const starts = keys.flatMap((key, place) => (key === keys[place - 1] ? [] : place));
  return starts.flatMap((start, place) => {
    const run = atoms.slice(start, starts[place + 1]);
    const mark = markOf(run[0]);
    // A sign must touch a word, so the spaces at the ends of a run stay outside.
    const [from, to] = [run.findIndex((atom) => !isBlank(atom)), run.findLastIndex((atom) => !isBlank(atom)) + 1];
    if (!mark || from < 0) return partsOf(run, depth + 1);
    const marked = { text: wrap(mark, run.slice(from, to), depth), isMarked: true };
    return [...partsOf(run.slice(0, from), depth + 1), marked, ...partsOf(run.slice(to), depth + 1)];
  });
}

function inline(nodes: JSONContent[]): string {
  const atoms = atomsOf(nodes);
  const trimmed = atoms.slice(
    atoms.findIndex((atom) => !isBlank(atom)),
    atoms.findLastIndex((atom) => !isBlank(atom)) + 1,
  );
  return join(partsOf(trimmed))
    .replace(/^[ \t]*([#>+=-])/gm, '\\$1')
    .replace(/^[ \t]*(\d+)([.)])(?=\s|$)/gm, '$1\\$2');
}

const indent = (text: string, first: string, others: string): string =>
  text
    .split('\n')
    .map((line, place) => (line === '' ? others.trimEnd() : (place === 0 ? first : others) + line))
    .join('\n');

function list({ content = [] }: JSONContent, markerOf: (place: number) => string): string {
  return content
    .map((item) => toMarkdown(item).replace(/\n\n(?=- |1\. )/, '\n'))
    .filter((item) => item !== '')
    .map((item, place) => indent(item, markerOf(place), ' '.repeat(markerOf(place).length)))
    .join('\n');
}

function block(node: JSONContent): string {
  const { type, content = [] } = node;
  switch (type) {
    case 'heading': {
      const words = inline(content)
        .replaceAll(lineBreak, ' ')
        .replace(/(?<= )#+$/, '\\$&');
      return words && `${'#'.repeat(Number(attributeOf(node, 'level')))} ${words}`;
    }
    case 'blockquote': {
      const quoted = toMarkdown(node);
      return quoted && indent(quoted, '> ', '> ');
    }
    case 'bulletList':
      return list(node, () => '- ');
    case 'orderedList':
      return list(node, (place) => `${Number(attributeOf(node, 'start') || 1) + place}. `);
    case 'codeBlock': {
      const code = content.map(({ text }) => text).join('');
      return [fenced(code, 3), code.replace(/\n$/, ''), fenced(code, 3)].join('\n');
    }
    case 'horizontalRule':
      return '***';
    default:
      return inline(content);
  }
}

/** The editor's document as Markdown that reads back as the same. Empty paragraphs have no place in it. */
export const toMarkdown = ({ content = [] }: JSONContent): string =>
  content
    .map(block)
    .filter((written) => written !== '')
    .join('\n\n');
