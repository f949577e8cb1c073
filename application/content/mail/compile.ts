import type { CompiledMail, Piece } from '../../../domain/content/compiled-mail.js';
import { countUses } from '../../../domain/content/copy-size.js';
import { type MailContent, parseMailbox } from '../../../domain/content/mail-content.js';
import { type Mention, mentionOf } from '../../../domain/content/template-check.js';
import type { Placeholder } from '../../../domain/content/template-text.js';
import { ok, refuse, type Result } from '../../../domain/kernel/result.js';
import type { App } from '../../runtime/app.js';
import { BadTemplate, plainPieces, textPieces } from './pieces.js';

/** A longer mail takes more than some tens of milliseconds, for which the sender would stand still. */
const maxInlineChars = 20_000;

export function compileOn(
  { compileApart }: App,
  content: MailContent,
  publicUrl?: string,
): Promise<Result<CompiledMail>> {
  const isLong = (content.html?.length ?? 0) + (content.text?.length ?? 0) > maxInlineChars;
  return (isLong && compileApart ? compileApart : compileMail)(content, publicUrl);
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
export async function compileMail(content: MailContent, publicUrl?: string): Promise<Result<CompiledMail>> {
  // The HTML libraries are loaded on first use, which keeps start-up quick.
  const markup = content.html === undefined ? undefined : await import('./html-pieces.js');
  const isLogo = (url: string): boolean =>
    publicUrl !== undefined && url.startsWith(publicUrl) && /^\/assets\/[\da-f]{64}$/.test(url.slice(publicUrl.length));
  const mentions: Mention[] = [];
  const shared = sharingSlots();
  let field = '';
  function cut(part: 'subject' | 'html' | 'text', how: (source: string) => Piece[]): Piece[] | undefined {
    field = part;
    const pieces = content[part] === undefined ? undefined : shared(how(content[part]));
    for (const placeholder of placeholdersIn([...new Set(pieces)])) mentions.push(mentionOf(placeholder, field));
    return pieces;
  }

  try {
    const subject = cut('subject', textPieces) ?? [];
    const html = markup && cut('html', (source) => markup.htmlPieces(source, isLogo));
    const text: Piece[] = [...(cut('text', plainPieces) ?? markup?.derivedText(html ?? []) ?? []), { kind: 'end' }];
    const found = [...(html ?? []), ...text].flatMap((piece) =>
      typeof piece === 'object' && piece.kind === 'url' ? (piece.link ?? []) : [],
    );
    const links = [...new Map(found.map((link) => [link.id, link])).values()];
    const [from, replyTo] = [parseMailbox(content.from ?? ''), parseMailbox(content.replyTo ?? '')];
    const russian = /[а-яё]/i.test(content.subject + (content.text ?? content.html ?? ''));
    const uses = countUses(placeholdersIn([...subject, ...(html ?? []), ...text]).map((each) => each.field));
    return ok({ from, replyTo, subject, html, text, links, mentions, uses, russian });
  } catch (error) {
    if (!(error instanceof BadTemplate)) throw error;
    return refuse('invalid', error.code, error.message, { field: `content.${field}`, details: error.details });
  }
}
