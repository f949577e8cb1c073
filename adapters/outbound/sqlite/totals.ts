import { fieldsIn, type Filter } from '../../../projections/kernel/collection.js';
import { totalsFor } from '../../../projections/kernel/totals.js';
import { byElements, filterSql, joined, listed, type Sql, test, type Toll } from './conditions.js';
import type { Connection } from './connection.js';
import { type Cell, column, type Fields, type Layout, marks, type Side, toCell } from './layout.js';

// A table of totals has a row for each combination of its fields' values, with the number of rows that have it. A
// multi-valued field gives a combination for each element if it comes first, and otherwise is one value, as JSON.

export interface TotalsWriter {
  add: (row: Fields, change: 1 | -1) => void;
  /** Call once, in the transaction that stores the rows. */
  finish: () => void;
}

/** By combination of values, with one row that has it. */
type Changes = Map<string, { row: Fields; change: number }>;

function gather(changes: Changes, fields: readonly string[], row: Fields, change: number): void {
  const combination = JSON.stringify(fields.map((field) => row[field]));
  changes.set(combination, { row, change: change + (changes.get(combination)?.change ?? 0) });
}

/** The rows of a batch share few combinations, so each of those is written once. */
export function totalsWriter({ sql }: Connection, { collection, totals }: Layout): TotalsWriter {
  const fields = [...new Set(totals.flatMap(({ field, rest }) => [field, ...rest]))];
  const changes: Changes = new Map();
  const isMultiValued = (field: string): boolean => collection.fields[field] === 'strings';

  function write({ table, field, rest }: Side): void {
    const columns = [field, ...rest].map(column).join();
    const places = marks([field, ...rest]);
    const add = sql(
      `INSERT INTO ${table} VALUES (${places}, ?) ON CONFLICT DO UPDATE SET total = total + excluded.total`,
    );
    // An erased person's leader or source must not stay behind.
    const remove = sql(`DELETE FROM ${table} WHERE (${columns}) = (${places}) AND total = 0`);
    const own: Changes = new Map();
    for (const { row, change } of changes.values()) gather(own, [field, ...rest], row, change);
    for (const { row, change } of own.values()) {
      if (change === 0) continue;
      const cells = rest.map((name) =>
        isMultiValued(name) ? JSON.stringify(elementsOf(row[name])) : toCell(row[name]),
      );
      for (const first of isMultiValued(field) ? elementsOf(row[field]) : [toCell(row[field])]) {
        add.run(first, cells, change);
        if (change < 0) remove.run(first, cells);
      }
    }
  }

  return {
    add(row, change) {
      if (totals.length > 0) gather(changes, fields, row, change);
    },
    finish: () => totals.forEach(write),
  };
}

const elementsOf = (value: unknown): Cell[] => (Array.isArray(value) ? [...new Set(value.map(toCell))].sort() : []);

/** One row with a column for each part, if any totals can tell. */
export function totalsSql(
  layout: Layout,
  where: Filter,
  parts: readonly Filter[],
  toll: Toll,
  sign = '',
): Sql | undefined {
  const fitting = fittingTotals(layout, where, fieldsIn(parts), toll);
  if (!fitting) return undefined;
  const sums = parts
    .map(fitting.passes)
    .map(({ text, values }) => ({ text: `${sign}total(totals.total) FILTER (WHERE ${text})`, values }));
  const { text, values } = joined([joined(sums, ','), fitting.from], ' ');
  return { text: `SELECT ${text}`, values };
}

/** A row for each value of the field, with its count, if any totals can tell. */
export function totalsBySql(layout: Layout, where: Filter, field: string, toll: Toll): Sql | undefined {
  const from = fittingTotals(layout, where, [field], toll)?.from;
  return from && { ...from, text: `SELECT totals.${column(field)}, total(totals.total) ${from.text} GROUP BY 1` };
}

function fittingTotals(
  { collection, totals }: Layout,
  where: Filter,
  alsoNamed: readonly string[],
  toll: Toll,
): { from: Sql; passes: (filter: Filter) => Sql } | undefined {
  const fitting = totalsFor(collection, where, alsoNamed);
  const table = fitting && totals[fitting.place]?.table;
  if (!fitting || !table) return undefined;
  const passes = (filter: Filter): Sql =>
    filterSql(filter, (condition) => {
      const subject = `totals.${column(condition.field)}`;
      if (condition === fitting.lead || collection.fields[condition.field] !== 'strings')
        return test(subject, condition);
      const { text, values } = test('element.value', listed(condition));
      return byElements(condition, { text: `FROM json_each(${subject}) element WHERE ${text}`, values });
    });
  const { text, values } = passes(where);
  return { from: { text: `FROM ${table} totals WHERE ${toll('totals.total')} AND ${text}`, values }, passes };
}
