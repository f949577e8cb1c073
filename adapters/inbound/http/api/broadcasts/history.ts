import { z } from 'zod';
import { historyOfBroadcast } from '../../../../../application/broadcasts/authorship.js';
import { broadcastActs } from '../../../../../domain/broadcasts/history.js';
import { ok } from '../../../../../domain/kernel/result.js';
import { route, type Route } from '../../frame/route.js';
import { formatTime, identifier, pageOf, timeAnswer } from '../../frame/schemas.js';
import { authorAnswer } from '../kernel/authors.js';

const entryAnswer = z.object({
  at: timeAnswer,
  actor: authorAnswer.nullable().describe('Null for what was done before authors were recorded'),
  action: z.enum(Object.values(broadcastActs)),
});

export const historyRoutes = (): Route[] => [
  route({
    method: 'GET',
    path: '/broadcasts/{id}/history',
    summary: 'Read who wrote, changed, approved and stopped a broadcast, oldest first',
    right: 'see a broadcast',
    params: z.object({ id: identifier }),
    answer: pageOf(entryAnswer),
    async handle({ app, actor, params: { id } }) {
      const history = await historyOfBroadcast(app, actor, id);
      if (!history.ok) return history;
      return ok({ items: history.value.map((entry) => ({ ...entry, at: formatTime(entry.at) })), nextCursor: null });
    },
  }),
];
