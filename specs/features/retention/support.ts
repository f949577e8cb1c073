import { readAudit } from '../../../application/audit/queries.js';
import { countFailures, readPace } from '../../../application/broadcasts/ledger-reports.js';
import { getStatistics } from '../../../application/engagement/statistics.js';
import { groupings, readReport } from '../../../application/reports/figures.js';
import { oldRequests } from '../../../application/retention/requests.js';
import { runRound } from '../../../application/retention/round.js';
import type { App } from '../../../application/runtime/app.js';
import { operator } from '../../../domain/access/actor.js';
import { dayMs } from '../../../domain/kernel/wall-clock.js';
import { value } from '../../simulation/world.js';

export const days = 30;

/** One round, as if `daysLater` had passed. */
export function expireOld(node: App, daysLater = days + 1) {
  const app = { ...node, clock: { ...node.clock, now: () => node.clock.now() + daysLater * dayMs } };
  const tenure = { app, lease: { signal: new AbortController().signal, held: () => true } };
  return runRound(tenure, days, oldRequests(tenure));
}

/** All that must read the same once the detail is gone. */
export async function figuresOf(app: App, broadcastIds: string[], since: number) {
  await app.readModels.catchUpPatiently();
  const figures: unknown[] = [];
  for (const id of broadcastIds) {
    const { broadcast, ...statistics } = value(await getStatistics(app, operator, id));
    figures.push({ ...broadcast, ledgerExpiredAt: null }, statistics);
    figures.push(value(await countFailures(app, operator, id)), value(await readPace(app, operator, id)));
  }
  const period = { from: since - dayMs, to: since + 90 * dayMs };
  for (const by of groupings) figures.push(value(await readReport(app, operator, { by, ...period })));
  const { items } = value(await readAudit(app, operator, { limit: 1000 }));
  figures.push(items.map(({ at, action, actor, subject }) => `${at} ${action} ${actor.id} ${subject.id}`).sort());
  return JSON.parse(JSON.stringify(figures));
}
