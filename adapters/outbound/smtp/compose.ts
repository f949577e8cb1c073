import { domainToASCII } from 'node:url';
import MailComposer from 'nodemailer/lib/mail-composer';
import { encodeWord } from 'nodemailer/lib/mime-funcs';
import type { Dispatch } from '../../../application/ports/channel.js';
import type { MailSend } from '../../../application/ports/mail-operation.js';
import type { Mailbox } from '../../../domain/mail-content.js';

/** A domain such as почта.рф goes in its ASCII form, which every server takes. */
export const onTheWire = (address: string): string =>
  address.replace(/(?<=@).*[^\x20-\x7e].*$/, (domain) => domainToASCII(domain) || domain);

export function compose({ address, operation }: Dispatch<MailSend>, sender: Mailbox): Promise<Buffer> {
  const { messageId, from = sender, replyTo, html, text, unsubscribeUrl } = operation;
  // Left as it is, a value that looks like an encoded word would be decoded by the reader's program.
  const subject = operation.subject.includes('=?') ? encodeWord(operation.subject, 'B', 52) : operation.subject;
  const headers = unsubscribeUrl && {
    // On one line: some providers do not sign or recognise it when it is folded.
    'List-Unsubscribe': { prepared: true, value: `<${unsubscribeUrl}>` },
    'List-Unsubscribe-Post': 'List-Unsubscribe=One-Click',
  };
  const id = `<${messageId}@${onTheWire(from.address).split('@')[1] ?? ''}>`;
  const mail = { messageId: id, from, to: { name: '', address }, replyTo, subject, html, text, headers: headers || {} };
  return new MailComposer({ ...mail, newline: '\r\n' }).compile().build();
}
