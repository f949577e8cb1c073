import Sqlite from 'better-sqlite3';
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { codeOf } from './faults.js';

export interface Schema {
  /** What the operator reads in an error. */
  store: string;
  version: number;
  tables: string;
  /** The first takes a file from version 1 to 2, and so on. */
  upgrades?: readonly string[];
  synchronous: 'FULL' | 'NORMAL';
  /** The size of the write-ahead log at which it is copied into the file. That holds the writing thread. */
  checkpointPages?: number;
}

export interface Connection {
  native: Sqlite.Database;
  /** A prepared statement, from a bounded cache. */
  sql: <Result = unknown>(text: string) => Sqlite.Statement<unknown[], Result>;
}

const cachedStatements = 300;
/** Each thread has a connection to each file, and the system's own cache holds the pages for all of them. */
const cacheKilobytes = 4000;
const usualCheckpointPages = 4000;
const walBytesKept = 64 * 1024 * 1024;

export function connect(file: string, schema: Schema): Connection {
  createPrivately(file);
  // SQLite's own waiting would block the event loop, so a lock fails at once and the caller retries.
  const native = new Sqlite(file, { timeout: 0 });
  try {
    const found = versionOf(native, schema);
    // Lets `giveBackPages` shrink the file. It can be chosen only while the file is empty, or by a vacuum.
    if (found === 0) native.pragma('auto_vacuum = INCREMENTAL');
    native.pragma('journal_mode = WAL');
    // Not stored in the file: a reopened WAL database falls back to NORMAL.
    native.pragma(`synchronous = ${schema.synchronous}`);
    native.pragma('secure_delete = ON');
    native.pragma(`cache_size = -${cacheKilobytes}`);
    native.pragma(`journal_size_limit = ${walBytesKept}`);
    // Each checkpoint waits for the disk twice, and the same few pages are rewritten between them.
    native.pragma(`wal_autocheckpoint = ${schema.checkpointPages ?? usualCheckpointPages}`);
    if (found < schema.version) migrate(native, schema);
    return { native, sql: statementCache(native) };
  } catch (error) {
    native.close();
    throw error;
  }
}

/** SQLite gives its side files the main file's mode. */
function createPrivately(file: string): void {
  mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
  try {
    // Never opens a file that exists: closing it would drop every lock this process has on it.
    writeFileSync(file, '', { flag: 'wx', mode: 0o600 });
  } catch (error) {
    if (codeOf(error) !== 'EEXIST') throw error;
  }
}

/** Zero for a new file. */
function versionOf(native: Sqlite.Database, schema: Schema): number {
  const version = Number(native.pragma('user_version', { simple: true }));
  if (version > schema.version) {
    throw new Error(
      `${native.name} was written by a newer Vestnik (format ${version}; this one reads ${schema.version}). Upgrade Vestnik.`,
    );
  }
  return version;
}

function migrate(native: Sqlite.Database, schema: Schema): void {
  native
    .transaction(() => {
      // Read again, since another process may have got the lock first.
      const found = versionOf(native, schema);
      if (found === 0) native.exec(`${schema.tables}; CREATE TABLE scrub_due (due INTEGER PRIMARY KEY)`);
      else for (const upgrade of schema.upgrades?.slice(found - 1) ?? []) native.exec(upgrade);
      native.pragma(`user_version = ${schema.version}`);
    })
    .immediate();
}

function statementCache(native: Sqlite.Database): Connection['sql'] {
  const statements = new Map<string, Sqlite.Statement>();
  return <Result>(text: string) => {
    let statement = statements.get(text);
    if (!statement) {
      if (statements.size >= cachedStatements) statements.clear();
      statement = native.prepare(text);
      statements.set(text, statement);
    }
    return statement as Sqlite.Statement<unknown[], Result>;
  };
}
