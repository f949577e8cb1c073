import type { Versioned } from '../../../application/ports/document-store.js';
import type { Connection } from './connection.js';
import { column, toCell, type Cell, type Layout, type Side } from './layout.js';
import { markForScrub } from './scrub.js';

type Fields = Record<string, unknown>;

/** Stores a row and its index entries, unless the stored row is as new. For use within one transaction. */
export function rowWriter(connection: Connection, { table, scalars, sides }: Layout): (put: Versioned) => void {
  const { sql } = connection;
  const columns = ['version', ...scalars.map(column), 'json'];
  const select = sql<{ key: number; version: string; json: string }>(
    `SELECT key, version, json FROM ${table} WHERE id = ?`,
  );
  const insert = sql(`INSERT INTO ${table} (${columns.join()}, id) VALUES (${marks(columns)}, ?)`);
  const update = sql(`UPDATE ${table} SET (${columns.join()}) = (${marks(columns)}) WHERE key = ?`);
  const sideWriters = sides.map((side) => sideWriter(connection, side));

  return ({ row, version }) => {
    const id = toCell(row.id);
    const stored = select.get(id);
    if (stored && stored.version >= version) return;
    const fields: Fields = { ...row };
    const cells = [version, ...scalars.map((field) => toCell(fields[field])), JSON.stringify(row)];
    if (stored) {
      update.run(cells, stored.key);
      markForScrub(connection);
    }
    const key = stored?.key ?? Number(insert.run(cells, id).lastInsertRowid);
    const before = stored && sides.length > 0 ? (JSON.parse(stored.json) as Fields) : {};
    for (const write of sideWriters) write(key, before, fields);
  };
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
