import { createHash } from 'node:crypto';
import type { Collection } from '../../../projections/kernel/collection.js';

/** The tables of one collection. Names are quoted, ready for SQL. */
export interface Layout {
  collection: Collection;
  /** Holds a digest of the definition, so two versions of the program never share a table. */
  name: string;
  /** What queries read. For a collection with an owner it is a view, which also gives the `rest` of each id. */
  table: string;
  /** What is written. There, an owner is its key in a table of names, and an id is only its rest. */
  stored: string;
  owner?: { field: string; names: string };
  /** The single-valued fields, each a column of `table`. */
  scalars: readonly string[];
  sides: readonly Side[];
  totals: readonly Side[];
}

/** A multi-valued index: an entry for each element, with the index's other fields, so that a count reads nothing else. */
export interface Side {
  table: string;
  field: string;
  rest: readonly string[];
}

export type Cell = string | number;

export type Fields = Record<string, unknown>;

/**
 * Stands for null, which a primary key cannot hold. It equals no JSON value, and sorts before all of them. A sparse
 * field's own column has a real null, which takes no room.
 */
export const absent = -Infinity;

export const quote = (name: string): string => `"${name.replaceAll('"', '""')}"`;

/** The prefix keeps fields apart from our own columns. */
export const column = (field: string): string => (field === 'id' ? 'id' : quote(`.${field}`));

export const marks = (columns: readonly string[]): string => columns.map(() => '?').join();

export function toCell(value: unknown): Cell {
  // UTF-8 has no lone surrogates. The row itself keeps them, as JSON escapes.
  if (typeof value === 'string') return value.toWellFormed();
  return typeof value === 'boolean' || Number.isFinite(value) ? Number(value) : absent;
}

export function splitId(id: string): [owner: string, rest: string] {
  const slash = id.indexOf('/');
  return slash < 0 ? ['', id] : [id.slice(0, slash), id.slice(slash + 1)];
}

export function layOut(collection: Collection): Layout {
  const { fields, indexes, totals: groups = [], owner, sparse = [], packing } = collection;
  const names = Object.keys(fields)
    .filter((field) => field !== 'id')
    .sort();
  const definition = JSON.stringify([
    collection.name,
    names.map((field) => [field, fields[field]]),
    indexes,
    ...groups,
    ...(owner || packing || sparse.length > 0 ? [owner, sparse, packing?.given] : []),
  ]);
  const name = `${collection.name}_${createHash('sha256').update(definition).digest('hex').slice(0, 8)}`;
  const sides = names
    .filter((field) => fields[field] === 'strings')
    .flatMap((field) => {
      const declared = indexes.filter(([first]) => first === field);
      return (declared.length > 0 ? declared : [[field]]).map((index) => ({
        table: quote(`${name}:${index.join(',')}`),
        field,
        rest: index.slice(1),
      }));
    });
  const totals = groups.map(([field = '', ...rest]) => ({
    table: quote(`${name}#${[field, ...rest].join()}`),
    field,
    rest,
  }));
  const scalars = names.filter((field) => fields[field] !== 'strings');
  if (sides.length > 0 && (owner ?? packing)) {
    throw new Error(`${collection.name} has a multi-valued field, so it can have no owner and no packing`);
  }
  const layout = { collection, name, table: quote(name), stored: quote(name), scalars, sides, totals };
  if (owner === undefined) return layout;
  return { ...layout, stored: quote(`${name}.rows`), owner: { field: owner, names: quote(`${name}.owners`) } };
}

/** The columns of `stored` that tell one row from another. */
export const identityOf = ({ owner }: Layout): string[] => (owner ? [column(owner.field), 'id'] : ['id']);

export function tableDefinitions(layout: Layout): string {
  const { collection, name, stored, owner, scalars, sides, totals } = layout;
  const { fields, indexes, sparse = [] } = collection;
  // Strings get no type: TEXT would turn `absent` into a string.
  const declare = (field: string): string =>
    fields[field] === 'number' || fields[field] === 'boolean' || field === owner?.field
      ? `${column(field)} NUMERIC`
      : column(field);
  const columns = ['key INTEGER PRIMARY KEY', 'id', 'version', ...scalars.map(declare), 'json TEXT'];
  return [
    `CREATE TABLE ${stored} (${columns.join()}, UNIQUE (${identityOf(layout).join()}))`,
    ...ownerDefinitions(layout),
    ...indexes
      .filter(([first]) => !sides.some(({ field }) => field === first))
      .map((index) => {
        const [first = ''] = index;
        const only = sparse.includes(first) ? `WHERE ${column(first)} IS NOT NULL` : '';
        return `CREATE INDEX ${quote(`${name}:${index.join(',')}`)} ON ${stored} (${index.map(column).join()}) ${only}`;
      }),
    ...sides.map((side) => {
      const indexed = [side.field, ...side.rest];
      return `CREATE TABLE ${side.table} (
        ${indexed.map(declare).join()}, key INTEGER, PRIMARY KEY (${indexed.map(column).join()}, key)
      ) WITHOUT ROWID`;
    }),
    ...totals.map((kept) => {
      const grouped = [kept.field, ...kept.rest];
      return `CREATE TABLE ${kept.table} (
        ${grouped.map(declare).join()}, total INTEGER, PRIMARY KEY (${grouped.map(column).join()})
      ) WITHOUT ROWID`;
    }),
  ].join(';');
}

function ownerDefinitions({ table, stored, owner, scalars }: Layout): string[] {
  if (!owner) return [];
  const own = column(owner.field);
  const others = scalars.filter((field) => field !== owner.field).map(column);
  return [
    `CREATE TABLE ${owner.names} (key INTEGER PRIMARY KEY, name TEXT NOT NULL UNIQUE)`,
    `CREATE VIEW ${table} AS
     SELECT stored.key, name || '/' || id AS id, id AS rest, name AS ${own}, ${['version', ...others, 'json'].join()}
     FROM ${owner.names} owners JOIN ${stored} stored ON stored.${own} = owners.key`,
  ];
}
