import { z } from 'zod';
import { listSenders } from '../../../../../application/reports/senders.js';
import { channels } from '../../../../../domain/kernel/channel.js';
import { ok } from '../../../../../domain/kernel/result.js';
import { type Route, route } from '../../frame/route.js';
import { pageOf, pageQuery, showPage } from '../../frame/schemas.js';

const senderAnswer = z.object({
  name: z.string(),
  channel: z.enum(channels),
  state: z.enum(['ready', 'waiting', 'down', 'undriven']).describe('undriven: no process sends on it'),
});

export const senderRoutes = (): Route[] => [
  route({
    method: 'GET',
    path: '/senders',
    summary: 'List the bots and relays, with the state of each',
    right: 'list senders',
    query: pageQuery,
    answer: pageOf(senderAnswer),
    async handle({ app, actor, query: { limit, cursor = '0' } }) {
      const found = await listSenders(app, actor);
      if (!found.ok) return found;
      const all = found.value.map(({ name, channel, state }) => ({ name, channel, state }));
      const end = Number(cursor) + limit;
      return ok(
        showPage(
          { items: all.slice(Number(cursor), end), nextCursor: end < all.length ? String(end) : null },
          (item) => item,
        ),
      );
    },
  }),
];
