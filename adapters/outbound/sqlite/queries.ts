import { type Condition, conditionsIn, type Filter, type Query } from '../../../projections/kernel/collection.js';
import { matches } from '../../../projections/kernel/filter.js';
import type { Sql, Toll } from './conditions.js';
import type { Connection } from './connection.js';
import { loneRange } from './count-terms.js';
import type { Database } from './database.js';
import { measure, sideOf } from './driver.js';
import type { Layout } from './layout.js';
import { readerThread } from './reader-thread.js';
import { countBySql, countSql, findSql, sampleSql } from './select.js';
import { rowOf } from './stored-rows.js';
import { totalsBySql, totalsSql } from './totals.js';

// A query holds its thread until it ends, and nothing tells beforehand how long that is. So each is tried on this
// one, with an allowance of rows to look at, and one that uses it up is planned afresh and run on another.

export interface Queries {
  /** The `rowColumns` of each row, or its id and its value in the order. */
  find: (layout: Layout, query: Query, wanted: 'rows' | 'keys') => Promise<unknown[][]>;
  countEach: (layout: Layout, where: Filter, parts: readonly Filter[]) => Promise<number[]>;
  countBy: (layout: Layout, where: Filter, field: string) => Promise<Map<string | null, number>>;
  close: () => Promise<void>;
}

interface Place {
  run: (sql: Sql) => Promise<unknown[][]>;
  toll: Toll;
  /** How far index entries are counted, to choose an index by. */
  mostMeasured: number;
}

/** A few milliseconds' worth. */
const rowsOnEventLoop = 10_000;
const shortWalk = 20_000;

class AllowanceSpent extends Error {}

/** Has a row if the collection has tables. Asked in every transaction, since another process may have reset the store. */
export const existsSql = ({ name }: Layout): Sql => ({
  text: 'SELECT 1 FROM collections WHERE name = ?',
  values: [name],
});

async function holdsForMost(layout: Layout, condition: Condition, run: Place['run']): Promise<boolean> {
  const sample = await run(sampleSql(layout));
  return sample.filter((cells) => matches(rowOf(layout, cells), [condition])).length * 2 > sample.length;
}

export function sqliteQueries(database: Database, store: string, allowance = rowsOnEventLoop): Queries {
  const thread = readerThread(store);
  const metered = new WeakSet<Connection>();
  let left = 0;
  let file = '';

  function runHere(connection: Connection, guard: Sql, { text, values }: Sql): unknown[][] {
    if (!metered.has(connection)) {
      connection.native.function('toll', { varargs: true }, () => {
        if (left-- <= 0) throw new AllowanceSpent();
        return 1;
      });
      metered.add(connection);
    }
    [left, file] = [allowance, connection.native.name];
    if (!connection.sql(guard.text).get(guard.values)) return [];
    return connection.sql<unknown[]>(text).raw().all(values);
  }

  async function answer(layout: Layout, ask: (place: Place) => Promise<unknown[][]>): Promise<unknown[][]> {
    const guard = existsSql(layout);
    try {
      return await ask({
        run: (sql) => database.read((connection) => runHere(connection, guard, sql)),
        toll: (key) => `toll(${key})`,
        mostMeasured: 1000,
      });
    } catch (error) {
      if (!(error instanceof AllowanceSpent)) throw error;
    }
    return ask({ run: (sql) => thread.read(file, guard, sql), toll: () => 'true', mostMeasured: 250_000 });
  }

  return {
    find: (layout, query, wanted) =>
      answer(layout, async ({ run, toll, mostMeasured }) => {
        const sizes = await measure(layout, query.where, mostMeasured, run);
        return run(findSql(layout, query, wanted, { sizes, toll }));
      }),
    async countEach(layout, where, parts) {
      if (parts.length === 0) return [];
      // With one index to walk there is no choice to make, and it is enough to know whether the walk is short.
      const hasChoice = conditionsIn(where).filter((condition) => sideOf(layout, condition)).length > 1;
      const rows = await answer(layout, async ({ run, toll, mostMeasured }) => {
        const kept = totalsSql(layout, where, parts, toll);
        if (kept) return run(kept);
        const sizes = await measure(layout, where, hasChoice ? mostMeasured : Math.min(mostMeasured, shortWalk), run);
        const range = loneRange(layout, where, parts);
        const wideRange = range && (await holdsForMost(layout, range, run)) ? range : undefined;
        return run(countSql(layout, where, parts, { sizes, toll }, wideRange));
      });
      return parts.map((_, place) => rows.reduce((sum, row) => sum + Number(row[place]), 0));
    },
    async countBy(layout, where, field) {
      const rows = await answer(layout, async ({ run, toll, mostMeasured }) =>
        run(
          totalsBySql(layout, where, field, toll) ??
            countBySql(layout, where, field, { sizes: await measure(layout, where, mostMeasured, run), toll }),
        ),
      );
      return new Map(rows.map(([value, count]) => [typeof value === 'string' ? value : null, Number(count)]));
    },
    close: thread.close,
  };
}
