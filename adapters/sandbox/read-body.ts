import type { IncomingMessage } from 'node:http';
import { Refusal } from './refusal.js';

const MAX_BODY_BYTES = 1024 * 1024;

/** Resolves to undefined if the caller hangs up before the end. */
export function readBody(request: IncomingMessage): Promise<string | undefined> {
  return new Promise((resolve, reject) => {
    const chunks: Buffer[] = [];
    let bytes = 0;
    request.on('data', (chunk: Buffer) => {
      bytes += chunk.length;
      if (bytes <= MAX_BODY_BYTES) chunks.push(chunk);
    });
    request.on('end', () => {
      if (bytes > MAX_BODY_BYTES) reject(new Refusal(413, 'Request Entity Too Large'));
      else resolve(Buffer.concat(chunks).toString());
    });
    request.on('close', () => resolve(undefined));
  });
}
