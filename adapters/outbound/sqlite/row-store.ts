import type { Batch, Checkpoint, Purge, Put, RowStore, Versioned } from '../../../application/ports/document-store.js';
import type { Collection, Key, Query, Row } from '../../../projections/kernel/collection.js';
import type { Connection, Schema } from './connection.js';
import { type Database, openDatabase } from './database.js';
import { layOut, type Layout, quote, tableDefinitions } from './layout.js';
import { existsSql, sqliteQueries } from './queries.js';
import { deleteRows, writeRows } from './row-writer.js';
import { giveBackPages, markForScrub } from './scrub.js';
import { readRows, rowOf } from './stored-rows.js';

export const documentsSchema: Schema = {
  store: 'The SQLite store of read models',
  version: 1,
  // A power cut may lose the last batches, each with its checkpoint, and the log gives them again.
  synchronous: 'NORMAL',
  checkpointPages: 15_000,
  tables: `
    CREATE TABLE checkpoint (one INTEGER PRIMARY KEY, source TEXT NOT NULL, epoch TEXT NOT NULL, position TEXT NOT NULL);
    CREATE TABLE collections (name TEXT PRIMARY KEY) WITHOUT ROWID`,
};

export interface RowFile extends RowStore {
  /** Like `write`, wherever the checkpoint is, and without moving it. */
  put: (puts: readonly Put[]) => Promise<void>;
}

/** Each transaction holds the file's lock, and its thread. */
const purgedAtOnce = 2000;

export const openRowFile = (file: string): RowFile => sqliteRows(openDatabase(file, documentsSchema));

/** The rows and the checkpoint in one file. */
export function sqliteRows(database: Database, rowsOnEventLoop?: number): RowFile {
  const queries = sqliteQueries(database, documentsSchema.store, rowsOnEventLoop);
  const layouts = new WeakMap<Collection, Layout>();

  function layoutOf(collection: Collection): Layout {
    const layout = layouts.get(collection) ?? layOut(collection);
    layouts.set(collection, layout);
    return layout;
  }

  async function getVersioned(collection: Collection, ids: readonly string[]): Promise<Map<string, Versioned>> {
    const layout = layoutOf(collection);
    const exists = existsSql(layout);
    // A collection without tables is empty, so a read never needs the write lock.
    const stored = await database.read((connection) =>
      connection.sql(exists.text).get(exists.values) ? readRows(connection, layout, ids) : [],
    );
    return new Map(stored.map(({ row, version }) => [row.id, { row, version }]));
  }

  async function getMany<R extends Row>(collection: Collection<R>, ids: readonly string[]): Promise<Map<string, R>> {
    return new Map(Array.from(await getVersioned(collection, ids), ([id, { row }]) => [id, row as R]));
  }

  function write(connection: Connection, { from, to, puts }: Batch): boolean {
    const { changes } = connection
      .sql('UPDATE checkpoint SET position = ? WHERE source = ? AND epoch = ? AND position = ?')
      .run(to, from.source, from.epoch, from.position);
    if (changes > 0) put(connection, puts);
    return changes > 0;
  }

  async function purge({ collection, where, version }: Purge, { epoch }: Checkpoint): Promise<void> {
    const layout = layoutOf(collection);
    for (let after: string | undefined, more = true; more;) {
      const found = await queries.find(layout, { where, orderBy: 'id', after, limit: purgedAtOnce }, 'keys');
      const ids = found.map(([id]) => id as string);
      if (ids.length === 0) return;
      await database.write((connection) => {
        if (checkpointIn(connection)?.epoch !== epoch) return;
        deleteRows(connection, layout, ids, version);
        giveBackPages(connection);
      });
      [after, more] = [ids.at(-1), ids.length === purgedAtOnce];
    }
  }

  function put(connection: Connection, puts: readonly Put[]): void {
    if (puts.some(({ row }) => row.erased)) markForScrub(connection);
    for (const collection of new Set(puts.map((each) => each.collection))) {
      const own = puts.filter((each) => each.collection === collection);
      writeRows(connection, create(connection, layoutOf(collection)), own);
    }
  }

  return {
    getVersioned,
    getMany,
    get: async (collection, id) => (await getMany(collection, [id])).get(id),
    async find<R extends Row>(collection: Collection<R>, query: Query) {
      const layout = layoutOf(collection);
      return (await queries.find(layout, query, 'rows')).map((cells) => rowOf(layout, cells) as R);
    },
    findKeys: async (collection, query) =>
      (await queries.find(layoutOf(collection), query, 'keys')).map(([id, order]) => ({ id, order }) as Key),
    count: async (collection, where) => (await queries.countEach(layoutOf(collection), where, [[]]))[0] ?? 0,
    countEach: (collection, where, parts) => queries.countEach(layoutOf(collection), where, parts),
    countBy: (collection, where, field) => queries.countBy(layoutOf(collection), where, field),
    checkpoint: () => database.read(checkpointIn),
    async write(batch) {
      for (const each of batch.purges ?? []) await purge(each, batch.from);
      return database.write((connection) => write(connection, batch));
    },
    put: (puts) => database.write((connection) => put(connection, puts)),
    reset: ({ source, epoch, position }) =>
      database.write((connection) => {
        dropRows(connection);
        connection.sql('INSERT INTO checkpoint VALUES (1, ?, ?, ?)').run(source, epoch, position);
      }),
    close: () => queries.close().finally(() => database.close()),
  };
}

function create(connection: Connection, layout: Layout): Layout {
  if (connection.sql('INSERT OR IGNORE INTO collections VALUES (?)').run(layout.name).changes > 0) {
    connection.native.exec(tableDefinitions(layout));
  }
  return layout;
}

export const checkpointIn = ({ sql }: Connection): Checkpoint | undefined =>
  sql<Checkpoint>('SELECT source, epoch, position FROM checkpoint').get();

/** Undefined when the file holds no rows. */
export const sourceOfRows = (connection: Connection): string | undefined =>
  connection.sql('SELECT 1 FROM collections').get() ? checkpointIn(connection)?.source : undefined;

/** Drops the checkpoint too. The bytes stay in free pages until the file is vacuumed. */
export function dropRows(connection: Connection): void {
  const { sql, native } = connection;
  const tables = sql<{ type: string; name: string }>(
    `SELECT type, name FROM sqlite_schema
     WHERE type IN ('table', 'view') AND name NOT IN ('checkpoint', 'collections', 'generations', 'scrub_due')`,
  ).all();
  // Zeroing would send the whole file through the WAL.
  native.pragma('secure_delete = FAST');
  try {
    for (const { type, name } of tables) native.exec(`DROP ${type} ${quote(name)}`);
  } finally {
    native.pragma('secure_delete = ON');
  }
  native.exec('DELETE FROM collections; DELETE FROM checkpoint');
  if (tables.length > 0) markForScrub(connection);
}
