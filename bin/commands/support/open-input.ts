import { type FileHandle, open } from 'node:fs/promises';
import { asError } from '../../../application/ports/observability.js';
import { UsageError } from '../../settings/usage-error.js';

/** Opens a file or a pipe that the command line names. `wanted` says what it should be, such as "a CSV file". */
export async function openInput(file: string, wanted: string): Promise<FileHandle> {
  const handle = await open(file).catch((error: unknown) => {
    throw new UsageError(`Cannot open ${file}: ${asError(error).message}`);
  });
  if (!(await handle.stat()).isDirectory()) return handle;
  await handle.close();
  throw new UsageError(`${file} is a folder; name ${wanted}`);
}
