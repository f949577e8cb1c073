import { z } from 'zod';
import { appoint, setSuspended } from '../../../../../application/leaders/commands.js';
import { type LeaderView, listLeaders } from '../../../../../application/leaders/queries.js';
import { route, type Route } from '../../frame/route.js';
import { formatOptionalTime, identifier, pageOf, pageQuery, showing, timeAnswer } from '../../frame/schemas.js';
import { shownPage } from '../kernel/pages.js';
import { count } from '../kernel/schemas.js';

const answer = z.object({
  id: z.string(),
  name: z.string().nullable(),
  suspended: z.boolean(),
  teamSize: count,
  broadcasts: count.describe('Those that have begun'),
  waiting: count.describe('Those that have not ended, or await approval'),
  unsubscribed: count.describe('People who unsubscribed through one of their broadcasts'),
  lastBroadcastAt: timeAnswer.nullable(),
});

const show = (view: LeaderView): z.output<typeof answer> => ({
  ...view,
  lastBroadcastAt: formatOptionalTime(view.lastBroadcastAt),
});
const shown = showing(show);

const suspension = (name: string, summary: string, suspended: boolean): Route =>
  route({
    method: 'POST',
    path: `/leaders/{id}/${name}`,
    summary,
    right: 'suspend a leader',
    params: z.object({ id: identifier }),
    answer,
    handle: async ({ app, actor, params: { id } }) => shown(await setSuspended(app, actor, id, suspended)),
  });

export const leaderRoutes = (): Route[] => [
  route({
    method: 'GET',
    path: '/leaders',
    summary: 'List leaders with their teams, broadcasts and unsubscribes, in order of joining',
    right: 'list leaders',
    query: pageQuery.extend({ q: z.string().max(200).optional().describe('The start of any words of a name') }),
    answer: pageOf(answer),
    handle: async ({ app, actor, query }) => shownPage(await listLeaders(app, actor, query), show),
  }),
  route({
    method: 'POST',
    path: '/leaders',
    summary: 'Appoint a subscriber a leader. The bot tells them',
    right: 'appoint a leader',
    body: z.strictObject({ subscriberId: identifier }),
    answer,
    handle: async ({ app, actor, body }) => shown(await appoint(app, actor, body.subscriberId)),
  }),
  suspension('suspend', 'Suspend a leader: their waiting broadcasts are held, and they can make no more', true),
  suspension('reinstate', 'End a suspension. The broadcasts that it held go on', false),
];
