import { createPrivateKey, type KeyObject } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { text } from 'node:stream/consumers';
import DKIM from 'nodemailer/lib/dkim';
import { asError } from '../../../application/ports/observability.js';
import type { Dkim } from './relay.js';

/** Receivers refuse a shorter key (RFC 8301). */
const minKeyBits = 1024;

/** Checked here, because nodemailer sends a mail unsigned when its key is of no use. */
export function readDkimKey(file: string): KeyObject {
  let key: KeyObject;
  try {
    key = createPrivateKey(readFileSync(file));
  } catch (cause) {
    const message = `MAIL_DKIM_KEY_FILE must be a readable private key in PEM, with no passphrase (${asError(cause).message})`;
    throw new Error(message, { cause });
  }
  if (key.asymmetricKeyType === 'rsa' && (key.asymmetricKeyDetails?.modulusLength ?? 0) >= minKeyBits) return key;
  throw new Error(`MAIL_DKIM_KEY_FILE must be an RSA key of at least ${minKeyBits} bits`);
}

/** Undefined when signing is left to the relay. nodemailer's list of headers has both of those for unsubscribing. */
export function dkimSigner(dkim: Dkim | undefined): ((message: string) => Promise<string>) | undefined {
  if (dkim?.keyFile === undefined) return undefined;
  const privateKey = readDkimKey(dkim.keyFile);
  const signer = new DKIM({ domainName: dkim.domain, keySelector: dkim.selector, privateKey });
  return (message) => text(signer.sign(message));
}
