import type { Statement } from 'better-sqlite3';
import type { Versioned } from '../../../application/ports/document-store.js';
import type { Connection } from './connection.js';
import { column, toCell, type Cell, type Layout, type Side } from './layout.js';
import { totalsWriter } from './totals.js';

type Fields = Record<string, unknown>;

/** Stores rows with their index entries and totals, each unless the stored row is as new. Call within a transaction. */
export function writeRows(connection: Connection, layout: Layout, puts: readonly Versioned[]): void {
  const { sql } = connection;
  const { table, scalars, sides } = layout;
  const needsBefore = sides.length + layout.totals.length > 0;
  const totals = totalsWriter(connection, layout);
  const columns = scalars.map(column);
  const select = sql<[key: number, version: string, json: string, ...cells: Cell[]]>(
    `SELECT ${['key', 'version', needsBefore ? 'json' : "''", ...columns].join()} FROM ${table} WHERE id = ?`,
  ).raw();
  const inserted = ['id', 'version', 'json', ...columns];
  const insert = sql(`INSERT INTO ${table} (${inserted.join()}) VALUES (${marks(inserted)})`);
  const updates = new Map<string, Statement>();
  const sideWriters = sides.map((side) => sideWriter(connection, side));

  /** Only the columns that changed, since SQLite rewrites the index entries of every column that is set. */
  function updateOf(changed: readonly string[]): Statement {
    const name = changed.join();
    const set = ['version', 'json', ...changed];
    const update = updates.get(name) ?? sql(`UPDATE ${table} SET (${set.join()}) = (${marks(set)}) WHERE key = ?`);
    updates.set(name, update);
    return update;
  }

  for (const { row, version } of puts) {
    const id = toCell(row.id);
    const fields = row as unknown as Fields;
    const cells = scalars.map((field) => toCell(fields[field]));
    const stored = select.get(id);
    if (!stored) {
      const key = Number(insert.run(id, version, JSON.stringify(row), cells).lastInsertRowid);
      for (const write of sideWriters) write(key, {}, fields);
      totals.add(fields, 1);
      continue;
    }
    const [key, storedVersion, json, ...storedCells] = stored;
    if (storedVersion >= version) continue;
    const differs = (_: unknown, place: number): boolean => cells[place] !== storedCells[place];
    updateOf(columns.filter(differs)).run(version, JSON.stringify(row), cells.filter(differs), key);
    const before = needsBefore ? (JSON.parse(json) as Fields) : {};
    for (const write of sideWriters) write(key, before, fields);
    totals.add(before, -1);
    totals.add(fields, 1);
  }
  totals.finish();
}

function sideWriter({ sql }: Connection, side: Side): (key: number, before: Fields, after: Fields) => void {
  const columns = [...[side.field, ...side.rest].map(column), 'key'];
  const insert = sql(`INSERT INTO ${side.table} VALUES (${marks(columns)})`);
  const remove = sql(`DELETE FROM ${side.table} WHERE (${columns.join()}) = (${marks(columns)})`);
  const entries = (fields: Fields): { elements: Set<Cell>; rest: Cell[] } => {
    const elements = fields[side.field];
    return {
      elements: new Set(Array.isArray(elements) ? elements.map(toCell) : []),
      rest: side.rest.map((field) => toCell(fields[field])),
    };
  };

  return (key, before, after) => {
    const [old, next] = [entries(before), entries(after)];
    const moved = old.rest.some((cell, place) => cell !== next.rest[place]);
    for (const element of old.elements) if (moved || !next.elements.has(element)) remove.run(element, old.rest, key);
    for (const element of next.elements) if (moved || !old.elements.has(element)) insert.run(element, next.rest, key);
  };
}

const marks = (columns: readonly string[]): string => columns.map(() => '?').join();
