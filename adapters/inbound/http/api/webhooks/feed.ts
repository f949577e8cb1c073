import { z } from 'zod';
import { getLink, readFeed } from '../../../../../application/webhooks/feed.js';
import { ok } from '../../../../../domain/kernel/result.js';
import { route, type Route } from '../../frame/route.js';
import { identifier, pageQuery } from '../../frame/schemas.js';
import { feedEventAnswer, showFeedEvent } from './schemas.js';

const cursor = z
  .string()
  .transform((text) => text || undefined)
  .describe('The nextCursor of the page before. Without one, the feed starts at its beginning');

export const feedRoutes = (): Route[] => [
  route({
    method: 'GET',
    path: '/events',
    summary: 'Read the events that webhooks carry, oldest first',
    right: 'read the feed',
    query: pageQuery.extend({ cursor: cursor.optional() }),
    answer: z.object({
      items: z.array(feedEventAnswer),
      nextCursor: z.string().describe('Always given: keep it, and poll with it'),
      hasMore: z.boolean().describe('Ask again at once, even if this page is empty'),
    }),
    async handle({ app, actor, query }) {
      const found = await readFeed(app, actor, query);
      return found.ok ? ok({ ...found.value, items: found.value.items.map(showFeedEvent) }) : found;
    },
  }),
  route({
    method: 'GET',
    path: '/links/{id}',
    summary: "Read where a click's linkId leads",
    right: 'read the feed',
    params: z.object({ id: identifier }),
    answer: z.object({ id: z.string(), url: z.string().describe('As it was written, with its placeholders') }),
    handle: ({ app, actor, params }) => getLink(app, actor, params.id),
  }),
];
