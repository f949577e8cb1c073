import type { IncomingMessage } from 'node:http';
import { isMultipart } from './multipart.js';
import { Refusal } from './refusal.js';

const MAX_BODY_BYTES = 1024 * 1024;
/** Room for an album of ten of the largest photos. */
const MAX_UPLOAD_BYTES = 101 * 1024 * 1024;

/** Resolves to undefined if the caller hangs up before the end. */
export function readBody(request: IncomingMessage): Promise<Buffer | undefined> {
  const limit = isMultipart(request.headers['content-type'] ?? '') ? MAX_UPLOAD_BYTES : MAX_BODY_BYTES;
  return new Promise((resolve, reject) => {
    const chunks: Buffer[] = [];
    let bytes = 0;
    request.on('data', (chunk: Buffer) => {
      bytes += chunk.length;
      if (bytes <= limit) chunks.push(chunk);
    });
    request.on('end', () => {
      if (bytes > limit) reject(new Refusal(413, 'Request Entity Too Large'));
      else resolve(Buffer.concat(chunks));
    });
    request.on('close', () => resolve(undefined));
  });
}
