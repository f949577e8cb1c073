import { randomBytes } from 'node:crypto';
import { readdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import type { Role } from '../../../application/ports/document-store.js';
import type { Group } from '../../../projections/kernel/collection.js';
import type { Connection } from './connection.js';
import { translate } from './faults.js';
import { documentsSchema } from './row-store.js';

// Each generation of each group is a file of its own, so no two wait for one lock, and dropping one takes its bytes
// with it. `read-models.sqlite`, where format 1 kept all the rows, lists them. The list's table is made by the first
// write, so that merely opening a folder changes nothing in it.

export interface Generation {
  group: Group;
  role: Role;
  epoch: string;
  /** Its name within the data folder. */
  file: string;
}

export const listFile = 'read-models.sqlite';

export const listed = ({ sql }: Connection): Generation[] =>
  sql(`SELECT 1 FROM sqlite_schema WHERE name = 'generations'`).get()
    ? sql<Generation>('SELECT "group", role, epoch, file FROM generations').all()
    : [];

/** A new live generation also replaces the next one. */
export function enlist({ sql, native }: Connection, group: Group, role: Role, epoch: string): void {
  const file = `read-models.${group}.${randomBytes(6).toString('hex')}.sqlite`;
  native.exec(`CREATE TABLE IF NOT EXISTS generations (
    "group" TEXT, role TEXT, epoch TEXT NOT NULL, file TEXT NOT NULL, PRIMARY KEY ("group", role)
  ) WITHOUT ROWID`);
  sql(`DELETE FROM generations WHERE "group" = ? AND role IN (?, 'next')`).run(group, role);
  sql('INSERT INTO generations VALUES (?, ?, ?, ?)').run(group, role, epoch, file);
}

/** False unless both are still listed as they were. */
export function promote(connection: Connection, next: Generation, live: Generation): boolean {
  const stands = ({ file, role }: Generation): boolean =>
    listed(connection).some((each) => each.file === file && each.role === role);
  if (!stands(next) || !stands(live)) return false;
  connection.sql(`UPDATE OR REPLACE generations SET role = 'live' WHERE file = ?`).run(next.file);
  return true;
}

export function unlistNext({ sql }: Connection, { file }: Generation): void {
  sql(`DELETE FROM generations WHERE role = 'next' AND file = ?`).run(file);
}

const failIn =
  (dir: string) =>
  (error: unknown): never => {
    throw translate(error, documentsSchema.store, dir);
  };

export const remove = (dir: string, name: string): Promise<void> =>
  rm(join(dir, name), { force: true }).catch(failIn(dir));

/** Removes the files of generations that are not listed. */
export async function sweep(dir: string, list: () => Promise<Generation[]>): Promise<void> {
  // The folder is read first, and a generation is listed before its file is made, so a new one is never swept.
  const names = await readdir(dir).catch(failIn(dir));
  const kept = new Set((await list()).map(({ file }) => file));
  for (const name of names) {
    const file = /^read-models\.\w+\.[0-9a-f]{12}\.sqlite/.exec(name)?.[0];
    if (file !== undefined && !kept.has(file)) await remove(dir, name);
  }
}
