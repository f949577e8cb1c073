import { type Condition, type Filter, isCondition } from '../../../projections/kernel/collection.js';
import { isRange, joined, listed, namesValues, type Sql, test } from './conditions.js';
import { column, type Layout, type Side } from './layout.js';

/** The multi-valued index that a query walks, and the condition that leads into it. */
export interface Driver {
  side: Side;
  condition: Condition;
}

/** How many index entries each condition on a multi-valued field has. Those left out have too many to count. */
export type Sizes = ReadonlyMap<Condition, number>;

export const sizeOf = (sizes: Sizes, condition: Condition | undefined): number =>
  (condition && sizes.get(condition)) ?? Infinity;

export const sideOf = ({ sides }: Layout, { field }: Condition): Side | undefined =>
  sides.find((side) => side.field === field);

export const namesIds = (where: Filter): boolean =>
  where.filter(isCondition).some((condition) => condition.field === 'id' && namesValues(condition));

/** Counts up to `most` entries for each condition, unless the query can be run in one way only. */
export async function measure(
  layout: Layout,
  where: Filter,
  most: number,
  run: (sql: Sql) => Promise<unknown[][]>,
): Promise<Sizes> {
  const measured = where.filter(isCondition).flatMap((condition) => {
    const side = sideOf(layout, condition);
    return side ? [{ side, condition }] : [];
  });
  if (namesIds(where) || (measured.length < 2 && !measured.some(({ condition }) => isRange(condition)))) {
    return new Map();
  }
  const counts = measured.map(({ side, condition }) => {
    const { text, values } = test(column(side.field), listed(condition));
    const kept = layout.totals.find(({ field }) => field === side.field);
    const entries = kept ? `total AS entries FROM ${kept.table}` : `1 AS entries FROM ${side.table}`;
    return { text: `(SELECT total(entries) FROM (SELECT ${entries} WHERE ${text} LIMIT ${most}))`, values };
  });
  const { text, values } = joined(counts, ',');
  const [found = []] = await run({ text: `SELECT ${text}`, values });
  const sizes = measured.map(({ condition }, place) => [condition, Number(found[place] ?? 0)] as const);
  return new Map(sizes.filter(([, size]) => size < most));
}

/** SQLite chooses among the main table's indexes, but cannot know that a side table is one too. */
export function chooseDriver(layout: Layout, filter: Filter, sizes: Sizes, orderBy?: string): Driver | undefined {
  const where = filter.filter(isCondition);
  if (namesIds(where)) return undefined;
  // A range's entries are in no useful order, so a page of a wide one fills sooner by testing rows in turn.
  const leads = (condition: Condition): boolean =>
    isRange(condition) ? orderBy === undefined || sizes.has(condition) : namesValues(condition);
  const fixed = (field: string): boolean => where.some((condition) => condition.field === field && 'eq' in condition);
  const ranked = where.filter(leads).flatMap((condition) =>
    layout.sides
      .filter(({ field }) => field === condition.field)
      .map((side) => ({
        driver: { side, condition },
        // Lower is better, and the first difference decides. A range is the dearest to test row by row.
        rank: [
          sizeOf(sizes, condition),
          -Number(isRange(condition)),
          -Number(side.rest.find((next) => !fixed(next)) === orderBy),
          -where.filter(({ field }) => side.rest.includes(field)).length,
          -side.rest.length,
        ],
      })),
  );
  ranked.sort((a, b) => a.rank.map((value, place) => value - (b.rank[place] ?? 0)).find(Boolean) ?? 0);
  return ranked[0]?.driver;
}

/** The most entries that the driver can meet for one row. */
export function entriesPerRow(driver: Driver | undefined): number {
  if (!driver || 'eq' in driver.condition || driver.condition.oneAtMost) return 1;
  return 'in' in driver.condition ? driver.condition.in.length : Infinity;
}
