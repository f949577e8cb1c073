import type { Actor } from '../../domain/access/actor.js';
import { forbidden, may } from '../../domain/access/may.js';
import { parseAccount } from '../../domain/delivery/booking.js';
import type { Author } from '../../domain/kernel/envelope.js';
import { ok, type Result } from '../../domain/kernel/result.js';
import { senderOfLane } from '../../domain/kernel/sender.js';
import { authors, workOf } from '../../projections/reports/authors.js';
import { jobOrigins } from '../../projections/reports/origins.js';
import { type Cell, type Figure, figureNames, scales } from '../../projections/reports/totals.js';
import { nameAuthor, type NamedAuthor, operatorAuthor } from '../people/authors.js';
import type { App } from '../runtime/app.js';
import { cellsIn } from './cells.js';
import { type Days, daysFrom, type Period, periodOf } from './period.js';

export const groupings = ['day', 'channel', 'sender', 'author'] as const;
export type Grouping = (typeof groupings)[number];

export type Figures = Record<Figure, number>;

export interface Line extends Figures {
  key: string;
  /** In a report by author. */
  author?: NamedAuthor;
}

export type ReportRequest = Partial<Period> & { by: Grouping };

const blank = (key: string): Line => ({ key, sent: 0, failed: 0, opened: 0, clicked: 0, unsubscribed: 0, replied: 0 });

function addTo(lines: Map<string, Line>, key: string, cell: Omit<Cell, 'first' | 'last'>): void {
  let line = lines.get(key);
  if (!line) lines.set(key, (line = blank(key)));
  for (const figure of figureNames) line[figure] += cell[figure] ?? 0;
}

/** Each thing counts at the time that it happened. Days are in order, and anything else has the most sent first. */
export async function readReport(app: App, actor: Actor, request: ReportRequest): Promise<Result<Line[]>> {
  if (!may(actor, 'read reports')) return forbidden('read reports');
  const period = periodOf(app, request);
  if (!period.ok) return period;
  await app.readModels.catchUpOn('reporting');
  await app.readModels.catchUp();
  const { by } = request;
  const lines = await (by === 'day' ? byDay(app, period.value) : byOrigin(app, period.value, by));
  return ok(
    lines
      .filter((line) => figureNames.some((figure) => line[figure] !== 0))
      .sort((a, b) => (by === 'day' ? 0 : b.sent - a.sent) || (a.key < b.key ? -1 : 1)),
  );
}

async function byDay(app: App, period: Period): Promise<Line[]> {
  const lines = new Map<string, Line>();
  let day: Days | undefined;
  for await (const rows of cellsIn(app, period, scales.allQuarters)) {
    for (const cell of rows.flatMap(({ cells }) => cells)) {
      if (!day || cell.first < day.from || cell.first >= day.to) day = daysFrom(cell.first, app.timezone);
      addTo(lines, day.date, cell);
    }
  }
  return [...lines.values()];
}

async function byOrigin(app: App, period: Period, by: Exclude<Grouping, 'day'>): Promise<Line[]> {
  const owners = new Map<string, Line>();
  for await (const rows of cellsIn(app, period, scales.ownDays)) {
    for (const { owner, cells } of rows) for (const cell of cells) addTo(owners, owner, cell);
  }
  const lines = new Map<string, Line>();
  const authorsByKey = new Map<string, Author>();
  for await (const { owned, lane, author } of originsOf(app, [...owners.values()])) {
    const { channel, name } = senderOfLane(lane);
    const key = { channel, sender: name, author: 'id' in author ? author.id : author.kind }[by];
    addTo(lines, key, owned);
    if (by === 'author') authorsByKey.set(key, author);
  }
  for (const line of lines.values()) {
    const author = authorsByKey.get(line.key);
    if (author) line.author = await nameAuthor(app, author);
  }
  return [...lines.values()];
}

const ownersAtOnce = 500;

/** The lane and the author behind each owner's line. In format 1, what no person wrote was the operator's. */
async function* originsOf(app: App, lines: Line[]): AsyncGenerator<{ owned: Line; lane: string; author: Author }> {
  for (let start = 0; start < lines.length; start += ownersAtOnce) {
    const page = lines.slice(start, start + ownersAtOnce);
    const owners = page.map(({ key }) => key);
    const found = await jobOrigins(app.documents, owners);
    const written = await app.documents.getMany(authors, owners.map(workOf));
    for (const owned of page) {
      const job = found.get(owned.key);
      const author = written.get(workOf(owned.key))?.author ?? operatorAuthor;
      const origin =
        job && job.account === undefined ? { lane: job.lane, author } : parseAccount(job?.account ?? owned.key);
      if (origin) yield { owned, ...origin };
    }
    await app.clock.sleep(0);
  }
}
