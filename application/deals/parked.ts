import { type Backlog, backlog, expireParked, postParked } from '../../domain/deals/backlog.js';
import { notProvisionedCode } from '../../domain/deals/dead-letter.js';
import type { DealChatEvent } from '../../domain/deals/deal-chat.js';
import type { Decision } from '../../domain/kernel/aggregate.js';
import { deadLetters } from '../../projections/deals/dead-letters.js';
import { chats, requests } from '../../projections/deals/deal-chats.js';
import type { Filter } from '../../projections/kernel/collection.js';
import { findAll } from '../../projections/kernel/page.js';
import { asError } from '../ports/observability.js';
import type { App } from '../runtime/app.js';
import { whileLeased } from '../runtime/lease.js';
import { repeatOnNews } from '../runtime/on-news.js';
import { execute, load } from '../runtime/streams.js';
import { backoffMs } from './backoff.js';
import type { Desk } from './desk.js';
import { openLettersMetric, parkedMetric } from './metrics.js';
import { logIds, reportAppended } from './report.js';

export const isParked: Filter = [{ field: 'parkedKey', gte: '0' }];

const sweepMs = 1000;

/** Appends what `decide` gives until it gives nothing. */
async function workOff(
  app: App,
  dealId: string,
  decide: (state: Backlog) => Decision<DealChatEvent>,
): Promise<Backlog> {
  let loaded = await load(app, backlog, dealId);
  for (;;) {
    const step = await execute(app, backlog, dealId, decide, loaded);
    if (!step.ok) throw new Error(step.refusal.message);
    const { state, events } = step.value;
    if (events.length === 0) return state;
    reportAppended(app, dealId, state, events);
    loaded = step.value;
  }
}

export const postBacklog = (app: App, dealId: string): Promise<Backlog> =>
  workOff(app, dealId, (state) => postParked(state, app.clock.now()));

/** Posts what a crash left parked in a chat that exists, and expires the rest. Gives the time of the next recheck. */
async function recheck({ app, inTurn }: Desk, dealId: string, limitMs: number, attempt: number): Promise<number> {
  const { clock, random, logger } = app;
  const settle = (state: Backlog): Decision<DealChatEvent> =>
    state.membership
      ? postParked(state, clock.now())
      : expireParked(state, { at: clock.now(), limitMs, newId: () => random.uuid() });
  const { waiting } = await inTurn(dealId, () => workOff(app, dealId, settle));
  const [oldest] = waiting;
  if (!oldest) return clock.now();
  const { messageId, payload } = oldest.request;
  const ids = logIds({ messageId, dealId, documentId: payload.documentId });
  logger.info({ ...ids, code: notProvisionedCode, parked: waiting.length, attempt }, 'retry-not-provisioned');
  return Math.min(clock.now() + backoffMs(attempt), oldest.at + limitMs);
}

/** The chat's creation posts its parked requests itself; this is for those whose chat does not come. */
export function runParkedRechecks(desk: Desk, limitMs: number, signal: AbortSignal): Promise<void> {
  const { app } = desk;
  return whileLeased(app, 'parked-requests', signal, (lease) => {
    let schedule = new Map<string, { attempt: number; dueAt: number }>();
    return repeatOnNews(app, 'parked-requests', sweepMs, lease.signal, async () => {
      await app.readModels.catchUpOn('deals');
      const next: typeof schedule = new Map();
      const where = [{ field: 'hasParked', eq: true }];
      for await (const rows of findAll(app.documents, chats, { where, orderBy: 'id' })) {
        for (const { id, membership } of rows) {
          if (lease.signal.aborted) return 0;
          let { attempt, dueAt } = schedule.get(id) ?? { attempt: 0, dueAt: 0 };
          if (membership || dueAt <= app.clock.now()) {
            dueAt = await recheck(desk, id, limitMs, ++attempt).catch((error: unknown) => {
              // One unreadable stream must not keep the other deals waiting.
              app.logger.error({ ...logIds({ dealId: id }), error: asError(error) }, 'failed');
              return app.clock.now() + backoffMs(attempt);
            });
            await app.clock.sleep(0);
          }
          next.set(id, { attempt, dueAt });
        }
      }
      schedule = next;
      return next.size > 0 ? 0 : Infinity;
    });
  });
}

export const runBacklogGauges = (app: App, signal: AbortSignal): Promise<void> =>
  repeatOnNews(app, 'deal gauges', sweepMs, signal, async () => {
    await app.readModels.catchUpOn('deals');
    app.metrics.set(parkedMetric, await app.documents.count(requests, isParked));
    app.metrics.set(openLettersMetric, await app.documents.count(deadLetters, [{ field: 'status', eq: 'open' }]));
    return Infinity;
  });
