import { hash } from 'node:crypto';

const blockBytes = 64;
const digestBytes = 32;
/** UTF-8 takes at most this for one UTF-16 unit. */
const maxBytesPerChar = 3;

/**
 * HMAC-SHA256 (RFC 2104) in base64url or hex. A tracked mail needs a dozen, and each `createHmac` sets its key up again and
 * leaves a native object to the garbage collector, which together cost more than the hashing.
 */
export function keyedHash(secret: string): (text: string, encoding?: 'hex') => string {
  const key = Buffer.byteLength(secret) > blockBytes ? hash('sha256', secret, 'buffer') : Buffer.from(secret);
  function padded(pad: number, room: number): Buffer {
    const buffer = Buffer.alloc(blockBytes + room);
    for (let at = 0; at < blockBytes; at++) buffer[at] = (key[at] ?? 0) ^ pad;
    return buffer;
  }
  const usual = padded(0x36, 4096);
  const outer = padded(0x5c, digestBytes);

  return (text, encoding) => {
    const room = text.length * maxBytesPerChar;
    const inner = blockBytes + room <= usual.length ? usual : padded(0x36, room);
    const end = blockBytes + inner.write(text, blockBytes);
    outer.write(hash('sha256', inner.subarray(0, end), 'binary'), blockBytes, 'binary');
    return hash('sha256', outer, encoding ?? 'base64url');
  };
}
