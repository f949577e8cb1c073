import { createHash, randomUUID } from 'node:crypto';
import { open, unlink } from 'node:fs/promises';
import type { IncomingMessage } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Problem } from './problem.js';

export const maxJsonBytes = 1024 * 1024;
export const maxJsonDepth = 16;
/** Validation takes time and memory for each value, and most of all for each wrong one. */
const maxJsonValues = 15_000;

const strictUtf8 = new TextDecoder('utf-8', { fatal: true });

const hasBody = ({ headers }: IncomingMessage): boolean =>
  headers['transfer-encoding'] !== undefined || Number(headers['content-length'] ?? 0) > 0;

function requireType({ headers }: IncomingMessage, type: string, otherTypes: readonly string[] = []): void {
  const given = headers['content-type']?.split(';')[0]?.trim().toLowerCase() ?? '';
  const suffixed = type === 'application/json' && given.endsWith('+json');
  if (given !== type && !suffixed && !otherTypes.includes(given))
    throw new Problem(415, 'unsupported-media-type', `Send the body with Content-Type: ${type}`);
  if ((headers['content-encoding'] ?? 'identity') !== 'identity') {
    throw new Problem(415, 'unsupported-encoding', 'Send the body uncompressed, without Content-Encoding');
  }
}

/** Refuses as soon as the size is known to be too great, and leaves the connection able to carry the refusal. */
async function* chunksOf(request: IncomingMessage, limit: number): AsyncGenerator<Buffer> {
  const tooLarge = (): Problem =>
    new Problem(413, 'body-too-large', `The body is larger than ${limit} bytes`, { details: { limit } });
  if (Number(request.headers['content-length']) > limit) throw tooLarge();
  let size = 0;
  try {
    for await (const chunk of request.iterator({ destroyOnReturn: false }) as AsyncIterable<Buffer>) {
      size += chunk.length;
      if (size > limit) break;
      yield chunk;
    }
  } catch {
    throw new Problem(400, 'body-incomplete', 'The connection closed before the whole body arrived');
  }
  if (size > limit) throw tooLarge();
}

/** No body counts as `{}`, whatever the content type. */
export async function readJson(request: IncomingMessage, maxDepth = maxJsonDepth): Promise<unknown> {
  if (!hasBody(request)) return {};
  const chunks: Buffer[] = [];
  for await (const chunk of chunksOf(request, maxJsonBytes)) {
    if (chunks.length === 0) requireType(request, 'application/json');
    chunks.push(chunk);
  }
  if (chunks.length === 0) return {};
  const value = parseJson(Buffer.concat(chunks));
  checkShape(value, [], maxDepth, { values: 0 });
  return value;
}

function parseJson(bytes: Buffer): unknown {
  try {
    return JSON.parse(strictUtf8.decode(bytes));
  } catch (error) {
    const cause = error instanceof SyntaxError ? error.message : 'it is not UTF-8';
    throw new Problem(400, 'malformed-json', `The body is not JSON: ${cause}`);
  }
}

function checkShape(value: unknown, path: string[], limit: number, seen: { values: number }): void {
  if (typeof value !== 'object' || value === null) return;
  seen.values += Array.isArray(value) ? value.length : Object.keys(value).length;
  if (seen.values > maxJsonValues) {
    const members = { field: path.join('.') || undefined, details: { limit: maxJsonValues } };
    throw new Problem(400, 'body-too-many-values', `The body holds more than ${maxJsonValues} values`, members);
  }
  if (path.length === limit) {
    const members = { field: path.join('.'), details: { limit } };
    throw new Problem(400, 'body-too-deep', `The body nests deeper than ${limit} levels`, members);
  }
  // Validation would drop this key in silence, and a condition dropped from a segment widens the audience.
  if (Object.hasOwn(value, '__proto__')) {
    const field = [...path, '__proto__'].join('.');
    throw new Problem(400, 'invalid-request', `${field}: this key is not allowed`, { field });
  }
  for (const [key, child] of Object.entries(value)) {
    if (typeof child === 'object') checkShape(child, [...path, key], limit, seen);
  }
}

export interface Upload {
  bytes: AsyncIterable<Uint8Array>;
  digest: string;
  discard: () => Promise<void>;
}

/** Takes the whole body to disk first, so that one that is cut short or too large changes nothing. */
export async function receiveUpload(
  request: IncomingMessage,
  { type, otherTypes, maxBytes }: { type: string; otherTypes?: readonly string[]; maxBytes: number },
): Promise<Upload> {
  requireType(request, type, otherTypes);
  const path = join(tmpdir(), `vestnik-upload-${randomUUID()}`);
  const file = await open(path, 'wx+', 0o600);
  const hash = createHash('sha256');
  try {
    // It holds personal data. Without a name it is gone once closed, even by a crash.
    await unlink(path);
    for await (const chunk of chunksOf(request, maxBytes)) {
      hash.update(chunk);
      await file.writeFile(chunk);
    }
  } catch (error) {
    await file.close();
    throw error;
  }
  async function* read(): AsyncGenerator<Uint8Array> {
    for (let position = 0; ;) {
      const { buffer, bytesRead } = await file.read({ buffer: Buffer.alloc(64 * 1024), position });
      if (bytesRead === 0) return;
      position += bytesRead;
      yield buffer.subarray(0, bytesRead);
    }
  }
  return { bytes: { [Symbol.asyncIterator]: read }, digest: hash.digest('hex'), discard: () => file.close() };
}
