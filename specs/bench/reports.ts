import { project } from '../../application/operations/fold.js';
import type { RecordedEvent } from '../../application/ports/event-log.js';
import type { App } from '../../application/runtime/app.js';
import { startService } from '../../bin/modules/service.js';
import { parseSettings } from '../../bin/settings/settings.js';
import { dayMs } from '../../domain/kernel/wall-clock.js';
import { ledger } from '../../projections/delivery/ledger.js';
import { groups } from '../../projections/kernel/collection.js';
import { sortable } from '../../projections/kernel/page.js';
import { type Projection, projectionsOf } from '../../projections/kernel/projection.js';
import { apiAt, apiToken } from '../support/api.js';
import { startApp } from '../support/app.js';
import { runningOn } from '../support/modules.js';
import { median, table, target, timed, times } from './harness.js';

// A year of daily campaigns to a million is 365 million deliveries, which no set-up can make in minutes. A report's cost
// follows the quarters of an hour in which anything happened, so this fills as many as they would, with fewer events.

type Made = Pick<RecordedEvent, 'stream' | 'event' | 'envelope'>;

const quarterMs = 900_000;
const sources = ['site', 'site', 'bot', 'bot', 'webinar', 'fair', 'partner', 'ads'];
const author = (number: number) => ({ kind: 'key', id: `key-${number % 10}` }) as const;

/** They joined evenly over three years, and one in seven has unsubscribed. */
function* people(count: number, now: number): Generator<Made> {
  for (let number = 0; number < count; number++) {
    const at = now - Math.round((1 - number / count) * 3 * 365 * dayMs);
    const stream = `subscriber-u${sortable(number, 7)}`;
    const profile = { telegramId: 10_000 + number, source: sources[number % sources.length] };
    yield { stream, event: { type: 'SubscriberJoined', joinKey: sortable(number), profile, at } };
    if (number % 7 === 0) yield { stream, event: { type: 'ConsentWithdrawn', category: 'marketing', at } };
  }
}

/** One a day. Each takes nine hours to send, is opened in every quarter of an hour for three days, and now and then for ninety. */
function* campaigns(now: number): Generator<Made> {
  for (let day = 0; day < 365; day++) {
    const [job, at] = [`campaign${day}`, now - (365 - day) * dayMs];
    const spec = {
      channel: 'email',
      audience: { everyone: true },
      content: { subject: 'News' },
      sendAt: null,
      priority: 0,
    };
    const scheduled = { type: 'BroadcastScheduled', spec, authorId: null, at };
    yield { stream: `broadcast-${job}`, event: scheduled, envelope: { recordedAt: at, by: author(day) } };
    for (let quarter = 0; quarter < 90 * 96; quarter += quarter < 3 * 96 ? 1 : 19) {
      const happening = { job, target: 'someone', at: at + quarter * quarterMs };
      if (happening.at > now) break;
      if (quarter < 36) yield { stream: `delivery-${job}-0`, event: { type: 'RecipientDelivered', ...happening } };
      yield { stream: `engagement-${job}-0`, event: { type: 'CopyOpened', ...happening, machine: false } };
      if (quarter % 3 === 0)
        yield {
          stream: `engagement-${job}-0`,
          event: { type: 'LinkClicked', ...happening, link: 'a', firstOfCopy: true },
        };
    }
  }
}

/** Three in every quarter of an hour, from ten keys in turn. */
function* singleMessages(now: number): Generator<Made> {
  for (let number = 0; number < 365 * 96 * 3; number++) {
    const at = now - 365 * dayMs + (number * quarterMs) / 3;
    const account = `email.orders key ${author(number).id}`;
    yield {
      stream: `delivery-message${number}-0`,
      event: { type: 'RecipientDelivered', target: 'someone', account, at },
    };
  }
}

const withoutLedger = (projection: Projection): Projection => ({
  ...projection,
  project: (event, source) => projection.project(event, source).filter(({ collection }) => collection !== ledger),
});

/** Through the real projections and store, and past the log, which no report reads. */
async function fill(app: App, ...histories: Iterable<Made>[]) {
  const batch: RecordedEvent[] = [];
  async function flush() {
    for (const group of groups) {
      const from = (await app.documents.checkpoint(group))!;
      const projections = projectionsOf(app.projections, group).map(withoutLedger);
      if (!(await project({ projections, rows: app.documents }, from, batch, from.position)))
        throw new Error('The log moved');
    }
    batch.length = 0;
  }
  let count = 0;
  for (const history of histories) {
    for (const made of history) {
      if (batch.push({ ...made, id: '', revision: 0, position: sortable(++count) }) === 20_000) await flush();
    }
  }
  await flush();
}

/** VESTNIK_BENCH_PEOPLE changes the million. */
export async function benchmark() {
  const count = Number(process.env.VESTNIK_BENCH_PEOPLE ?? 1_000_000);
  const { app, stop } = await startApp({ wrap: (ports) => ({ ...ports, timezone: 'Europe/Moscow' }) });
  const settings = parseSettings({ VESTNIK_PORT: '0', VESTNIK_API_TOKEN: apiToken });
  const server = await startService(settings, ['api'], runningOn(app));
  try {
    const now = Date.now();
    await app.readModels.catchUpPatiently();
    const { ms } = await timed(() => fill(app, people(count, now), campaigns(now), singleMessages(now)));
    console.log(
      `${count.toLocaleString('en')} subscribers and a year of sending, set up in ${Math.round(ms / 1000)} s`,
    );
    const { ok } = apiAt(server.url!);
    const rows: string[][] = [];
    for (const report of ['?by=day&', '?by=channel&', '?by=sender&', '?by=author&', '/growth?', '/broadcasts?']) {
      const row = [`/reports${report.slice(0, -1)}`];
      for (const days of [30, 365]) {
        const path = `/reports${report}from=${new Date(now - days * dayMs).toISOString()}`;
        const runs = await times(5, () => timed(() => ok('GET', path)));
        if (runs.some(({ value }) => (value.items ?? value.best).length === 0)) throw new Error(`${path} is empty`);
        const typical = median(runs.map((run) => run.ms));
        row.push(target(`${Math.round(typical)} ms; 200`, typical < 200));
      }
      rows.push(row);
    }
    table(['Request, median of five', '30 days', 'A year'], rows);
  } finally {
    await server.stop();
    await stop();
  }
}
