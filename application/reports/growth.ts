import type { Actor } from '../../domain/access/actor.js';
import { forbidden, may } from '../../domain/access/may.js';
import { ok, type Result } from '../../domain/kernel/result.js';
import { dayMs } from '../../domain/kernel/wall-clock.js';
import { hourOf, subscribers, type SubscriberStatus } from '../../projections/people/subscribers.js';
import type { App } from '../runtime/app.js';
import { daysFrom, type Period, periodOf } from './period.js';

// Growth is counted from people's rows and not from their events. An erasure cuts the events, so a total of those could
// neither forget the person nor be built again.

export interface SourceGrowth {
  source: string | null;
  joined: number;
  /** Those of them who have since unsubscribed, bounced or been deleted. */
  lost: number;
  /** How many joined in each step that anyone did, by its first day. */
  steps: Record<string, number>;
}

export interface Growth {
  stepDays: number;
  /** The first day of each step. */
  days: string[];
  /** The largest first. */
  sources: SourceGrowth[];
}

const statuses: Record<'kept' | 'lost', SubscriberStatus[]> = {
  kept: ['active', 'unconfirmed'],
  lost: ['unsubscribed', 'bounced', 'deleted'],
};

const maxSteps = 62;

export async function readGrowth(app: App, actor: Actor, asked: Partial<Period>): Promise<Result<Growth>> {
  if (!may(actor, 'read reports')) return forbidden('read reports');
  const period = periodOf(app, asked);
  if (!period.ok) return period;
  await app.readModels.catchUp();
  const { from, to } = period.value;
  const length = Math.ceil((to - from) / dayMs);
  const stepDays = length <= maxSteps ? 1 : 7 * Math.ceil(length / 7 / maxSteps);
  const days: string[] = [];
  const sources = new Map<string | null, SourceGrowth>();

  for (let start = from; start < to;) {
    const step = daysFrom(start, app.timezone, stepDays);
    const hours = { field: 'joinedHour', gte: hourOf(start), lt: step.to < to ? hourOf(step.to) : hourOf(to - 1) + 1 };
    for (const fate of ['kept', 'lost'] as const) {
      const counts = await app.documents.countBy(
        subscribers,
        [{ field: 'status', in: statuses[fate] }, hours],
        'source',
      );
      for (const [source, count] of counts) {
        const line = sources.get(source) ?? { source, joined: 0, lost: 0, steps: {} };
        line.joined += count;
        if (fate === 'lost') line.lost += count;
        line.steps[step.date] = (line.steps[step.date] ?? 0) + count;
        sources.set(source, line);
      }
    }
    days.push(step.date);
    start = step.to;
    // SQLite answers without I/O, so only this pause lets the sender run.
    await app.clock.sleep(0);
  }
  return ok({ stepDays, days, sources: [...sources.values()].sort((a, b) => b.joined - a.joined) });
}
