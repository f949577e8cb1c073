import type { Statement } from 'better-sqlite3';
import type { Put, Versioned } from '../../../application/ports/document-store.js';
import type { Row } from '../../../projections/kernel/collection.js';
import type { Connection } from './connection.js';
import { type Cell, column, type Layout, type Side, toCell } from './layout.js';
import { totalsWriter } from './totals.js';

type Fields = Record<string, unknown>;

const fieldsOf = (row: Row): Fields => row as unknown as Fields;

/** Stores rows with their index entries and totals, each unless the stored row is as new. Call within a transaction. */
export function writeRows(connection: Connection, layout: Layout, puts: readonly Put[]): void {
  const { sql } = connection;
  const { table, scalars, sides } = layout;
  const totals = totalsWriter(connection, layout);
  const sideWriters = sides.map((side) => sideWriter(connection, side));
  const select = sql<{ version: string; json: string }>(`SELECT version, json FROM ${table} WHERE id = ?`);
  const selectKey = sql<number>(`SELECT key FROM ${table} WHERE id = ?`).pluck();
  const inserted = ['id', 'version', 'json', ...scalars.map(column)];
  const inserting = sql(`INSERT OR IGNORE INTO ${table} (${inserted.join()}) VALUES (${marks(inserted)})`);
  const updates = new Map<string, Statement>();

  /** Only the columns that changed, since SQLite rewrites the index entries of every column that is set. */
  function updateOf(changed: readonly string[]): Statement {
    const name = changed.join();
    const known = updates.get(name);
    if (known) return known;
    const set = ['version', 'json', ...changed.map(column)];
    const made = sql(`UPDATE ${table} SET (${set.join()}) = (${marks(set)}) WHERE id = ? AND version = ?`);
    updates.set(name, made);
    return made;
  }

  function insert({ row, version }: Put): boolean {
    const fields = fieldsOf(row);
    const cells = scalars.map((field) => toCell(fields[field]));
    const { changes, lastInsertRowid } = inserting.run(toCell(row.id), version, JSON.stringify(row), cells);
    if (changes === 0) return false;
    for (const write of sideWriters) write(Number(lastInsertRowid), {}, fields);
    totals.add(fields, 1);
    return true;
  }

  /** False when the stored row is not `old`. */
  function replace(old: Versioned, { row, version }: Put): boolean {
    if (old.version >= version) return true;
    const [id, before, fields] = [toCell(row.id), fieldsOf(old.row), fieldsOf(row)];
    const changed = scalars.filter((field) => fields[field] !== before[field]);
    const cells = changed.map((field) => toCell(fields[field]));
    if (updateOf(changed).run(version, JSON.stringify(row), cells, id, old.version).changes === 0) return false;
    const key = sides.length > 0 ? Number(selectKey.get(id)) : 0;
    for (const write of sideWriters) write(key, before, fields);
    totals.add(before, -1);
    totals.add(fields, 1);
    return true;
  }

  for (const put of puts) {
    // The writer nearly always knows what is there, and a look would cost as much as the write.
    if (put.replaces ? replace(put.replaces, put) : insert(put)) continue;
    const stored = select.get(toCell(put.row.id));
    if (stored) replace({ version: stored.version, row: JSON.parse(stored.json) as Row }, put);
    else insert(put);
  }
  totals.finish();
}

/** Deletes those of the rows that are older than `version`, with their index entries and totals. */
export function deleteRows(connection: Connection, layout: Layout, ids: readonly string[], version: string): void {
  const totals = totalsWriter(connection, layout);
  const sideWriters = layout.sides.map((side) => sideWriter(connection, side));
  const deleting = connection.sql<{ key: number; json: string }>(
    `DELETE FROM ${layout.table} WHERE id = ? AND version < ? RETURNING key, json`,
  );
  for (const id of ids) {
    const stored = deleting.get(toCell(id), version);
    if (!stored) continue;
    const fields = JSON.parse(stored.json) as Fields;
    for (const write of sideWriters) write(stored.key, fields, {});
    totals.add(fields, -1);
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
