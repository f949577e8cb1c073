import Sqlite from 'better-sqlite3';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { eventLogSchema } from '../../adapters/outbound/sqlite/event-table.js';
import { workingStateSchema } from '../../adapters/outbound/sqlite/working-state.js';
import { logFile } from '../modules/open-stores.js';
import type { Settings } from '../settings/settings.js';

/** Opening the stores would upgrade such files, after which the version that wrote them refuses to start. */
export const hasOlderFiles = ({ dataDir, eventStoreUrl, mongoUrl }: Settings): boolean =>
  (!eventStoreUrl && isOlder(logFile(dataDir), eventLogSchema.version)) ||
  (!mongoUrl && isOlder(join(dataDir, 'working-state.sqlite'), workingStateSchema.version));

function isOlder(file: string, version: number): boolean {
  if (!existsSync(file)) return false;
  let database: Sqlite.Database | undefined;
  try {
    database = new Sqlite(file, { fileMustExist: true });
    const found = Number(database.pragma('user_version', { simple: true }));
    return found > 0 && found < version;
  } catch (error) {
    // The checks of the stores tell of a file that cannot be read.
    if (error instanceof Sqlite.SqliteError) return false;
    throw error;
  } finally {
    database?.close();
  }
}
