import { createHash } from 'node:crypto';
import type { Collection } from '../../../projections/kernel/collection.js';

/** The tables of one collection. Names are quoted, ready for SQL. */
export interface Layout {
  collection: Collection;
  /** Holds a digest of the definition, so two versions of the program never share a table. */
  name: string;
  table: string;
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

/** Stands for null, which a primary key cannot hold. It equals no JSON value, and sorts before all of them. */
export const absent = -Infinity;

export const quote = (name: string): string => `"${name.replaceAll('"', '""')}"`;

/** The prefix keeps fields apart from our own columns. */
export const column = (field: string): string => (field === 'id' ? 'id' : quote(`.${field}`));

export function toCell(value: unknown): Cell {
  // UTF-8 has no lone surrogates. The row itself keeps them, as JSON escapes.
  if (typeof value === 'string') return value.toWellFormed();
  return typeof value === 'boolean' || Number.isFinite(value) ? Number(value) : absent;
}

export function layOut(collection: Collection): Layout {
  const { fields, indexes, totals: groups = [] } = collection;
  const names = Object.keys(fields)
    .filter((field) => field !== 'id')
    .sort();
  const definition = JSON.stringify([
    collection.name,
    names.map((field) => [field, fields[field]]),
    indexes,
    ...groups,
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
  return { collection, name, table: quote(name), scalars, sides, totals };
}

export function tableDefinitions({ collection, name, table, scalars, sides, totals }: Layout): string {
  const { fields, indexes } = collection;
  // Strings get no type: TEXT would turn `absent` into a string.
  const declare = (field: string): string =>
    fields[field] === 'number' || fields[field] === 'boolean' ? `${column(field)} NUMERIC` : column(field);
  const columns = ['key INTEGER PRIMARY KEY', 'id UNIQUE', 'version TEXT', ...scalars.map(declare), 'json TEXT'];
  return [
    `CREATE TABLE ${table} (${columns.join()})`,
    ...indexes
      .filter(([first]) => !sides.some(({ field }) => field === first))
      .map((index) => `CREATE INDEX ${quote(`${name}:${index.join(',')}`)} ON ${table} (${index.map(column).join()})`),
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
