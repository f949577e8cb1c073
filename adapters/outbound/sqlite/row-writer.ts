import type { Statement } from 'better-sqlite3';
import type { Put, Versioned } from '../../../application/ports/document-store.js';
import type { Row } from '../../../projections/kernel/collection.js';
import type { Connection } from './connection.js';
import { absent, type Cell, column, type Fields, identityOf, type Layout, marks, splitId, toCell } from './layout.js';
import { sideWriter } from './side-writer.js';
import { jsonOf, packVersion, readRows } from './stored-rows.js';
import { totalsWriter } from './totals.js';

const fieldsOf = (row: Row): Fields => row as unknown as Fields;

/** Stores rows with their index entries and totals, each unless the stored row is as new. Call within a transaction. */
export function writeRows(connection: Connection, layout: Layout, puts: readonly Put[]): void {
  const { sql } = connection;
  const { stored, owner, sides, collection } = layout;
  const scalars = layout.scalars.filter((field) => field !== owner?.field);
  const totals = totalsWriter(connection, layout);
  const sideWriters = sides.map((side) => sideWriter(connection, layout, side));
  const identify = identifier(connection, layout);
  const identity = identityOf(layout);
  const sameRow = identity.map((name) => `${name} = ?`).join(' AND ');
  const selectKey = sql<number>(`SELECT key FROM ${stored} WHERE ${sameRow}`).pluck();
  const inserted = [...identity, 'version', 'json', ...scalars.map(column)];
  const inserting = sql(`INSERT OR IGNORE INTO ${stored} (${inserted.join()}) VALUES (${marks(inserted)})`);
  const updates = new Map<string, Statement>();

  function cellOf(fields: Fields, field: string): Cell | null {
    const cell = toCell(fields[field]);
    return cell === absent && collection.sparse?.includes(field) ? null : cell;
  }

  /** Only the columns that changed, since SQLite rewrites the index entries of every column that is set. */
  function updateOf(changed: readonly string[]): Statement {
    const name = changed.join();
    const known = updates.get(name);
    if (known) return known;
    const set = ['version', 'json', ...changed.map(column)];
    const made = sql(`UPDATE ${stored} SET (${set.join()}) = (${marks(set)}) WHERE ${sameRow} AND version = ?`);
    updates.set(name, made);
    return made;
  }

  function insert({ row, version }: Put): boolean {
    const fields = fieldsOf(row);
    const cells = scalars.map((field) => cellOf(fields, field));
    const { changes, lastInsertRowid } = inserting.run(
      ...identify(row),
      packVersion(version),
      jsonOf(layout, row),
      ...cells,
    );
    if (changes === 0) return false;
    for (const { write } of sideWriters) write(Number(lastInsertRowid), undefined, fields);
    totals.add(fields, 1);
    return true;
  }

  /** False when the stored row is not `old`. */
  function replace(old: Versioned, { row, version }: Put): boolean {
    if (old.version >= version) return true;
    const [id, before, fields] = [identify(row), fieldsOf(old.row), fieldsOf(row)];
    const changed = scalars.filter((field) => fields[field] !== before[field]);
    const cells = changed.map((field) => cellOf(fields, field));
    const { changes } = updateOf(changed).run(
      packVersion(version),
      jsonOf(layout, row),
      ...cells,
      ...id,
      packVersion(old.version),
    );
    if (changes === 0) return false;
    const key = sides.length > 0 ? Number(selectKey.get(id)) : 0;
    for (const { write } of sideWriters) write(key, before, fields);
    totals.add(before, -1);
    totals.add(fields, 1);
    return true;
  }

  for (const put of puts) {
    // The writer nearly always knows what is there, and a look would cost as much as the write.
    if (put.replaces ? replace(put.replaces, put) : insert(put)) continue;
    const [found] = readRows(connection, layout, [put.row.id]);
    if (found) replace(found, put);
    else insert(put);
  }
  for (const { finish } of [...sideWriters, totals]) finish();
}

/** Gives a row's cells in the `identityOf` columns, and stores its owner's name if that is new. */
function identifier({ sql }: Connection, { owner, collection }: Layout): (row: Row) => Cell[] {
  if (!owner) return ({ id }) => [toCell(id)];
  const keys = new Map<string, number>();
  const keyOf = (name: Cell): number =>
    sql<number>(`SELECT key FROM ${owner.names} WHERE name = ?`).pluck().get(name) ??
    Number(sql(`INSERT INTO ${owner.names} (name) VALUES (?)`).run(name).lastInsertRowid);

  return (row) => {
    const [name, rest] = splitId(row.id);
    if (name === '' || name !== fieldsOf(row)[owner.field]) {
      throw new Error(`The id of a row of ${collection.name} must begin with its ${owner.field} and a slash`);
    }
    const key = keys.get(name) ?? keyOf(toCell(name));
    keys.set(name, key);
    return [key, toCell(rest)];
  };
}

/** Deletes those of the rows that are older than `version`, with their index entries and totals. */
export function deleteRows(connection: Connection, layout: Layout, ids: readonly string[], version: string): void {
  const { sql } = connection;
  const { stored, owner, sides } = layout;
  const totals = totalsWriter(connection, layout);
  const sideWriters = sides.map((side) => sideWriter(connection, layout, side));
  const deleting = sql(`DELETE FROM ${stored} WHERE key = ?`);
  for (const { key, row } of readRows(connection, layout, ids).filter((found) => found.version < version)) {
    deleting.run(key);
    for (const { write } of sideWriters) write(key, fieldsOf(row));
    totals.add(fieldsOf(row), -1);
  }
  totals.finish();
  if (!owner) return;
  const forget = sql(
    `DELETE FROM ${owner.names} AS owners
     WHERE name = ? AND NOT EXISTS (SELECT 1 FROM ${stored} WHERE ${column(owner.field)} = owners.key)`,
  );
  for (const name of new Set(ids.map((id) => splitId(id)[0]))) forget.run(name);
}
