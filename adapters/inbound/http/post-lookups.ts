import { z } from 'zod';
import type { App } from '../../../application/app.js';
import { calendar } from '../../../application/publications/calendar.js';
import { getPublication } from '../../../application/publications/queries.js';
import { ok, refuse } from '../../../domain/result.js';
import { upcoming } from '../../../domain/schedule.js';
import { findPage } from '../../../projections/page.js';
import { knownChats } from '../../../projections/publication-chats.js';
import { route, type Route } from './route.js';
import { formatTime, identifier, pageOf, pageQuery, timeAnswer, timeInput } from './schemas.js';

const maxTimes = 100;

export const postLookupRoutes = ({ app }: { app: App }): Route[] => [
  route({
    method: 'GET',
    path: '/chats',
    summary: 'List the channels and groups that the bot has met. It may since have lost its rights in one',
    query: pageQuery,
    answer: pageOf(z.object({ id: z.int(), type: z.string(), title: z.string(), username: z.string().nullable() })),
    async handle({ query }) {
      await app.readModels.catchUp();
      const { items, nextCursor } = await findPage(app.documents, knownChats, { where: [], orderBy: 'id' }, query);
      return ok({
        items: items.flatMap(({ facts, movedTo }) => (facts && movedTo === null ? [facts] : [])),
        nextCursor,
      });
    },
  }),
  route({
    method: 'GET',
    path: '/publications/{id}/times',
    summary: "List a series' coming times within a span",
    params: z.object({ id: identifier }),
    query: z.strictObject({ from: timeInput, to: timeInput.describe('Not included') }),
    answer: z.object({
      times: z.array(timeAnswer).describe(`The first ${maxTimes}`),
      more: z.boolean(),
    }),
    async handle({ actor, params: { id }, query: { from, to } }) {
      const found = await getPublication(app, actor, id);
      if (!found.ok) return found;
      const series = found.value;
      if (series.kind !== 'series')
        return refuse('conflict', 'publication-not-series', 'This is a single post, not a series');
      const schedule = calendar(series);
      const first = series.nextAt === null || series.nextAt >= from ? series.nextAt : schedule(from - 1);
      const times = upcoming(schedule, first, maxTimes + 1).filter((at) => at < to);
      return ok({ times: times.slice(0, maxTimes).map(formatTime), more: times.length > maxTimes });
    },
  }),
];
