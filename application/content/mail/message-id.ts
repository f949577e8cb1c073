import { extended } from '../../../domain/kernel/extended.js';
import { digest, sameDigest, type Sign } from '../../runtime/tokens.js';
import type { Copy } from '../links/copy.js';

/** `mailbox` tells whether the person still has the address that the mail went to. */
export interface MailCopy extends Copy {
  mailbox: string;
}

/** Repeats the Message-ID, which some relays replace. Notices quote it days later, so the name is permanent. */
export const ownIdHeader = 'X-Vestnik-Id';

export const mailboxDigest = (sign: Sign, job: string, address: string): string =>
  digest(sign, 'mailbox', `${job}\n${address.toLowerCase()}`, 8);

const signatureOf = (sign: Sign, body: string): string => digest(sign, 'message-id', body, 16);

/** The part before the `@`. Bounces quote it days later, so its layout is a permanent contract. */
export function messageIdOf(sign: Sign, { job, order, who, mailbox }: MailCopy): string {
  const atom = encodeURIComponent(job).replace(/[().]/g, (mark) => `%${mark.charCodeAt(0).toString(16)}`);
  const body = `${atom}.${order}.${who}${mailbox}`;
  return `${body}.${signatureOf(sign, body)}`;
}

/** Undefined for anyone else's. The domain is ignored, since the sender's may have changed. */
export function parseMessageId(sign: Sign, messageId: string): MailCopy | undefined {
  const parts = /^<?(([^.@]+)\.(\d+)\.([\da-f]{8})([\da-f]{8}))\.([\da-f]{16})@/.exec(messageId.trim());
  if (!parts) return undefined;
  const [, body = '', job = '', order = '', who = '', mailbox = '', signature = ''] = parts;
  if (!sameDigest(signature, signatureOf(sign, body))) return undefined;
  return { job: decodeURIComponent(job), order, who, mailbox };
}

export const messageIdFor = (sign: Sign, copy: Copy, address: string): string =>
  messageIdOf(sign, extended(copy, { mailbox: mailboxDigest(sign, copy.job, address) }));
