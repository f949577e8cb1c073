import { StoreUnavailable } from '../../../application/ports/store-unavailable.js';

const causes: readonly (readonly [code: RegExp, cause: string])[] = [
  [/^(SQLITE_FULL|ENOSPC|EDQUOT)/, 'the disk is full'],
  [/^(SQLITE_IOERR|EIO)/, 'the disk reported an I/O error, or is full'],
  [/^(SQLITE_READONLY|EROFS)/, 'the file is read-only'],
  [/^(SQLITE_PERM|EACCES|EPERM)/, 'access is denied'],
  [/^(SQLITE_CANTOPEN|ENOTDIR|ENOENT|EEXIST|EMFILE|ENFILE)/, 'the file cannot be opened'],
  [/^(SQLITE_CORRUPT|SQLITE_NOTADB)/, 'the file is damaged, or is not a database'],
  [/^(SQLITE_BUSY|SQLITE_PROTOCOL)/, 'another process keeps the file locked'],
  [/^SQLITE_NOMEM/, 'memory ran out'],
];

export const codeOf = (error: unknown): string => (error instanceof Error && 'code' in error ? String(error.code) : '');

export const isBusy = (error: unknown): boolean => /^SQLITE_(BUSY|PROTOCOL)/.test(codeOf(error));

/** A fault of the disk or the file becomes `StoreUnavailable`. Anything else is a bug, and stays as it is. */
export function translate(error: unknown, store: string, file: string): unknown {
  const code = codeOf(error);
  const cause = causes.find(([pattern]) => pattern.test(code))?.[1];
  return cause ? new StoreUnavailable(store, `${cause} (${code}, ${file})`, { cause: error }) : error;
}
