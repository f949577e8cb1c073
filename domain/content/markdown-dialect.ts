import { replace, scan } from './template-text.js';

// The service and the console's editor both read Markdown by this file, so that they agree on what it says.

/** CommonMark with strikethrough, in which a typed line break stays, an address is a link, and HTML is text. */
export const dialect = {
  options: { html: false, breaks: true, linkify: true },
  /** An indented line is a paragraph, as a writer means it. */
  without: ['table', 'code'],
  links: { fuzzyLink: false, fuzzyEmail: false },
};

/** A link with this title is drawn as a button: `[Book](https://example.org "button")`. */
export const buttonTitle = 'button';

/** An empty comment, which is left out. It lets formatting begin or end where Markdown would not see it: `a<!---->_b_`. */
export const seam = '<!---->';

interface Shielded {
  text: string;
  /** Puts the placeholders back into what was made of `text`, each as `write` gives it. */
  restore: (made: string, write?: (placeholder: string) => string) => string;
}

/** Swaps each placeholder for a plain word, so that Markdown takes nothing in it for markup and ends no link at it. */
export function shield(source: string): Shielded {
  const taken = new Set(source.match(/qz\d+(?=z)/g));
  let number = 0;
  while (taken.has(`qz${number}`)) number++;
  const mark = `qz${number}z`;
  const tokens = scan(source).filter(({ kind }) => kind !== 'malformed');
  const originals = tokens.map(({ start, end }) => source.slice(start, end));
  return {
    text: replace(
      source,
      tokens.map(({ start, end }, index) => ({ start, end, value: `${mark}${index}x` })),
    ),
    restore: (made, write = String) =>
      made.replace(new RegExp(`${mark}(\\d+)x`, 'g'), (word, index: string) => write(originals[Number(index)] ?? word)),
  };
}

/** Markdown takes these for punctuation, and no writer types them. */
const seamStandIn = '\u2E1D\u2E1C';

/** Turns Markdown into HTML with `render`, a parser of this dialect. Each placeholder comes out as `write` gives it. */
export function readMarkdown(
  markdown: string,
  render: (text: string) => string,
  write: (placeholder: string) => string,
): string {
  const { text, restore } = shield(markdown.replace(/^\uFEFF/, ''));
  const html = render(text.replace(new RegExp(`(?<!\\\\)${seam}`, 'g'), seamStandIn));
  return restore(html.replaceAll(seamStandIn, ''), write);
}
