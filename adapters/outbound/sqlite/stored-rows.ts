import type { Versioned } from '../../../application/ports/document-store.js';
import type { Position } from '../../../application/ports/event-log.js';
import type { Row } from '../../../projections/kernel/collection.js';
import { among, type Sql } from './conditions.js';
import type { Connection } from './connection.js';
import { column, type Layout, splitId, toCell } from './layout.js';

export interface StoredRow extends Versioned {
  key: number;
}

const versionDigits = 15;
const plainVersion = new RegExp(`^\\d{${versionDigits}}$`);

/** The SQLite log's positions take four bytes as numbers. */
export const packVersion = (version: Position): bigint | string =>
  plainVersion.test(version) ? BigInt(version) : version;

const unpackVersion = (stored: unknown): Position =>
  typeof stored === 'string' ? stored : String(stored).padStart(versionDigits, '0');

export const jsonOf = ({ collection: { packing } }: Layout, row: Row): string =>
  JSON.stringify(packing ? packing.pack(row) : row);

/** What `rowOf` needs, from the table that is called `main`. */
export const rowColumns = ({ collection: { packing } }: Layout): string =>
  ['json', ...(packing?.given.map(column) ?? [])].map((name) => `main.${name}`).join();

export function rowOf({ collection: { packing } }: Layout, [json, ...given]: readonly unknown[]): Row {
  const parsed: unknown = JSON.parse(json as string);
  return packing ? packing.unpack(parsed, given as string[]) : (parsed as Row);
}

/** Those of the rows that exist. The collection must have its tables. */
export const readRows = ({ sql }: Connection, layout: Layout, ids: readonly string[]): StoredRow[] =>
  sourcesOf(layout, ids).flatMap(({ text, values }) =>
    sql<unknown[]>(`SELECT main.key, main.version, ${rowColumns(layout)} FROM ${text}`)
      .raw()
      .all(values)
      .map((cells) => ({
        key: cells[0] as number,
        version: unpackVersion(cells[1]),
        row: rowOf(layout, cells.slice(2)),
      })),
  );

function sourcesOf({ table, owner }: Layout, ids: readonly string[]): Sql[] {
  if (!owner) return [among(`${table} main WHERE id IN`, ids)];
  const byOwner = new Map<string, Set<unknown>>();
  for (const [name, rest] of ids.map(splitId)) byOwner.set(name, (byOwner.get(name) ?? new Set()).add(toCell(rest)));
  // Given a list, SQLite might rather walk all of the owner's rows, which it takes to be few.
  const text = `json_each(?) wanted CROSS JOIN ${table} main ON main.${column(owner.field)} = ? AND rest = wanted.value`;
  return Array.from(byOwner, ([name, rests]) => ({ text, values: [JSON.stringify([...rests]), toCell(name)] }));
}
