import { streamOf } from '../../domain/kernel/aggregate.js';
import { keptTotals, mark } from '../../domain/reports/kept-totals.js';
import { findAll } from '../../projections/kernel/page.js';
import { totals } from '../../projections/reports/totals.js';
import type { App } from '../runtime/app.js';
import { execute, loadLast } from '../runtime/streams.js';
import { giveWay, type Tenure } from './pass.js';

const rowsAtOnce = 50;

/** Many jobs share a row of the reports' totals, so no job's summary can stand for it. Each is kept by itself. */
export async function keepTotals(tenure: Tenure, check: () => Promise<void>): Promise<void> {
  const { app } = tenure;
  const unkept = { where: [{ field: 'unkept', eq: true }], orderBy: 'id' } as const;
  for await (const rows of findAll(app.documents, totals, unkept, rowsAtOnce)) {
    const marks = await Promise.all(
      rows.map(async ({ id, owner }) => {
        const marked = await execute(app, keptTotals, id, () => mark(owner), await loadLast(app, keptTotals, id));
        return marked.ok ? [{ id, revision: marked.value.revision }] : [];
      }),
    );
    await giveWay(tenure);
    await Promise.all(marks.flat().map(({ id, revision }) => keep(app, id, revision, check)));
  }
  await check();
}

async function keep(app: App, id: string, markRevision: number, check: () => Promise<void>): Promise<void> {
  const stream = streamOf(keptTotals, id);
  const cells = (await app.documents.get(totals, id))?.marked?.cells;
  await check();
  const event = { type: 'TotalsKept', cells };
  // After a later mark, these cells may be of either.
  if (!cells || (await app.log.append(stream, markRevision, [{ id: app.random.uuid(), event }])).conflict) {
    throw new Error("Another process is keeping the reports' totals");
  }
  const [before] = markRevision > 0 ? await app.log.read(stream, markRevision - 1, 1) : [];
  if (before && before.revision < markRevision) await app.log.discard(before);
}
