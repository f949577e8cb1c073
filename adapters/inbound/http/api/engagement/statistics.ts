import { z } from 'zod';
import { exportLedger } from '../../../../../application/broadcasts/export.js';
import { pollResultsOf } from '../../../../../application/engagement/polls.js';
import { getPostStatistics } from '../../../../../application/engagement/post-statistics.js';
import { getStatistics } from '../../../../../application/engagement/statistics.js';
import { getMessage } from '../../../../../application/messages/queries.js';
import { bounceClasses } from '../../../../../domain/delivery/bounce.js';
import { ok } from '../../../../../domain/kernel/result.js';
import type { Counter, Tally } from '../../../../../projections/delivery/tallies.js';
import { route, type Route, streamingRoute } from '../../frame/route.js';
import { formatTime, identifier, timeAnswer } from '../../frame/schemas.js';
import { ledgerFilterOf, ledgerQuery } from '../broadcasts/ledger-schemas.js';
import { statsAnswer } from '../broadcasts/schemas.js';
import { count } from '../kernel/schemas.js';
import { pollAnswer } from './schemas.js';

const params = z.object({ id: identifier });

const ofTotals = ['complained', 'replied', 'clicks', 'machineOpened', 'machineClicks'] as const;
const ofLink = ['clicked', 'clicks', 'machineClicks'] as const;
const ofHour = ['sent', 'opened', 'clicked', 'bounced', 'unsubscribed'] as const;

const each = <Name extends Counter, Value>(names: readonly Name[], value: (name: Name) => Value): Record<Name, Value> =>
  Object.fromEntries(names.map((name) => [name, value(name)])) as Record<Name, Value>;

const shape = <Name extends Counter>(names: readonly Name[]): Record<Name, typeof count> => each(names, () => count);

const pick = <Name extends Counter>(tally: Tally, names: readonly Name[]): Record<Name, number> =>
  each(names, (name) => tally[name] ?? 0);

export const statisticsRoutes = (): Route[] => [
  route({
    method: 'GET',
    path: '/broadcasts/{id}/statistics',
    summary:
      'Read totals, clicks by link, and a timeline by the hour. `clicked` counts people, and `clicks` their clicks',
    right: 'see a broadcast',
    params,
    answer: z.object({
      totals: statsAnswer.extend({ ...shape(ofTotals), possibleDuplicates: count }),
      bounces: z.object(shape(bounceClasses)),
      links: z.array(z.object({ url: z.string(), ...shape(ofLink) })),
      poll: pollAnswer,
      timeline: z.array(z.object({ at: timeAnswer, ...shape(ofHour) })),
    }),
    async handle({ app, actor, params: { id } }) {
      const found = await getStatistics(app, actor, id);
      if (!found.ok) return found;
      const { broadcast, links, poll, timeline } = found.value;
      const { stats, possibleDuplicates, tally = {} } = broadcast;
      return ok({
        totals: { ...stats, ...pick(tally, ofTotals), possibleDuplicates },
        bounces: pick(tally, bounceClasses),
        links: links.map((link) => ({ url: link.url, ...pick(link.tally, ofLink) })),
        poll,
        timeline: timeline.map((hour) => ({ at: formatTime(hour.at), ...pick(hour.tally, ofHour) })),
      });
    },
  }),
  route({
    method: 'GET',
    path: '/publications/{id}/statistics',
    summary: "Read a post's clicks by link, and its poll's votes",
    right: 'see every post',
    params,
    answer: z.object({ links: z.array(z.object({ url: z.string(), clicks: count })), poll: pollAnswer }),
    handle: ({ app, actor, params: { id } }) => getPostStatistics(app, actor, id),
  }),
  route({
    method: 'GET',
    path: '/messages/{id}/statistics',
    summary: "Read the votes of a single message's poll",
    right: 'read single messages',
    params,
    answer: z.object({ poll: pollAnswer }),
    async handle({ app, actor, params: { id } }) {
      const found = await getMessage(app, actor, id);
      return found.ok ? ok({ poll: await pollResultsOf(app, id, found.value.content) }) : found;
    },
  }),
  streamingRoute({
    method: 'GET',
    path: '/broadcasts/{id}/recipients/export',
    summary: 'Export the ledger as CSV',
    right: 'export a ledger',
    params,
    query: ledgerQuery,
    produces: 'text/csv',
    handle: ({ app, actor, params: { id }, query }) => exportLedger(app, actor, id, ledgerFilterOf(query)),
  }),
];
