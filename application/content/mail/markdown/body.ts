import MarkdownIt, { type Token } from 'markdown-it';
import type { Look } from '../../../../domain/content/mail-content.js';
import { buttonTitle, dialect, readMarkdown } from '../../../../domain/content/markdown-dialect.js';
import { BadTemplate, escapePlaceholder } from '../pieces.js';
import { light, type Palette } from './palette.js';

export interface Setting {
  palette: Palette;
  pictures: Look['pictures'];
  /** Of the column, in pixels. */
  width: number;
}

/** Short Markdown can stand for much HTML, since each element brings its style and a reference repeats its address. */
const maxAddedChars = 300_000;

type Spend = (added: string) => string;

function budget(): Spend {
  let chars = 0;
  return (added) => {
    if ((chars += added.length) <= maxAddedChars) return added;
    throw new BadTemplate('content-too-large', 'The mail has too many paragraphs, links or pictures; shorten it');
  };
}

const parser = new MarkdownIt(dialect.options).disable(dialect.without);
parser.linkify.set(dialect.links);

const heading = (size: number, above: number): string =>
  `margin:${above}px 0 12px;font-size:${size}px;line-height:1.25;font-weight:bold`;

/** Mail programs drop or rewrite style sheets, so each element carries its own. */
const stylesIn = ({ brand, link }: Palette): Partial<Record<string, string>> => ({
  p: 'margin:0 0 16px',
  h1: heading(28, 8),
  h2: heading(22, 28),
  ...Object.fromEntries(['h3', 'h4', 'h5', 'h6'].map((tag) => [tag, heading(18, 24)])),
  ul: 'margin:0 0 16px 24px;padding:0',
  ol: 'margin:0 0 16px 24px;padding:0',
  li: 'margin:0 0 6px',
  blockquote: `margin:0 0 16px;padding:0 0 0 16px;border-left:4px solid ${brand};font-style:italic`,
  hr: `margin:28px 0;border:0;border-top:1px solid ${light.line}`,
  a: `color:${link}`,
  code: 'font-family:Consolas,Menlo,monospace;font-size:14px;white-space:pre-wrap',
  img: 'max-width:100%;height:auto;border:0;vertical-align:middle',
});

/** Outlook gives a link no padding, and draws the border that only it can see. */
const buttonStyle = ({ brand, onBrand }: Palette): string =>
  `display:inline-block;margin:4px 0;padding:12px 24px;border-radius:8px;background:${brand};color:${onBrand};` +
  `font-weight:bold;font-style:normal;text-decoration:none;mso-padding-alt:0;mso-border-alt:12px solid ${brand}`;

/** Outlook knows no `max-width`, so a picture needs a width in pixels. Another site's is never fetched to learn it. */
function fitPicture(picture: Token, { pictures, width }: Setting): void {
  const own = pictures[picture.attrGet('src')?.split('/assets/')[1] ?? ''];
  picture.attrSet('width', String(Math.min(own?.width ?? width, width)));
  if (!own) picture.attrJoin('style', ';width:auto');
}

function dress(tokens: Token[], setting: Setting, spend: Spend): void {
  const styles = stylesIn(setting.palette);
  for (const token of tokens.flatMap((block) => [block, ...(block.children ?? [])])) {
    const style = styles[token.tag];
    if (style === undefined || token.nesting === -1 || token.hidden) continue;
    if (token.tag === 'a' && token.attrGet('title') === buttonTitle) {
      token.attrs = [
        ['href', token.attrGet('href') ?? ''],
        ['class', 'button'],
        ['style', buttonStyle(setting.palette)],
      ];
    } else {
      token.attrSet('style', style);
    }
    if (token.tag === 'img') fitPicture(token, setting);
    for (const [, value] of token.attrs ?? []) spend(value);
  }
}

/** Placeholders come through as they were written. Values are filled into the HTML, so none is ever read as Markdown. */
export function bodyOf(markdown: string, setting: Setting): string {
  const spend = budget();
  function render(text: string): string {
    const tokens = parser.parse(text, {});
    dress(tokens, setting, spend);
    return parser.renderer.render(tokens, parser.options, {});
  }
  return readMarkdown(markdown, render, (placeholder) => spend(escapePlaceholder(placeholder)));
}
