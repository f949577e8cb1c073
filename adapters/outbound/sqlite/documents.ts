import type { Batch, Checkpoint, DocumentStore, Versioned } from '../../../application/ports/document-store.js';
import type { Collection, Query, Row } from '../../../projections/collection.js';
import type { Connection, Schema } from './connection.js';
import type { Database } from './database.js';
import { layOut, quote, tableDefinitions, type Layout } from './layout.js';
import { rowWriter } from './row-writer.js';
import { markForScrub } from './scrub.js';
import { among, countSql, findSql, type Sql } from './select.js';

export const documentsSchema: Schema = {
  store: 'The SQLite store of read models',
  version: 1,
  // A power cut may lose the last batches, each with its checkpoint, and the log gives them again.
  synchronous: 'NORMAL',
  tables: `
    CREATE TABLE checkpoint (one INTEGER PRIMARY KEY, source TEXT NOT NULL, epoch TEXT NOT NULL, position TEXT NOT NULL);
    CREATE TABLE collections (name TEXT PRIMARY KEY) WITHOUT ROWID`,
};

export function sqliteDocuments(database: Database): DocumentStore {
  const layouts = new WeakMap<Collection, Layout>();

  function layoutOf(collection: Collection): Layout {
    const layout = layouts.get(collection) ?? layOut(collection);
    layouts.set(collection, layout);
    return layout;
  }

  /** A collection without tables is empty, so a read never needs the write lock. */
  const select = <T>(collection: Collection, build: (connection: Connection, layout: Layout) => Sql): Promise<T[]> =>
    database.read((connection) => {
      const layout = layoutOf(collection);
      if (!exists(connection, layout)) return [];
      const { text, values } = build(connection, layout);
      return connection.sql<T>(text).all(values);
    });

  async function getVersioned(collection: Collection, ids: readonly string[]): Promise<Map<string, Versioned>> {
    const stored = await select<{ json: string; version: string }>(collection, (_, { table }) =>
      among(`SELECT json, version FROM ${table} WHERE id IN`, ids),
    );
    const found = stored.map(({ json, version }) => ({ row: JSON.parse(json) as Row, version }));
    return new Map(found.map((versioned) => [versioned.row.id, versioned]));
  }

  async function getMany<R extends Row>(collection: Collection<R>, ids: readonly string[]): Promise<Map<string, R>> {
    return new Map(Array.from(await getVersioned(collection, ids), ([id, { row }]) => [id, row as R]));
  }

  function write(connection: Connection, { from, to, puts }: Batch): boolean {
    const { changes } = connection
      .sql('UPDATE checkpoint SET position = ? WHERE source = ? AND epoch = ? AND position = ?')
      .run(to, from.source, from.epoch, from.position);
    if (changes === 0) return false;
    if (puts.some(({ row }) => row.erased)) markForScrub(connection);
    const writers = new Map<Collection, (put: Versioned) => void>();
    for (const put of puts) {
      const writer = writers.get(put.collection) ?? rowWriter(connection, create(connection, layoutOf(put.collection)));
      writers.set(put.collection, writer);
      writer(put);
    }
    return true;
  }

  return {
    getVersioned,
    getMany,
    get: async (collection, id) => (await getMany(collection, [id])).get(id),
    async find<R extends Row>(collection: Collection<R>, query: Query) {
      const stored = await select<{ json: string }>(collection, (db, layout) => findSql(db, layout, query));
      return stored.map(({ json }) => JSON.parse(json) as R);
    },
    async count(collection, where) {
      const [result] = await select<{ count: number }>(collection, (db, layout) => countSql(db, layout, where));
      return result?.count ?? 0;
    },
    checkpoint: () =>
      database.read(({ sql }) => sql<Checkpoint>('SELECT source, epoch, position FROM checkpoint').get()),
    write: (batch) => database.write((connection) => write(connection, batch)),
    reset: (checkpoint) => database.write((connection) => reset(connection, checkpoint)),
    close: () => database.close(),
  };
}

/** Asked in every transaction, since another process may have reset the store. */
const exists = ({ sql }: Connection, { name }: Layout): boolean =>
  sql('SELECT 1 FROM collections WHERE name = ?').get(name) !== undefined;

function create(connection: Connection, layout: Layout): Layout {
  if (connection.sql('INSERT OR IGNORE INTO collections VALUES (?)').run(layout.name).changes > 0) {
    connection.native.exec(tableDefinitions(layout));
  }
  return layout;
}

function reset(connection: Connection, { source, epoch, position }: Checkpoint): void {
  const { sql, native } = connection;
  const tables = sql<{ name: string }>(
    `SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT IN ('checkpoint', 'collections', 'scrub_due')`,
  ).all();
  for (const { name } of tables) native.exec(`DROP TABLE ${quote(name)}`);
  sql('DELETE FROM collections').run();
  sql('REPLACE INTO checkpoint VALUES (1, ?, ?, ?)').run(source, epoch, position);
}
