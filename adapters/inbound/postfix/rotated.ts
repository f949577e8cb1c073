import type { Stats } from 'node:fs';
import { open, readdir, stat } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { asError, type Logger } from '../../../application/ports/observability.js';
import { type Block, gzipReader, type Place, plainReader, readBlock, startOfFile } from './blocks.js';

interface Rotated {
  path: string;
  modifiedAt: number;
}

/** gzip and some file systems round a file's time. */
const timeSlackMs = 2000;

export function undefinedIfMissing(error: unknown): undefined {
  if ((error as NodeJS.ErrnoException).code === 'ENOENT') return undefined;
  throw error;
}

/** What came after `place` in the files that were rotated away from `path`. Returns whether one of them held the place. */
export async function* readRotated(
  path: string,
  place: Place,
  current: Stats | undefined,
  logger: Logger,
): AsyncGenerator<Block, boolean> {
  const files = await rotatedSince(path, place.modifiedAt - timeSlackMs, current);
  const holder = place.offset > 0 ? await findHolder(files, place, logger) : undefined;
  if (holder) yield* readFile(holder, place, logger);
  const later = holder ? files.slice(files.indexOf(holder) + 1) : files.filter((f) => f.modifiedAt > place.modifiedAt);
  for (const file of later) yield* readFile(file, startOfFile(file.modifiedAt), logger);
  return holder !== undefined;
}

async function findHolder(files: Rotated[], place: Place, logger: Logger): Promise<Rotated | undefined> {
  for (const file of files) {
    const reading = readFile(file, place, logger);
    const { value } = await reading.next();
    await reading.return('end');
    if (value !== 'elsewhere') return file;
  }
  return undefined;
}

async function* readFile(
  { path, modifiedAt }: Rotated,
  from: Place,
  logger: Logger,
): AsyncGenerator<Block, 'end' | 'elsewhere'> {
  let file;
  try {
    file = await open(path);
    const readAt = path.endsWith('.gz') ? gzipReader(file) : plainReader(file);
    for (let place = from; ;) {
      const block = await readBlock(readAt, place, modifiedAt);
      if (typeof block === 'string') return block;
      yield block;
      place = block.place;
    }
  } catch (error) {
    // A file that was just renamed is found on the next try. A damaged or closed one must not hold up the live log.
    if (!/^(?:Z_|EACCES|EISDIR)/.test((error as NodeJS.ErrnoException).code ?? '')) throw error;
    logger.error({ path, error: asError(error) }, 'skipping a rotated Postfix log; its bounces are missed');
    return 'elsewhere';
  } finally {
    await file?.close();
  }
}

/** `mail.log.1`, `mail.log.2.gz`, `mail.log-20270110`, `mail.log.20270110-093000.gz`; oldest first. */
async function rotatedSince(path: string, since: number, current: Stats | undefined): Promise<Rotated[]> {
  const [folder, base] = [dirname(path), basename(path)];
  const names = (await readdir(folder).catch(undefinedIfMissing)) ?? [];
  const files: (Rotated & { age: number })[] = [];
  for (const name of names.sort()) {
    const suffix = name.startsWith(base) ? /^[.-](\d[\d._-]*)(\.gz)?$/.exec(name.slice(base.length)) : null;
    // While both exist, the archive is still being written.
    if (!suffix || (suffix[2] && names.includes(name.slice(0, -3)))) continue;
    const { mtimeMs, ino } = await stat(join(folder, name));
    const age = /^\d{1,3}$/.test(suffix[1] ?? '') ? Number(suffix[1]) : 0;
    if (mtimeMs >= since && ino !== current?.ino) files.push({ path: join(folder, name), modifiedAt: mtimeMs, age });
  }
  return files.sort((a, b) => a.modifiedAt - b.modifiedAt || b.age - a.age);
}
