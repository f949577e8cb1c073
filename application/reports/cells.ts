import { dayMs } from '../../domain/kernel/wall-clock.js';
import { findAll } from '../../projections/kernel/page.js';
import { jobOrigins } from '../../projections/reports/origins.js';
import { rowsBetween, type Scale, scales, totals, type TotalsRow, undated } from '../../projections/reports/totals.js';
import type { App } from '../runtime/app.js';
import { ceilTo, floorTo, type Period } from './period.js';

type Pages = AsyncGenerator<TotalsRow[]>;

/**
 * The rows of a period, with only the cells that belong to it. Its whole UTC days come from the scale `wholeDays`. Its
 * ends always come from each owner's quarters of an hour, so that every grouping adds up to the same.
 */
export async function* cellsIn(app: App, { from, to }: Period, wholeDays: Scale): Pages {
  const firstMidnight = Math.min(ceilTo(from, dayMs), to);
  const lastMidnight = Math.max(floorTo(to, dayMs), firstMidnight);
  yield* overlapping(app, scales.ownQuarters, { from, to: firstMidnight });
  yield* overlapping(app, wholeDays, { from: firstMidnight, to: lastMidnight });
  yield* overlapping(app, scales.ownQuarters, { from: lastMidnight, to });
  for await (const rows of overlapping(app, scales.ownQuarters, { from: undated, to: undated + 1 })) {
    const owners = await jobOrigins(
      app.documents,
      rows.map(({ owner }) => owner),
    );
    yield rows.flatMap((row) => {
      const at = owners.get(row.owner)?.dueAt ?? undated;
      return at >= from && at < to
        ? { ...row, cells: row.cells.map((cell) => ({ ...cell, first: at, last: at })) }
        : [];
    });
  }
}

async function* overlapping(app: App, scale: Scale, { from, to }: Period): Pages {
  if (from >= to) return;
  for await (const rows of findAll(app.documents, totals, { where: [rowsBetween(scale, from, to)], orderBy: 'id' })) {
    yield rows
      .map((row) => ({ ...row, cells: row.cells.filter(({ first, last }) => last >= from && first < to) }))
      .filter(({ cells }) => cells.length > 0);
    // SQLite answers without I/O, so only this pause lets the sender run.
    await app.clock.sleep(0);
  }
}
