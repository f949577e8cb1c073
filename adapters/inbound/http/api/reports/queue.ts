import { z } from 'zod';
import { readQueue } from '../../../../../application/reports/queue.js';
import { channels } from '../../../../../domain/kernel/channel.js';
import { type Route, route } from '../../frame/route.js';
import { formatOptionalTime, formatTime, pageOf, pageQuery, timeAnswer } from '../../frame/schemas.js';
import { showWaiting, waitingAnswer } from '../broadcasts/timing.js';
import { shownPage } from '../kernel/pages.js';
import { senderInput } from '../kernel/schemas.js';

const itemAnswer = z.object({
  id: z.string(),
  kind: z.string().describe('broadcast, message, publication, or an amendment of one'),
  sourceId: z.string().describe('The broadcast, post or message that it belongs to'),
  channel: z.enum(channels),
  sender: z.string(),
  position: z.int().describe("From 1, within its sender's lane"),
  priority: z.int(),
  paid: z.boolean(),
  dueAt: timeAnswer,
  pending: z.int(),
  waiting: waitingAnswer,
  estimatedFinishAt: timeAnswer.nullable().describe('Null while the channel is down or off'),
});

export const queueRoutes = (): Route[] => [
  route({
    method: 'GET',
    path: '/queue',
    summary: 'What each sender will send, in order, and when each job should end',
    right: 'see the queue',
    query: pageQuery.extend({
      channel: z.enum(channels).optional(),
      sender: senderInput.optional().describe('Only its jobs'),
    }),
    answer: pageOf(itemAnswer),
    async handle({ app, actor, query }) {
      const queue = await readQueue(app, actor, query);
      return shownPage(queue, (item) => ({
        ...item,
        dueAt: formatTime(item.dueAt),
        waiting: showWaiting(item.waiting),
        estimatedFinishAt: formatOptionalTime(item.estimatedFinishAt),
      }));
    },
  }),
];
