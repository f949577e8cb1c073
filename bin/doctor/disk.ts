import { accessSync, constants, existsSync, readdirSync, statfsSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { type Check, type Finding, fine, problem, warning } from './check.js';

const megabyte = 1024 * 1024;
const leastBytes = 20 * megabyte;
const comfortableBytes = 500 * megabyte;

export const diskCheck: Check = {
  subject: 'Disk',
  run: ({ settings }) =>
    Promise.resolve(settings.eventStoreUrl && settings.mongoUrl ? [] : [inspect(settings.dataDir)]),
};

function inspect(dataDir: string): Finding {
  let folder = dataDir;
  while (!existsSync(folder)) folder = dirname(folder);
  if (!statSync(folder).isDirectory() || !isWritable(folder)) {
    return problem(`${folder} is not a folder that this user can write to`, 'allow that, or change VESTNIK_DATA_DIR');
  }
  const { bavail, bsize } = statfsSync(folder);
  const free = bavail * bsize;
  const files = folder === dataDir ? readdirSync(folder).filter((name) => name.endsWith('.sqlite')) : [];
  // The vacuum that follows an erasure makes a copy of the file, and writes it back through the journal.
  const wanted = Math.max(comfortableBytes, ...files.map((name) => 2 * statSync(join(folder, name)).size));
  const text = `${Math.floor(free / megabyte)} MB free in ${folder}`;
  if (free >= wanted) return fine(text);
  return (free < leastBytes ? problem : warning)(text, `make room until ${Math.ceil(wanted / megabyte)} MB are free`);
}

function isWritable(folder: string): boolean {
  try {
    accessSync(folder, constants.W_OK);
    return true;
  } catch {
    return false;
  }
}
