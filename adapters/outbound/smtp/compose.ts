import { domainToASCII } from 'node:url';
import MailComposer from 'nodemailer/lib/mail-composer';
import { encodeWord, foldLines, quoteString } from 'nodemailer/lib/mime-funcs';
import { ownIdHeader } from '../../../application/content/mail/message-id.js';
import type { Dispatch } from '../../../application/ports/channel.js';
import type { MailSend } from '../../../application/ports/mail-operation.js';
import type { Mailbox } from '../../../domain/content/mail-content.js';

/** Neither encoding of a body can produce `=_`, so no text can end its part early. */
const boundary = '=_part';

/** A domain such as почта.рф goes in its ASCII form, which every server takes. */
export const onTheWire = (address: string): string =>
  address.replace(/(?<=@).*[^\x20-\x7e].*$/, (domain) => domainToASCII(domain) || domain);

/** Left as it is, text that looks like an encoded word would be decoded by the reader's program. */
const encoded = (text: string): string | undefined =>
  /[^\x20-\x7e]|=\?/.test(text) ? encodeWord(text, 'B', 52) : undefined;

const mailboxOf = ({ name, address }: Mailbox): string =>
  name === '' ? onTheWire(address) : `${encoded(name) ?? quoteString(name)} <${onTheWire(address)}>`;

function quotedPrintable(bytes: Buffer): string {
  const hex = (byte: string): string => `=${byte.charCodeAt(0).toString(16).toUpperCase().padStart(2, '0')}`;
  return bytes
    .toString('latin1')
    .replace(/[^\t\r\n -<>-~]|[\t ]$/gm, hex)
    .replace(/^.{77,}/gm, (line) => line.match(/.{1,75}(?<!=|=.)/g)?.join('=\r\n') ?? line);
}

const withCrlf = (text: string): string => text.replace(/\r\n?|\n/g, '\r\n');

function part(type: 'plain' | 'html', text: string): string {
  const bytes = Buffer.from(withCrlf(text));
  const [encoding, body] =
    bytes.length < text.length * 1.2
      ? ['quoted-printable', quotedPrintable(bytes)]
      : ['base64', bytes.toString('base64').replace(/.{76}(?=.)/g, '$&\r\n')];
  return `Content-Type: text/${type}; charset=utf-8\r\nContent-Transfer-Encoding: ${encoding}\r\n\r\n${body}\r\n`;
}

export const messageIdOn = ({ messageId, from }: MailSend, sender: Mailbox): string =>
  `${messageId}@${onTheWire((from ?? sender).address).split('@')[1] ?? ''}`;

/** All the headers but `Date`, `Message-ID` and those of MIME. */
function headersOf({ address, operation }: Dispatch<MailSend>, sender: Mailbox, messageId: string): string {
  const { from = sender, replyTo, subject, unsubscribeUrl } = operation;
  const headers = [
    foldLines(`From: ${mailboxOf(from)}`),
    `To: ${onTheWire(address)}`,
    ...(replyTo ? [foldLines(`Reply-To: ${mailboxOf(replyTo)}`)] : []),
    foldLines(`Subject: ${encoded(subject) ?? subject}`),
    `${ownIdHeader}: <${messageId}>`,
    ...(unsubscribeUrl
      ? [`List-Unsubscribe: <${new URL(unsubscribeUrl).href}>`, 'List-Unsubscribe-Post: List-Unsubscribe=One-Click']
      : []),
  ];
  return `${headers.join('\r\n')}\r\n`;
}

/** For a mail without attachments, which has at most two parts. nodemailer's composer costs more than sending one. */
export function compose(dispatch: Dispatch<MailSend>, sender: Mailbox): Buffer {
  const { html, text } = dispatch.operation;
  const messageId = messageIdOn(dispatch.operation, sender);
  const date = new Date().toUTCString().replace('GMT', '+0000');
  const body =
    html === undefined
      ? part('plain', text)
      : `Content-Type: multipart/alternative; boundary="${boundary}"\r\n\r\n` +
        `--${boundary}\r\n${part('plain', text)}--${boundary}\r\n${part('html', html)}--${boundary}--\r\n`;
  const own = `Date: ${date}\r\nMessage-ID: <${messageId}>\r\nMIME-Version: 1.0\r\n`;
  return Buffer.from(headersOf(dispatch, sender, messageId) + own + body);
}

export async function composeWithAttachments(dispatch: Dispatch<MailSend>, sender: Mailbox): Promise<Buffer> {
  const { html, text, attachments = [] } = dispatch.operation;
  const messageId = messageIdOn(dispatch.operation, sender);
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
  return Buffer.concat([Buffer.from(headersOf(dispatch, sender, messageId)), await composer.compile().build()]);
}
