import { pipeline, Readable } from 'node:stream';
import { createGunzip } from 'node:zlib';

const maxLineLength = 1024 * 1024;

const withoutMark = (line: string): string => line.replace(/^\xEF\xBB\xBF/, '');

/**
 * The lines of a saved file, in batches: gzipped or not, in UTF-16 or any encoding that extends ASCII, with any line
 * ends. Each character is one byte, so that a mail's own charsets still apply; UTF-16 becomes UTF-8.
 */
export async function* savedLines(input: AsyncIterable<Buffer>): AsyncGenerator<string[]> {
  let { start, bytes } = await peek(input);
  if (start[0] === 0x1f && start[1] === 0x8b) {
    // The iterator throws the pipeline's error.
    ({ start, bytes } = await peek(pipeline(Readable.from(bytes), createGunzip(), () => undefined)));
  }
  const mark = start.toString('hex', 0, 2);
  const wide =
    mark === 'fffe' || mark === 'feff' ? new TextDecoder(mark === 'fffe' ? 'utf-16le' : 'utf-16be') : undefined;
  // The line so far is kept apart from the next chunk, so that an endless one is not searched again each time.
  let [begun, returns] = ['', ''];
  for await (const chunk of bytes) {
    const text = returns + (wide ? Buffer.from(wide.decode(chunk, { stream: true })) : chunk).toString('latin1');
    // A carriage return at the very end may be half of a pair.
    const lines = text.split(/\r\r?\n|\n|\r(?!\r?$)/);
    const last = lines.pop() ?? '';
    if (lines.length > 0) [lines[0], begun] = [begun + (lines[0] ?? ''), ''];
    returns = /\r*$/.exec(last.slice(-2))?.[0] ?? '';
    begun += last.slice(0, Math.min(last.length - returns.length, maxLineLength - begun.length));
    yield lines.map(withoutMark);
  }
  if (begun + returns !== '') yield [withoutMark(begun)];
}

async function peek(input: AsyncIterable<Buffer>): Promise<{ start: Buffer; bytes: AsyncIterable<Buffer> }> {
  const chunks = input[Symbol.asyncIterator]() as AsyncIterator<Buffer, undefined>;
  let start = Buffer.alloc(0);
  while (start.length < 3) {
    const { value } = await chunks.next();
    if (!value) break;
    start = Buffer.concat([start, value]);
  }
  async function* bytes(): AsyncGenerator<Buffer> {
    yield start;
    yield* { [Symbol.asyncIterator]: () => chunks };
  }
  return { start, bytes: bytes() };
}
