import { setTimeout as sleep } from 'node:timers/promises';
import { StoreUnavailable } from '../../../application/ports/store-unavailable.js';
import { connect, type Connection, type Schema } from './connection.js';
import { codeOf, isBusy, translate } from './faults.js';
import { isBeingScrubbed, scrubIfDue } from './scrub.js';

/** One SQLite file that several processes share. `work` is one transaction, and may run again if the file is locked. */
export interface Database {
  readonly file: string;
  read<T>(work: (connection: Connection) => T): Promise<T>;
  /** Like `read`, for one statement, which is a transaction by itself. */
  select<T>(work: (connection: Connection) => T): Promise<T>;
  write<T>(work: (connection: Connection) => T): Promise<T>;
  /** Like `write`, from inside another file's transaction: a lock here fails at once, and that one is run again. */
  writeNow<T>(work: (connection: Connection) => T): T;
  /** Gives the free pages back to the disk. It rewrites the file, so it is for one that holds little. */
  vacuum(): Promise<void>;
  /** Lets calls under way finish. Safe to repeat. */
  close(): Promise<void>;
}

/** Throws if the file's format is newer. A fault of the disk is reported by each call instead, until it is gone. */
export function openDatabase(file: string, schema: Schema, lockWaitMs = 5000): Database {
  let connection: Connection | undefined;
  let closing: Promise<void> | undefined;
  const running = new Set<Promise<unknown>>();

  try {
    connection = connect(file, schema);
  } catch (error) {
    if (!(translate(error, schema.store, file) instanceof StoreUnavailable)) throw error;
  }

  const connected = (): Connection => (connection ??= connect(file, schema));

  function disconnect(): void {
    connection?.native.close();
    connection = undefined;
  }

  async function persist<T>(work: (connection: Connection) => T): Promise<T> {
    let deadline = performance.now() + lockWaitMs;
    for (;;) {
      try {
        return work(connected());
      } catch (error) {
        // A connection that was opened read-only stays so after the file is made writable.
        if (codeOf(error).startsWith('SQLITE_READONLY')) disconnect();
        // Giving up during a scrub would leave the outcome of a send unrecorded, and so in doubt.
        if (isBusy(error) && performance.now() >= deadline && isBeingScrubbed(file))
          deadline = performance.now() + lockWaitMs;
        if (!isBusy(error) || performance.now() >= deadline) throw translate(error, schema.store, file);
      }
      await sleep(1 + Math.random() * 6);
    }
  }

  async function run<T>(work: (connection: Connection) => T): Promise<T> {
    if (closing) throw new StoreUnavailable(schema.store, 'it has been closed');
    const call = persist(work);
    running.add(call);
    try {
      return await call;
    } finally {
      running.delete(call);
    }
  }

  async function close(): Promise<void> {
    await Promise.allSettled(running);
    if (!connection) return;
    disconnect();
    try {
      await scrubIfDue(file);
    } catch (error) {
      throw translate(error, schema.store, file);
    }
  }

  return {
    file,
    read: (work) => run((open) => transact(open, 'BEGIN', work)),
    select: run,
    write: (work) => run((open) => transact(open, 'BEGIN IMMEDIATE', work)),
    writeNow: (work) => transact(connected(), 'BEGIN IMMEDIATE', work),
    vacuum: () => run(({ native }) => void native.exec('VACUUM; PRAGMA wal_checkpoint(TRUNCATE)')),
    close: () => (closing ??= close()),
  };
}

function transact<T>(connection: Connection, begin: string, work: (connection: Connection) => T): T {
  connection.sql(begin).run();
  try {
    const result = work(connection);
    connection.sql('COMMIT').run();
    return result;
  } finally {
    if (connection.native.inTransaction) connection.sql('ROLLBACK').run();
  }
}
