import { z } from 'zod';
import { listReactors, resumeReactor } from '../../../../../application/operations/reactors.js';
import { route, type Route } from '../../frame/route.js';
import { pageOf, pageQuery } from '../../frame/schemas.js';

const answer = z.object({
  name: z.string(),
  state: z.enum(['following', 'held', 'idle', 'stopped']).describe('idle: no process runs it; stopped: by a fault'),
  detail: z.string().nullable().describe('Why it is held or stopped'),
});

export const reactorRoutes = (): Route[] => [
  route({
    method: 'GET',
    path: '/reactors',
    summary: "What follows the log and acts on it, such as the bot's notices",
    right: 'list reactors',
    query: pageQuery,
    answer: pageOf(answer),
    handle: ({ app, actor, query }) => listReactors(app, actor, query),
  }),
  route({
    method: 'POST',
    path: '/reactors/{name}/resume',
    summary: 'Let a reactor that a restore has held go on from its place in the backup',
    right: 'manage reactors',
    params: z.object({ name: z.string().min(1).max(200) }),
    answer,
    handle: ({ app, actor, params }) => resumeReactor(app, actor, params.name),
  }),
];
