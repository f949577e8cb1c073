import type { Stats } from 'node:fs';
import { type FileHandle, open, stat } from 'node:fs/promises';
import type { Logger } from '../../../application/ports/observability.js';
import { type Block, type Place, plainReader, readBlock, startOfFile } from './blocks.js';
import { readRotated, undefinedIfMissing } from './rotated.js';

/** After either, the caller rests before it asks for more. */
type Idle = 'quiet' | 'missing';

/** Every whole line after `from`, in order and across rotations, without end. */
export async function* tail(path: string, from: Place, logger: Logger): AsyncGenerator<Block | Idle> {
  let place = from;
  let drained = false;
  async function* tracked<End>(blocks: AsyncGenerator<Block | Idle, End>): AsyncGenerator<Block | Idle, End> {
    try {
      for (;;) {
        const { done, value } = await blocks.next();
        if (done) return value;
        if (typeof value !== 'string') place = value.place;
        yield value;
      }
    } finally {
      await blocks.return(undefined as End);
    }
  }

  for (;;) {
    const seen = await statLog(path);
    if (!seen?.size) {
      // The writer may still be on the old file, so that is read once more when this one has begun.
      yield* tracked(readRotated(path, place, seen, logger));
      for (let now = seen; !now?.size; now = await statLog(path)) yield now ? 'quiet' : 'missing';
    }
    const file = await open(path).catch(undefinedIfMissing);
    if (!file) continue;
    try {
      const stats = await file.stat();
      const here = place.offset > 0 && (await readBlock(plainReader(file), place, 0)) !== 'elsewhere';
      if (!here && !(yield* tracked(readRotated(path, place, stats, logger))) && place.offset > 0 && !drained) {
        logger.warn({ path }, 'the Postfix log was replaced and the old file is gone; its last lines may be missed');
      }
      drained = yield* tracked(readLive(path, file, here ? place : startOfFile(stats.mtimeMs)));
    } finally {
      await file.close();
    }
  }
}

/** Returns true once the file was renamed and is read to its end, and false when it was truncated. */
async function* readLive(path: string, file: FileHandle, from: Place): AsyncGenerator<Block | Idle, boolean> {
  for (let place = from; ;) {
    const named = await statLog(path);
    const stats = await file.stat();
    for (;;) {
      const block = await readBlock(plainReader(file), place, stats.mtimeMs);
      if (block === 'elsewhere') return false;
      if (block === 'end') break;
      yield block;
      place = block.place;
    }
    // A new file that is still empty does not prove that the writer has left the old one.
    if (named?.size && (named.ino !== stats.ino || named.dev !== stats.dev)) return true;
    yield 'quiet';
  }
}

async function statLog(path: string): Promise<Stats | undefined> {
  const stats = await stat(path).catch(undefinedIfMissing);
  if (stats && !stats.isFile()) throw new Error(`${path} is not a regular file`);
  return stats;
}
