import { z } from 'zod';
import { exported, growthCsv, reportCsv } from '../../../../../application/reports/csv.js';
import { groupings, type Line, readReport } from '../../../../../application/reports/figures.js';
import { type Growth, readGrowth } from '../../../../../application/reports/growth.js';
import { measures, rankBroadcasts, type Ranked, type Ranking } from '../../../../../application/reports/ranking.js';
import { channels } from '../../../../../domain/kernel/channel.js';
import type { Page, PageRequest } from '../../../../../projections/kernel/page.js';
import { route, type Route, streamingRoute } from '../../frame/route.js';
import {
  formatOptionalTime,
  pageOf,
  pageQuery,
  showing,
  showPage,
  timeAnswer,
  timeInput,
} from '../../frame/schemas.js';
import { authorAnswer } from '../kernel/authors.js';
import { count } from '../kernel/schemas.js';

const period = z.strictObject({
  from: timeInput.optional().describe('Included. Thirty days before the end by default'),
  to: timeInput.optional().describe('Not included. Now by default'),
});

const reportQuery = period.extend({ by: z.enum(groupings).default('day') });

const pagedQuery = reportQuery.extend({
  limit: pageQuery.shape.limit.unwrap().optional().describe('Without it, every line comes at once'),
  cursor: pageQuery.shape.cursor,
});

const figures = { sent: count, failed: count, opened: count, clicked: count, unsubscribed: count, replied: count };

const line = z.object({
  key: z.string().describe("A day in the service's zone, a channel, a sender's name or an author's id"),
  ...figures,
  author: authorAnswer.optional(),
});

const growthAnswer = z.object({
  items: z.array(
    z.object({
      source: z.string().nullable(),
      joined: count,
      lost: count.describe('Those of them who have since unsubscribed, bounced or been deleted'),
      steps: z.record(z.string(), count).describe('How many joined in each step that anyone did, by its first day'),
    }),
  ),
  nextCursor: z.null(),
  stepDays: z.int(),
  days: z.array(z.iso.date()).describe('The first day of each step'),
});

const ranked = z.object({
  id: z.string(),
  name: z.string().nullable(),
  channel: z.enum(channels),
  startedAt: timeAnswer.nullable(),
  rate: z.number().describe('The share of the sent, from 0 to 1; for failures, of the sent and the failed'),
  ...figures,
});

const showRanked = ({
  broadcast: { name = null, channel, startedAt },
  ...scored
}: Ranked): z.output<typeof ranked> => ({
  ...scored,
  name,
  channel,
  startedAt: formatOptionalTime(startedAt),
});

/** A page begins after the line that its cursor names. */
function pageFrom(lines: Line[], { limit = Infinity, cursor }: Partial<PageRequest>): Page<Line> {
  const rest = lines.slice(lines.findIndex(({ key }) => key === cursor) + 1);
  const items = rest.slice(0, limit);
  return showPage({ items, nextCursor: rest.length > limit ? (items.at(-1)?.key ?? null) : null }, (each) => each);
}

const shownGrowth = showing(({ sources, ...steps }: Growth) => ({ items: sources, nextCursor: null, ...steps }));
const shownRanking = showing(({ best, worst }: Ranking) => ({
  best: best.map(showRanked),
  worst: worst.map(showRanked),
}));

const right = 'read reports';

export const reportRoutes = (): Route[] => [
  route({
    method: 'GET',
    path: '/reports',
    summary: 'Count what was sent in a period and what came of it, by day, channel, sender or author',
    right,
    query: pagedQuery,
    answer: pageOf(line),
    handle: async ({ app, actor, query }) =>
      showing((lines: Line[]) => pageFrom(lines, query))(await readReport(app, actor, query)),
  }),
  streamingRoute({
    method: 'GET',
    path: '/reports/export',
    summary: 'Download a report as CSV',
    right,
    query: reportQuery,
    produces: 'text/csv',
    handle: async ({ app, actor, query }) =>
      exported(app, await readReport(app, actor, query), (lines) => reportCsv(query.by, lines)),
  }),
  route({
    method: 'GET',
    path: '/reports/growth',
    summary: 'Count those who joined in a period, by source',
    right,
    query: period,
    answer: growthAnswer,
    handle: async ({ app, actor, query }) => shownGrowth(await readGrowth(app, actor, query)),
  }),
  streamingRoute({
    method: 'GET',
    path: '/reports/growth/export',
    summary: 'Download the growth by source as CSV',
    right,
    query: period,
    produces: 'text/csv',
    handle: async ({ app, actor, query }) => exported(app, await readGrowth(app, actor, query), growthCsv),
  }),
  route({
    method: 'GET',
    path: '/reports/broadcasts',
    summary: 'Name the best and the worst broadcasts that began in a period',
    right,
    query: period.extend({ by: z.enum(measures).default('clicked') }),
    answer: z.object({ best: z.array(ranked), worst: z.array(ranked) }),
    handle: async ({ app, actor, query }) => shownRanking(await rankBroadcasts(app, actor, query)),
  }),
];
