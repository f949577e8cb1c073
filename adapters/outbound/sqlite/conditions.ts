import { type Condition, type Filter, isCondition } from '../../../projections/kernel/collection.js';
import { absent, type Cell, toCell } from './layout.js';

export interface Sql {
  text: string;
  values: Cell[];
}

/** Gives a test that always holds, to be made first for each row that is looked at. `key` is a column of that row. */
export type Toll = (key: string) => string;

export const namesValues = (condition: Condition): boolean => 'eq' in condition || 'in' in condition;

export const isRange = (condition: Condition): boolean => !namesValues(condition) && !('notIn' in condition);

/** What an element must satisfy to decide the condition, one way or the other. */
export const listed = (condition: Condition): Condition =>
  'notIn' in condition ? { field: condition.field, in: condition.notIn } : condition;

export function test(subject: string, condition: Condition): Sql {
  if ('eq' in condition) return { text: `${subject} = ?`, values: [toCell(condition.eq)] };
  if ('in' in condition) return among(`${subject} IN`, condition.in);
  if ('notIn' in condition) {
    // NOT IN would leave out the null of a sparse field.
    const { text, values } = among(`${subject} IN`, condition.notIn);
    return { text: `(${text}) IS NOT true`, values };
  }
  const { gt, gte, lt, lte } = condition;
  const bounds = Object.entries({ '>': gt, '>=': gte, '<': lt, '<=': lte }).flatMap(([operator, bound]) =>
    bound === undefined ? [] : [{ text: `${subject} ${operator} ?`, values: [toCell(bound)] }],
  );
  // The plus keeps SQLite from seeking to this bound in place of a real one.
  if (gt === undefined && gte === undefined) bounds.push({ text: `+${subject} > ?`, values: [absent] });
  return allOf(bounds);
}

/** Decides a condition on a multi-valued field, given the query for the row's elements that are `listed` in it. */
export const byElements = (condition: Condition, { text, values }: Sql): Sql => ({
  // A bare EXISTS may be turned into a join, which could then be walked in place of the chosen index.
  text: `EXISTS (SELECT 1 ${text}) = ${'notIn' in condition ? 0 : 1}`,
  values,
});

/** A long list travels as one JSON value, which has no limit on its length and needs no statement of its own. */
export function among(prefix: string, list: readonly unknown[]): Sql {
  const cells = list.map(toCell);
  return cells.length <= 16
    ? { text: `${prefix} (${cells.map(() => '?').join()})`, values: cells }
    : { text: `${prefix} (SELECT value FROM json_each(?))`, values: [JSON.stringify(cells)] };
}

export const joined = (parts: readonly Sql[], separator: string): Sql => ({
  text: parts.map(({ text }) => text).join(separator),
  values: parts.flatMap(({ values }) => values),
});

const allOf = (tests: readonly Sql[]): Sql =>
  tests.length > 0 ? joined(tests, ' AND ') : { text: 'true', values: [] };

function anyOf(tests: readonly Sql[]): Sql {
  const { text, values } = joined(tests, ' OR ');
  return { text: tests.length > 0 ? `(${text})` : 'false', values };
}

/** Puts a filter together, given how to decide each of its conditions. */
export const filterSql = (filter: Filter, holds: (condition: Condition) => Sql): Sql =>
  allOf(
    filter.map((part) => (isCondition(part) ? holds(part) : anyOf(part.anyOf.map((each) => filterSql(each, holds))))),
  );
