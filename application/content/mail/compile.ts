import { defaultBrand } from '../../../domain/content/brand.js';
import type { CompiledMail, Piece } from '../../../domain/content/compiled-mail.js';
import { countUses } from '../../../domain/content/copy-size.js';
import { type MailSource, parseMailbox } from '../../../domain/content/mail-content.js';
import { type Mention, mentionOf } from '../../../domain/content/template-check.js';
import type { Placeholder } from '../../../domain/content/template-text.js';
import { ok, refuse, type Refused, type Result } from '../../../domain/kernel/result.js';
import type { App } from '../../runtime/app.js';
import { withLook } from './look.js';
import { BadTemplate, plainPieces, textPieces } from './pieces.js';

/** A longer mail takes more than some tens of milliseconds, for which the sender would stand still. */
const maxInlineChars = 20_000;
/** Markdown costs more for its length, and is laid out here only up to this. */
const maxInlineMarkdownChars = 5000;

// The libraries for Markdown and HTML are loaded on first use, which keeps start-up quick.
async function htmlOf({ markdown, look, laidOut, ...content }: MailSource): Promise<string | undefined> {
  if (markdown === undefined) return content.html;
  if (laidOut !== undefined) return laidOut;
  const { layOut } = await import('./markdown/layouts.js');
  return layOut({ ...content, markdown }, look ?? { brand: defaultBrand, pictures: {} });
}

function refusalOf(error: unknown, field: string): Refused {
  if (!(error instanceof BadTemplate)) throw error;
  return refuse('invalid', error.code, error.message, { field: `content.${field}`, details: error.details });
}

/** Like `compileMail`, with today's brand, and on another thread when the mail is long. */
export async function compileOn(app: App, content: MailSource, publicUrl?: string): Promise<Result<CompiledMail>> {
  const { compileApart = compileMail } = app;
  const source = await withLook(app, content);
  if ((source.markdown?.length ?? 0) > maxInlineMarkdownChars) return compileApart(source, publicUrl);
  try {
    const laidOut = await htmlOf(source);
    const isLong = (laidOut?.length ?? 0) + (source.text?.length ?? 0) > maxInlineChars;
    const known = source.markdown === undefined ? source : { ...source, laidOut };
    return await (isLong ? compileApart : compileMail)(known, publicUrl);
  } catch (error) {
    return refusalOf(error, 'markdown');
  }
}

/** Gives slots that are alike one object, so that each is filled once for a copy. */
function sharingSlots(): (pieces: readonly Piece[]) => Piece[] {
  const slots = new Map<string, Piece>();
  return (pieces) =>
    pieces.flatMap((piece) => {
      if (typeof piece === 'string') return piece === '' ? [] : piece;
      const key = JSON.stringify(piece);
      if (!slots.has(key)) slots.set(key, piece);
      return slots.get(key) ?? piece;
    });
}

function placeholdersIn(pieces: readonly Piece[]): Placeholder[] {
  return pieces.flatMap((piece) => {
    if (typeof piece === 'string') return [];
    if (piece.kind === 'url') return placeholdersIn(textPieces(piece.url));
    return piece.kind === 'value' ? [piece] : [];
  });
}

/** Refuses what could suit no recipient. An image under `publicUrl` that is one of our uploads can count opens. */
export async function compileMail(content: MailSource, publicUrl?: string): Promise<Result<CompiledMail>> {
  const { markdown, preheader } = content;
  const body = markdown === undefined ? 'html' : 'markdown';
  const markup = content[body] === undefined ? undefined : await import('./html-pieces.js');
  const isLogo = (url: string): boolean =>
    publicUrl !== undefined && url.startsWith(publicUrl) && /^\/assets\/[\da-f]{64}$/.test(url.slice(publicUrl.length));
  const mentions: Mention[] = [];
  const shared = sharingSlots();
  let field: string = body;
  function cut(
    part: keyof MailSource,
    source: string | undefined,
    how: (source: string) => Piece[],
  ): Piece[] | undefined {
    field = part;
    const pieces = source === undefined ? undefined : shared(how(source));
    for (const placeholder of placeholdersIn([...new Set(pieces)])) mentions.push(mentionOf(placeholder, field));
    return pieces;
  }

  try {
    const written = await htmlOf(content);
    const subject = cut('subject', content.subject, textPieces) ?? [];
    const opening = cut('preheader', preheader, textPieces);
    const html =
      markup &&
      cut(body, written, (source) =>
        markup.htmlPieces(preheader === undefined ? source : markup.withPreheader(source, preheader), isLogo),
      );
    const text: Piece[] = [
      // An inbox previews a mail without HTML by its first line.
      ...(opening && !html ? [...opening, '\n\n'] : []),
      ...(cut('text', content.text, plainPieces) ?? markup?.derivedText(html ?? []) ?? []),
      { kind: 'end' },
    ];
    const found = [...(html ?? []), ...text].flatMap((piece) =>
      typeof piece === 'object' && piece.kind === 'url' ? (piece.link ?? []) : [],
    );
    const links = [...new Map(found.map((link) => [link.id, link])).values()];
    const [from, replyTo] = [parseMailbox(content.from ?? ''), parseMailbox(content.replyTo ?? '')];
    const russian = /[а-яё]/i.test(content.subject + (content.text ?? content[body] ?? ''));
    const inLayout = markdown !== undefined && content.html === undefined;
    const uses = countUses(placeholdersIn([...subject, ...(html ?? []), ...text]).map((each) => each.field));
    return ok({ from, replyTo, subject, html, text, links, mentions, uses, inLayout, russian });
  } catch (error) {
    return refusalOf(error, field);
  }
}
