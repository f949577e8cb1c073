import { type Cipher, createCipheriv, timingSafeEqual } from 'node:crypto';
import type { Installation } from './installation.js';

// Mail that was sent keeps these tokens for years, so their purposes and layouts are permanent contracts.

export type Sign = Installation['sign'];

/** In hex, which survives a change of case, and which no reader takes for the punctuation after a link. */
export const digest = (sign: Sign, purpose: string, value: string, length: number): string =>
  sign(purpose, value, 'hex').slice(0, length);

export const sameDigest = (a: string, b: string): boolean =>
  Buffer.byteLength(a) === Buffer.byteLength(b) && timingSafeEqual(Buffer.from(a), Buffer.from(b));

const signatureLength = 24;
const sealLength = 32;

/** Anyone can read the fields, and nobody can change them. */
export function signToken(sign: Sign, purpose: string, fields: readonly string[]): string {
  const body = Buffer.from(JSON.stringify(fields)).toString('base64url');
  return body + digest(sign, purpose, body, signatureLength);
}

export function readToken(sign: Sign, purpose: string, token: string): string[] | undefined {
  const body = token.slice(0, -signatureLength);
  if (!sameDigest(token.slice(-signatureLength), digest(sign, purpose, body, signatureLength))) return undefined;
  return JSON.parse(Buffer.from(body, 'base64url').toString()) as string[];
}

const blockBytes = 16;

/** By signer and purpose. Setting a cipher up costs several times what a token does. */
const blockCiphers = new WeakMap<Sign, Map<string, Cipher>>();

function blockCipher(sign: Sign, purpose: string): Cipher {
  const own = blockCiphers.get(sign) ?? new Map<string, Cipher>();
  const cipher =
    own.get(purpose) ?? createCipheriv('aes-256-ecb', Buffer.from(sign('seal-key', purpose), 'base64url'), null);
  blockCiphers.set(sign, own.set(purpose, cipher));
  return cipher;
}

function increment(counter: Buffer): void {
  for (let place = blockBytes - 1; place >= 0; place--) {
    counter[place] = (counter[place] ?? 0) + 1;
    if (counter[place] !== 0) return;
  }
}

/**
 * AES-256-CTR, in place. The signature of the plain text is the counter's start, so equal fields give equal tokens and
 * no nonce is kept.
 */
function crypt(sign: Sign, purpose: string, signature: string, bytes: Buffer): Buffer {
  const counter = Buffer.from(signature, 'hex');
  const counters = Buffer.allocUnsafe(Math.ceil(bytes.length / blockBytes) * blockBytes);
  for (let at = 0; at < counters.length; at += blockBytes) {
    counters.set(counter, at);
    increment(counter);
  }
  const stream = blockCipher(sign, purpose).update(counters);
  for (let at = 0; at < bytes.length; at++) bytes[at] = (bytes[at] ?? 0) ^ (stream[at] ?? 0);
  return bytes;
}

/** Nobody can read the fields, or change them. */
export function sealToken(sign: Sign, purpose: string, fields: readonly string[]): string {
  const plain = JSON.stringify(fields);
  const signature = digest(sign, purpose, plain, sealLength);
  return crypt(sign, purpose, signature, Buffer.from(plain)).toString('base64url') + signature;
}

export function unsealToken(sign: Sign, purpose: string, token: string): string[] | undefined {
  const signature = token.slice(-sealLength);
  if (!/^[\da-f]{32}$/.test(signature)) return undefined;
  const plain = crypt(sign, purpose, signature, Buffer.from(token.slice(0, -sealLength), 'base64url')).toString();
  return sameDigest(signature, digest(sign, purpose, plain, sealLength)) ? (JSON.parse(plain) as string[]) : undefined;
}
