import type { Actor } from '../../domain/access/actor.js';
import { forbidden, may } from '../../domain/access/may.js';
import { ok, type Result } from '../../domain/kernel/result.js';
import { senderOfLane } from '../../domain/kernel/sender.js';
import { type BroadcastRow, broadcasts } from '../../projections/broadcasts/broadcasts.js';
import { type SendingRow, sendings } from '../../projections/broadcasts/sendings.js';
import { jobs } from '../../projections/delivery/jobs.js';
import { tallies } from '../../projections/delivery/tallies.js';
import { findAll, sortable } from '../../projections/kernel/page.js';
import type { App } from '../runtime/app.js';
import type { Figures } from './figures.js';
import { type Period, periodOf } from './period.js';

export const measures = ['clicked', 'opened', 'replied', 'unsubscribed', 'failed'] as const;
export type Measure = (typeof measures)[number];

interface Scored extends Figures {
  id: string;
  /** The measure's share of the sent or, for failures, of the sent and the failed. */
  rate: number;
}

export type Ranked = Scored & { broadcast: BroadcastRow };

export type Ranking = Record<'best' | 'worst', Ranked[]>;

const places = 5;
/** One click in a test to two people is not the best result of the month. */
const fairSize = 20;

const sizeOf = ({ sent, failed }: Figures): number => sent + failed;

const isMeasured = ({ tracking }: SendingRow, by: Measure): boolean =>
  by === 'opened' ? tracking.opens : by !== 'clicked' || tracking.clicks;

/** The broadcasts that began in a period, by all that has come of them since. None is among both the best and the worst. */
export async function rankBroadcasts(
  app: App,
  actor: Actor,
  { by, ...asked }: Partial<Period> & { by: Measure },
): Promise<Result<Ranking>> {
  if (!may(actor, 'read reports')) return forbidden('read reports');
  const period = periodOf(app, asked);
  if (!period.ok) return period;
  await app.readModels.catchUpOn('reporting');
  await app.readModels.catchUp();

  const all = await score(app, period.value, by);
  const large = all.filter((each) => sizeOf(each) >= fairSize);
  const sign = by === 'unsubscribed' || by === 'failed' ? 1 : -1;
  const ranked = (large.length > 0 ? large : all).sort((a, b) => sign * (a.rate - b.rate) || b.sent - a.sent);
  const best = ranked.slice(0, Math.min(places, Math.ceil(ranked.length / 2)));
  const worst = ranked.slice(best.length).slice(-places).reverse();
  const rows = await app.documents.getMany(
    broadcasts,
    [...best, ...worst].map(({ id }) => id),
  );
  const withRows = (some: Scored[]): Ranked[] =>
    some.flatMap((scored) => {
      const broadcast = rows.get(scored.id);
      return broadcast ? { ...scored, broadcast } : [];
    });
  return ok({ best: withRows(best), worst: withRows(worst) });
}

async function score(app: App, { from, to }: Period, by: Measure): Promise<Scored[]> {
  const scored: Scored[] = [];
  const where = [{ field: 'timeKey', gte: sortable(from), lt: sortable(to) }];
  for await (const rows of findAll(app.documents, sendings, { where, orderBy: 'timeKey' })) {
    const ids = rows.filter((row) => isMeasured(row, by)).map(({ id }) => id);
    const responses = await app.documents.getMany(tallies, ids);
    for (const [id, { counts, lane }] of await app.documents.getMany(jobs, ids)) {
      // Answers to mail go to a mailbox that is not read, so every mail would be among the worst.
      if (by === 'replied' && senderOfLane(lane).channel === 'email') continue;
      const { opened = 0, clicked = 0, unsubscribed = 0, replied = 0 } = responses.get(id)?.tally ?? {};
      const figures = { sent: counts.sent, failed: counts.failed, opened, clicked, unsubscribed, replied };
      const whole = by === 'failed' ? sizeOf(figures) : figures.sent;
      if (whole > 0) scored.push({ id, ...figures, rate: figures[by] / whole });
    }
    // SQLite answers without I/O, so only this pause lets the sender run.
    await app.clock.sleep(0);
  }
  return scored;
}
