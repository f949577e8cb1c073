import type { Condition, Filter, Query } from '../../../projections/collection.js';
import type { Connection } from './connection.js';
import { absent, column, toCell, type Cell, type Layout, type Side } from './layout.js';

export interface Sql {
  text: string;
  values: Cell[];
}

/** The multi-valued index that a query walks, and the condition that leads into it. */
interface Driver {
  side: Side;
  condition: Condition;
}

/** An element with fewer rows than this is cheaper to walk than any wider index. */
const fewRows = 500;
/** With more rows than this in a range, testing rows until a page is full is cheaper than collecting them all. */
const manyRows = 10_000;

export function countSql(connection: Connection, layout: Layout, where: Filter): Sql {
  const driver = chooseDriver(connection, layout, where);
  const { text, values } = source(layout, where, driver, []);
  return { text: `SELECT count(${entriesPerRow(driver) > 1 ? 'DISTINCT driver.key' : '*'}) AS count ${text}`, values };
}

export function findSql(connection: Connection, layout: Layout, query: Query): Sql {
  const { orderBy: field, descending, after } = query;
  // First, because of two bounds on one column SQLite seeks to the first.
  const cursor = after === undefined ? [] : [descending ? { field, lt: after } : { field, gt: after }];
  const where = [...cursor, ...query.where];
  const driver = chooseDriver(connection, layout, where, field);
  const { text, values } = source(layout, where, driver, [field], connection);
  const page = (by: Driver | undefined): string =>
    `ORDER BY ${locate(layout, field, by)} ${descending ? 'DESC' : 'ASC'} LIMIT +?`;
  const limit = Math.min(query.limit, 2 ** 31);
  if (!driver) return { text: `SELECT json ${text} ${page(undefined)}`, values: [...values, limit] };
  // Enough entries to fill the page even if every row holds all the listed elements.
  const keys = `SELECT driver.key ${text} ${page(driver)}`;
  return {
    text: `SELECT json FROM ${layout.table} main NOT INDEXED WHERE key IN (${keys}) ${page(undefined)}`,
    values: [...values, limit * entriesPerRow(driver), limit],
  };
}

const entriesPerRow = (driver: Driver | undefined): number =>
  driver && 'in' in driver.condition ? driver.condition.in.length : 1;

const namesValues = (condition: Condition): boolean => 'eq' in condition || 'in' in condition;

/** SQLite chooses among the main table's indexes, but cannot know that a side table is one too. */
function chooseDriver({ sql }: Connection, layout: Layout, where: Filter, orderBy?: string): Driver | undefined {
  const lookups = where.filter(namesValues);
  if (lookups.some(({ field }) => field === 'id')) return undefined;
  const candidates = lookups.flatMap((condition) =>
    layout.sides.filter(({ field }) => field === condition.field).map((side) => ({ side, condition })),
  );
  if (candidates.length < 2) return candidates[0];

  const fixed = (field: string): boolean => where.some((condition) => condition.field === field && 'eq' in condition);
  const ranked = candidates.map((driver) => {
    const { table, field, rest } = driver.side;
    const { text, values } = test(column(field), driver.condition);
    const sample = sql<{ size: number }>(
      `SELECT count(*) AS size FROM (SELECT 1 FROM ${table} WHERE ${text} LIMIT ${fewRows})`,
    );
    return {
      driver,
      size: sample.get(values)?.size ?? 0,
      ordered: Number(rest.find((next) => !fixed(next)) === orderBy),
      covered: where.filter((condition) => rest.includes(condition.field)).length,
      width: rest.length,
    };
  });
  ranked.sort((a, b) => a.size - b.size || b.ordered - a.ordered || b.covered - a.covered || b.width - a.width);
  return ranked[0]?.driver;
}

function source(
  layout: Layout,
  where: Filter,
  driver: Driver | undefined,
  alsoUsed: readonly string[],
  paging?: Connection,
): Sql {
  const used = [...alsoUsed];
  const at = (field: string): string => {
    used.push(field);
    return locate(layout, field, driver);
  };
  const key = driver ? 'driver.key' : 'main.key';

  const tests = where.map((condition): Sql => {
    if (condition === driver?.condition) return test(`driver.${column(condition.field)}`, condition);
    const side = layout.sides.find(({ field }) => field === condition.field);
    if (!side) return test(at(condition.field), condition);

    const listed = 'notIn' in condition ? { field: condition.field, in: condition.notIn } : condition;
    const { text, values } = test(`side.${column(side.field)}`, listed);
    const entries = `FROM ${side.table} side WHERE ${text}`;
    if (!namesValues(listed) && paging?.sql(`SELECT 1 ${entries} LIMIT 1 OFFSET ${manyRows}`).get(values)) {
      used.push('id');
      const elements = `json_each(main.json, '$.${side.field}')`;
      return { text: `EXISTS (SELECT 1 FROM ${elements} WHERE ${test('value', listed).text}) = 1`, values };
    }
    if (!namesValues(listed)) return { text: `${key} IN (SELECT key ${entries})`, values };
    // With the whole primary key given, this is one look-up for each row.
    const sameRow = [...side.rest.map((field) => `side.${column(field)} = ${at(field)}`), `side.key = ${key}`];
    const exists = `EXISTS (SELECT 1 ${entries} AND ${sameRow.join(' AND ')})`;
    // A bare EXISTS may be turned into a join, which could then be walked in place of the driver.
    return { text: `${exists} = ${'notIn' in condition ? 0 : 1}`, values };
  });

  let tables = driver ? `${driver.side.table} driver` : `${layout.table} main`;
  if (driver && used.some((field) => !driver.side.rest.includes(field))) {
    tables += ` CROSS JOIN ${layout.table} main ON main.key = driver.key`;
  }
  const { text, values } = allOf(tests);
  return { text: `FROM ${tables} WHERE ${text}`, values };
}

function locate({ collection, scalars }: Layout, field: string, driver: Driver | undefined): string {
  if (field !== 'id' && !scalars.includes(field)) {
    throw new Error(`${collection.name} declares no field "${field}" to filter or order by`);
  }
  return `${driver?.side.rest.includes(field) ? 'driver' : 'main'}.${column(field)}`;
}

function test(subject: string, condition: Condition): Sql {
  if ('eq' in condition) return { text: `${subject} = ?`, values: [toCell(condition.eq)] };
  if ('in' in condition) return among(`${subject} IN`, condition.in);
  if ('notIn' in condition) return among(`${subject} NOT IN`, condition.notIn);
  const { gt, gte, lt, lte } = condition;
  const bounds = Object.entries({ '>': gt, '>=': gte, '<': lt, '<=': lte }).flatMap(([operator, bound]) =>
    bound === undefined ? [] : [{ text: `${subject} ${operator} ?`, values: [toCell(bound)] }],
  );
  // The plus keeps SQLite from seeking to this bound in place of a real one.
  if (gt === undefined && gte === undefined) bounds.push({ text: `+${subject} > ?`, values: [absent] });
  return allOf(bounds);
}

/** A long list travels as one JSON value, which has no limit on its length and needs no statement of its own. */
export function among(prefix: string, list: readonly unknown[]): Sql {
  const cells = list.map(toCell);
  return cells.length <= 16
    ? { text: `${prefix} (${cells.map(() => '?').join()})`, values: cells }
    : { text: `${prefix} (SELECT value FROM json_each(?))`, values: [JSON.stringify(cells)] };
}

const allOf = (tests: readonly Sql[]): Sql => ({
  text: tests.map(({ text }) => text).join(' AND ') || 'true',
  values: tests.flatMap(({ values }) => values),
});
