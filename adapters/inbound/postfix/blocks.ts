import { createHash } from 'node:crypto';
import type { FileHandle } from 'node:fs/promises';
import { pipeline } from 'node:stream';
import { createGunzip } from 'node:zlib';

/** A place in a log that names its file by content, since rotation changes names, inodes and compression. */
export interface Place {
  offset: number;
  /** A hash of the bytes just before the offset. */
  mark: string;
  /** When the file had last changed. Files rotated away earlier hold nothing new. */
  modifiedAt: number;
}

export interface Block {
  lines: string[];
  /** After these lines. */
  place: Place;
}

/** Gives fewer bytes than asked only at the end. */
type ReadAt = (position: number, length: number) => Promise<Buffer>;

const markedBytes = 1024;
/** Also the longest line that is read. Small enough that a backlog does not hold up the rest of the process. */
const blockBytes = 128 * 1024;
const newline = 0x0a;

const markOf = (bytes: Buffer): string => createHash('sha256').update(bytes.subarray(-markedBytes)).digest('base64url');

export const startOfFile = (modifiedAt: number): Place => ({ offset: 0, mark: markOf(Buffer.alloc(0)), modifiedAt });

/** The whole lines after `place`. `elsewhere` means that the place is not in this file, or no longer. */
export async function readBlock(
  readAt: ReadAt,
  place: Place,
  modifiedAt: number,
): Promise<Block | 'end' | 'elsewhere'> {
  // One read gives both the proof and the lines, so a truncation cannot come between them.
  const known = Math.min(place.offset, markedBytes);
  const bytes = await readAt(place.offset - known, known + blockBytes);
  if (bytes.length < known || markOf(bytes.subarray(0, known)) !== place.mark) return 'elsewhere';
  const linesEnd = bytes.lastIndexOf(newline) + 1;
  const overlong = linesEnd <= known && bytes.length === known + blockBytes;
  if (linesEnd <= known && !overlong) return 'end';
  const end = overlong ? bytes.length : linesEnd;
  // A writer that does not append leaves zeros before its first line after a truncation.
  const lines = overlong
    ? []
    : bytes
        .toString('utf8', known, end - 1)
        .replaceAll('\0', '')
        .split('\n');
  if (known > 0 && bytes[known - 1] !== newline && bytes[known - 1] !== 0) lines.shift();
  return { lines, place: { offset: place.offset + end - known, mark: markOf(bytes.subarray(0, end)), modifiedAt } };
}

export const plainReader =
  (file: FileHandle): ReadAt =>
  async (position, length) => {
    const { buffer, bytesRead } = await file.read(Buffer.allocUnsafe(length), 0, length, position);
    return buffer.subarray(0, bytesRead);
  };

/** Positions must never go back. */
export function gzipReader(file: FileHandle): ReadAt {
  // The iterator throws the pipeline's error.
  const unzipped = pipeline(file.createReadStream(), createGunzip({ chunkSize: blockBytes }), () => undefined);
  const chunks = unzipped[Symbol.asyncIterator]() as AsyncIterator<Buffer, undefined>;
  let [start, held] = [0, Buffer.alloc(0)];
  return async (position, length) => {
    for (;;) {
      const passed = Math.min(position - start, held.length);
      [start, held] = [start + passed, held.subarray(passed)];
      const chunk = held.length < length ? (await chunks.next()).value : undefined;
      if (!chunk) return held.subarray(0, length);
      held = Buffer.concat([held, chunk]);
    }
  };
}
