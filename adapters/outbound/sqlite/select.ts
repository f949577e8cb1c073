import { type Condition, conditionsIn, type Filter, type Query } from '../../../projections/kernel/collection.js';
import {
  byElements,
  filterSql,
  isRange,
  joined,
  listed,
  namesValues,
  type Sql,
  test,
  type Toll,
} from './conditions.js';
import { byAlternatives, byLacks, byRange, type Term } from './count-terms.js';
import { chooseDriver, type Driver, entriesPerRow, namesIds, sideOf, sizeOf, type Sizes } from './driver.js';
import { column, type Layout, type Side, splitId, toCell } from './layout.js';
import { rowColumns } from './stored-rows.js';
import { totalsSql } from './totals.js';

/** How a query is to be run. */
export interface Approach {
  sizes: Sizes;
  toll: Toll;
}

/** Testing a row's own JSON costs about as much as collecting this many keys from an index. */
const keysPerRowTest = 10;

/** Rows with a column for each part, to be added up. `wideRange` is the `loneRange`, if most rows are inside it. */
export function countSql(
  layout: Layout,
  where: Filter,
  parts: readonly Filter[],
  approach: Approach,
  wideRange?: Condition,
): Sql {
  const terms =
    byAlternatives(layout, where, parts) ??
    (wideRange && byRange(where, wideRange)) ??
    byLacks(layout, where, approach.sizes);
  return joined(
    terms.map((term) => termSql(layout, term, parts, approach)),
    ' UNION ALL ',
  );
}

const countOf = (driver: Driver | undefined): string =>
  `count(${entriesPerRow(driver) > 1 ? 'DISTINCT driver.key' : '*'})`;

function termSql(layout: Layout, term: Term, parts: readonly Filter[], given: Approach): Sql {
  const { sign, where, failing, sizes = given.sizes } = term;
  const approach = { ...given, sizes };
  const kept = !failing && totalsSql(layout, where, parts, approach.toll, sign);
  if (kept) return kept;
  const driver = chooseDriver(layout, where, approach.sizes);
  const { passes, from } = walk(layout, where, driver, approach, 'all');
  const count = sign + countOf(driver);
  const columns = parts.map(passes).map(({ text, values }) => ({ text: `${count} FILTER (WHERE ${text})`, values }));
  const { text, values } = joined([joined(columns, ','), from(failing)], ' ');
  return { text: `SELECT ${text}`, values };
}

/** A row for each value of the field, with its count. */
export function countBySql(layout: Layout, where: Filter, field: string, approach: Approach): Sql {
  const driver = chooseDriver(layout, where, approach.sizes);
  const { at, from } = walk(layout, where, driver, approach, 'all');
  const value = at(field);
  const { text, values } = from();
  return { text: `SELECT ${value}, ${countOf(driver)} ${text} GROUP BY 1`, values };
}

const sampleRows = 50;

/** Rows at even steps through the table. */
export const sampleSql = (layout: Layout): Sql => ({
  text: `SELECT ${rowColumns(layout)} FROM ${layout.table} main
         WHERE key IN (SELECT (SELECT max(key) FROM ${layout.table}) * value / ${sampleRows} FROM json_each(?))`,
  values: [JSON.stringify(Array.from({ length: sampleRows }, (_, step) => step + 1))],
});

export function findSql(layout: Layout, query: Query, wanted: 'rows' | 'keys', approach: Approach): Sql {
  const { orderBy: field, descending, after } = query;
  const columns = wanted === 'rows' ? rowColumns(layout) : `main.id, main.${column(field)}`;
  const limit = Math.min(query.limit, 2 ** 31);
  if (field === 'id' && layout.owner)
    return pageByOwner(layout, layout.owner.field, { ...query, limit }, columns, approach);
  // First, because of two bounds on one column SQLite seeks to the first.
  const cursor = after === undefined ? [] : [descending ? { field, lt: after } : { field, gt: after }];
  const where = [...cursor, ...query.where];
  const driver = chooseDriver(layout, where, approach.sizes, field);
  const { at, from } = walk(layout, where, driver, approach, 'a page');
  const page = (order: string): string => `ORDER BY ${order} ${descending ? 'DESC' : 'ASC'} LIMIT +?`;
  const order = at(field);
  const { text, values } = from();
  if (!driver) return { text: `SELECT ${columns} ${text} ${page(order)}`, values: [...values, limit] };
  // Enough entries to fill the page even if every row holds all the listed elements.
  const each = entriesPerRow(driver);
  const keys = `SELECT ${each === Infinity ? 'DISTINCT ' : ''}driver.key ${text} ${page(order)}`;
  return {
    text: `SELECT ${columns} FROM ${layout.table} main NOT INDEXED WHERE key IN (${keys}) ${page(`main.${column(field)}`)}`,
    values: [...values, each === Infinity ? limit : limit * each, limit],
  };
}

/** No index holds whole ids, so they are ordered by their two parts. */
function pageByOwner(layout: Layout, field: string, query: Query, columns: string, approach: Approach): Sql {
  const { where, descending, after, limit } = query;
  const owner = `main.${column(field)}`;
  // SQLite takes an owner's rows to be few, and would walk them all. The plus leaves it the other field's index.
  const rest = conditionsIn(where).every((condition) => condition.field === field) ? 'rest' : '+rest';
  // Every text sorts after a number and before a blob.
  const [beyond, anyRest, direction] = descending ? ['<', "x''", 'DESC'] : ['>', '0', 'ASC'];
  const parts = [walk(layout, where, undefined, approach, 'a page').from()];
  if (after !== undefined) {
    const cursor = splitId(String(after));
    const text = `${owner} ${beyond}= ? AND ${rest} ${beyond} iif(${owner} = ?, ?, ${anyRest})`;
    parts.push({ text, values: [cursor[0], ...cursor].map(toCell) });
  }
  const { text, values } = joined(parts, ' AND ');
  const order = `ORDER BY ${owner} ${direction}, ${rest} ${direction}`;
  return { text: `SELECT ${columns} ${text} ${order} LIMIT +?`, values: [...values, limit] };
}

interface Walk {
  at: (field: string) => string;
  passes: (filter: Filter) => Sql;
  /** Call last: it joins the main table only if something was asked of it. `failing` is as in `Term`. */
  from: (failing?: Condition) => Sql;
}

function walk(
  layout: Layout,
  where: Filter,
  driver: Driver | undefined,
  { sizes, toll }: Approach,
  wanted: 'all' | 'a page',
): Walk {
  const key = driver ? 'driver.key' : 'main.key';
  const walked = namesIds(where) ? 0 : sizeOf(sizes, driver?.condition);
  let needsMain = false;

  function at(field: string): string {
    if (field !== 'id' && !layout.scalars.includes(field)) {
      throw new Error(`${layout.collection.name} declares no field "${field}" to filter or order by`);
    }
    if (driver?.side.rest.includes(field)) return `driver.${column(field)}`;
    needsMain = true;
    return `main.${column(field)}`;
  }

  /** Whether to gather all the keys that satisfy a condition beforehand, rather than test each row that is met. */
  function gathers(condition: Condition): boolean {
    if (!isRange(condition)) return wanted === 'all' && walked === Infinity && namesValues(condition);
    return sizeOf(sizes, condition) <= walked * keysPerRowTest && (wanted === 'all' || sizes.has(condition));
  }

  function gathered(side: Side, condition: Condition): Sql {
    const { text, values } = test(`side.${column(side.field)}`, condition);
    return { text: `+${key} IN (SELECT key FROM ${side.table} side WHERE ${toll('side.key')} AND ${text})`, values };
  }

  function inOwnJson(side: Side, condition: Condition): Sql {
    needsMain = true;
    const { text, values } = test('element.value', condition);
    const elements = `json_each(main.json, '$.${side.field}') element`;
    return byElements(condition, { text: `FROM ${elements} WHERE ${toll('element.key')} AND ${text}`, values });
  }

  /** One look-up for each row. Two indexes in the same order need no more than that field to find it. */
  function lookUp(side: Side, condition: Condition): Sql {
    const known = driver && side.rest[0] === driver.side.rest[0] ? side.rest.slice(0, 1) : side.rest;
    const sameRow = [...known.map((field) => `side.${column(field)} = ${at(field)}`), `side.key = ${key}`];
    const { text, values } = test(`side.${column(side.field)}`, listed(condition));
    return byElements(condition, {
      text: `FROM ${side.table} side WHERE ${text} AND ${sameRow.join(' AND ')}`,
      values,
    });
  }

  function holds(condition: Condition): Sql {
    if (condition === driver?.condition) return test(`driver.${column(condition.field)}`, condition);
    const side = sideOf(layout, condition);
    if (!side) return test(at(condition.field), condition);
    if (gathers(condition)) return gathered(side, condition);
    return isRange(condition) ? inOwnJson(side, condition) : lookUp(side, condition);
  }

  const passes = (filter: Filter): Sql => filterSql(filter, holds);

  function from(failing?: Condition): Sql {
    // First, since it passes over most rows.
    const failed = failing ? [holds(failing)].map((sql) => ({ ...sql, text: `(${sql.text}) IS NOT true` })) : [];
    const { text, values } = joined([...failed, passes(where)], ' AND ');
    const main = `${layout.table} main`;
    const tables = driver
      ? `${driver.side.table} driver${needsMain ? ` CROSS JOIN ${main} ON main.key = driver.key` : ''}`
      : main;
    return { text: `FROM ${tables} WHERE ${toll(key)} AND ${text}`, values };
  }

  return { at, passes, from };
}
