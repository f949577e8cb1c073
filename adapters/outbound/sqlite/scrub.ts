import Sqlite from 'better-sqlite3';
import { existsSync, statSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Connection } from './connection.js';
import { isBusy } from './faults.js';

// `secure_delete` zeroes a deleted cell, but not the copies that earlier page splits left in the unused part of other
// pages. Only rewriting the file removes those. When something was deleted, the last process to close the file does
// that, and so does a running service, in live-scrub.ts.

const attempts = 3;
/** An older sign was left by a crash, or is no longer worth waiting for. */
const longestScrubMs = 600_000;

/** A file that tells the writers of every process why the lock is held for so long. */
export const scrubSignOf = (file: string): string => `${file}-scrub`;

export const isBeingScrubbed = (file: string): boolean =>
  Date.now() - (statSync(scrubSignOf(file), { throwIfNoEntry: false })?.mtimeMs ?? 0) < longestScrubMs;

/** Call in the transaction that deletes or overwrites. The mark outlives a crash. */
export function markForScrub({ sql }: Connection): void {
  sql('INSERT OR IGNORE INTO scrub_due VALUES (1)').run();
}

/** Call in a transaction that has deleted much. A file of format 1 cannot shrink in steps until it has been scrubbed. */
export function giveBackPages(connection: Connection): void {
  if (connection.sql('PRAGMA auto_vacuum').pluck().get() === 0) markForScrub(connection);
  else connection.native.exec('PRAGMA incremental_vacuum');
}

/** Call after closing. While another process has the file open, the work is left to that one. */
export async function scrubIfDue(file: string): Promise<void> {
  // Two processes that stop together would each leave it to the other, hence the random pauses.
  for (let attempt = 1; attempt <= attempts && existsSync(file); attempt++) {
    try {
      scrub(file);
      return;
    } catch (error) {
      if (!isBusy(error)) throw error;
    }
    if (attempt < attempts) await sleep(5 + Math.random() * 40);
  }
}

function scrub(file: string): void {
  const native = new Sqlite(file, { timeout: 0, fileMustExist: true });
  try {
    if (!native.prepare('SELECT 1 FROM scrub_due').get()) return;
    native.pragma('locking_mode = EXCLUSIVE');
    native.pragma('synchronous = FULL');
    native.pragma('secure_delete = ON');
    native.pragma('auto_vacuum = INCREMENTAL');
    native.exec('BEGIN IMMEDIATE; COMMIT; VACUUM; DELETE FROM scrub_due');
    native.pragma('wal_checkpoint(TRUNCATE)');
  } finally {
    native.close();
  }
}
