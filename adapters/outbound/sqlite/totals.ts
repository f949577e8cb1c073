import { type Condition, conditionsIn, type Filter, isCondition } from '../../../projections/kernel/collection.js';
import { byElements, filterSql, joined, listed, type Sql, test, type Toll } from './conditions.js';
import type { Connection } from './connection.js';
import { type Cell, column, type Layout, type Side, toCell } from './layout.js';

// A table of totals has a row for each combination of its fields' values, with the number of rows that have it. A
// multi-valued field gives a combination for each element if it comes first, and otherwise is one value, as JSON.

type Fields = Record<string, unknown>;

export interface TotalsWriter {
  add: (row: Fields, change: 1 | -1) => void;
  /** Call once, in the transaction that stores the rows. */
  finish: () => void;
}

/** The rows of a batch share few combinations, so each of those is written once. */
export function totalsWriter({ sql }: Connection, { collection, totals }: Layout): TotalsWriter {
  const fields = [...new Set(totals.flatMap(({ field, rest }) => [field, ...rest]))];
  const changes = new Map<string, { row: Fields; change: number }>();
  const isMultiValued = (field: string): boolean => collection.fields[field] === 'strings';

  function write({ table, field, rest }: Side): void {
    const columns = [field, ...rest].map(column).join();
    const marks = [field, ...rest].map(() => '?').join();
    const add = sql(
      `INSERT INTO ${table} VALUES (${marks}, ?) ON CONFLICT DO UPDATE SET total = total + excluded.total`,
    );
    // An erased person's leader or source must not stay behind.
    const remove = sql(`DELETE FROM ${table} WHERE (${columns}) = (${marks}) AND total = 0`);
    for (const { row, change } of changes.values()) {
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
      if (totals.length === 0) return;
      const combination = JSON.stringify(fields.map((field) => row[field]));
      changes.set(combination, { row, change: change + (changes.get(combination)?.change ?? 0) });
    },
    finish: () => totals.forEach(write),
  };
}

const elementsOf = (value: unknown): Cell[] => (Array.isArray(value) ? [...new Set(value.map(toCell))].sort() : []);

/** One row with a column for each part, from the first totals that can tell. */
export function totalsSql(
  { collection, totals }: Layout,
  where: Filter,
  parts: readonly Filter[],
  toll: Toll,
): Sql | undefined {
  const isMultiValued = (field: string): boolean => collection.fields[field] === 'strings';
  const named = [where, ...parts].flatMap(conditionsIn);
  for (const { table, field, rest } of totals) {
    // A row is in the totals of each of its elements, so just one of those may be asked for.
    const lead = where.filter(isCondition).find((condition) => condition.field === field && namesOne(condition));
    const known = isMultiValued(field) ? rest : [field, ...rest];
    if (isMultiValued(field) && !lead) continue;
    if (!named.every((condition) => condition === lead || known.includes(condition.field))) continue;

    const holds = (condition: Condition): Sql => {
      const subject = `totals.${column(condition.field)}`;
      if (condition === lead || !isMultiValued(condition.field)) return test(subject, condition);
      const { text, values } = test('element.value', listed(condition));
      return byElements(condition, { text: `FROM json_each(${subject}) element WHERE ${text}`, values });
    };
    const sums = parts.map((part) => {
      const { text, values } = filterSql(part, holds);
      return { text: `total(totals.total) FILTER (WHERE ${text})`, values };
    });
    const from = ` FROM ${table} totals WHERE ${toll('totals.total')} AND `;
    const { text, values } = joined([joined(sums, ','), filterSql(where, holds)], from);
    return { text: `SELECT ${text}`, values };
  }
  return undefined;
}

const namesOne = (condition: Condition): boolean =>
  'eq' in condition || ('in' in condition && condition.in.length === 1);
