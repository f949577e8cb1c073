import { domainToASCII } from 'node:url';
import MailComposer from 'nodemailer/lib/mail-composer';
import { encodeWord, foldLines, quoteString } from 'nodemailer/lib/mime-funcs';
import { ownIdHeader } from '../../../application/content/mail/message-id.js';
import type { AttachedFile, Cut, Letter } from '../../../application/ports/mail-operation.js';
import type { Mailbox } from '../../../domain/content/mail-content.js';
import { textPart, withCrlf } from './text-part.js';

/** Neither encoding of a body can produce `=_`, so no text can end its part early. */
const boundary = '=_part';

const isPlain = (text: string): boolean => !/[^\x20-\x7e]/.test(text);

/** A domain such as почта.рф goes in its ASCII form, which every server takes. */
export const onTheWire = (address: string): string =>
  isPlain(address) ? address : address.replace(/(?<=@).*[^\x20-\x7e].*$/, (domain) => domainToASCII(domain) || domain);

/** Left as it is, text that looks like an encoded word would be decoded by the reader's program. */
const encoded = (text: string): string | undefined =>
  /[^\x20-\x7e]|=\?/.test(text) ? encodeWord(text, 'B', 52) : undefined;

const mailboxOf = ({ name, address }: Mailbox): string =>
  name === '' ? onTheWire(address) : `${encoded(name) ?? quoteString(name)} <${onTheWire(address)}>`;

export const messageIdOn = ({ messageId, from }: Letter, sender: Mailbox): string =>
  `${messageId}@${onTheWire((from ?? sender).address).split('@')[1] ?? ''}`;

/** All the headers but `Date`, `Message-ID` and those of MIME. */
function headersOf(address: string, letter: Letter, sender: Mailbox, messageId: string): string {
  const { from = sender, replyTo, subject, unsubscribeUrl: link } = letter;
  // A header takes only ASCII. Parsing is slow, and the usual link has nothing to encode.
  const url = link && (/[^\w:/.-]/.test(link) ? new URL(link).href : link);
  return (
    `${foldLines(`From: ${mailboxOf(from)}`)}\r\nTo: ${onTheWire(address)}\r\n` +
    (replyTo ? `${foldLines(`Reply-To: ${mailboxOf(replyTo)}`)}\r\n` : '') +
    `${foldLines(`Subject: ${encoded(subject) ?? subject}`)}\r\n${ownIdHeader}: <${messageId}>\r\n` +
    (url ? `List-Unsubscribe: <${url}>\r\nList-Unsubscribe-Post: List-Unsubscribe=One-Click\r\n` : '')
  );
}

/** V8 keeps two bytes to a character for ASCII that was cut from Cyrillic text, and then for the whole mail. */
const narrowed = (text: string): string => Buffer.from(text).toString();

const uncut = (text: string): Cut => ({ pieces: [text], values: [] });

/** For a mail without attachments, which has at most two parts. nodemailer's composer costs more than sending one. */
export function compose(address: string, letter: Letter, sender: Mailbox): string {
  const { html, text, cuts } = letter;
  const messageId = messageIdOn(letter, sender);
  const date = new Date().toUTCString().replace('GMT', '+0000');
  const plain = textPart('plain', cuts?.text ?? uncut(text));
  const body =
    html === undefined
      ? plain
      : `Content-Type: multipart/alternative; boundary="${boundary}"\r\n\r\n--${boundary}\r\n${plain}` +
        `--${boundary}\r\n${textPart('html', cuts?.html ?? uncut(html))}--${boundary}--\r\n`;
  const own = `Date: ${date}\r\nMessage-ID: <${messageId}>\r\nMIME-Version: 1.0\r\n`;
  return narrowed(headersOf(address, letter, sender, messageId) + own) + body;
}

export async function composeWithAttachments(
  address: string,
  letter: Letter,
  sender: Mailbox,
  attachments: readonly AttachedFile[],
): Promise<string> {
  const { html, text } = letter;
  const messageId = messageIdOn(letter, sender);
  const composer = new MailComposer({
    messageId: `<${messageId}>`,
    text: withCrlf(text),
    html: html && withCrlf(html),
    attachments: attachments.map(({ fileName, contentType, bytes }) => ({
      filename: fileName,
      content: bytes,
      // Where the bytes told nothing, the composer goes by the name.
      contentType: contentType === 'application/octet-stream' ? undefined : contentType,
      contentDisposition: 'attachment',
      contentTransferEncoding: 'base64',
    })),
  });
  return headersOf(address, letter, sender, messageId) + (await composer.compile().build()).toString();
}
