import { z } from 'zod';
import { recalledFor } from '../../../../../application/amendments/recalled-copies.js';
import { messageStatuses } from '../../../../../domain/messages/status.js';
import { lookUpSubscribers } from '../../../../../application/people/lookup.js';
import { listDeliveries } from '../../../../../application/reports/person-history.js';
import { channels } from '../../../../../domain/kernel/channel.js';
import { ok } from '../../../../../domain/kernel/result.js';
import { route, type Route } from '../../frame/route.js';
import {
  formatOptionalTime,
  identifier,
  maxPageSize,
  pageOf,
  pageQuery,
  showPage,
  timeAnswer,
} from '../../frame/schemas.js';
import { optionalReasonFields, showOptionalReason } from '../kernel/reasons.js';
import { showSubscriber, subscriberAnswer } from '../people/schemas.js';

const deliveryAnswer = z.object({
  job: z.string().describe('The id of the broadcast, the single message or the job of a step'),
  kind: z.enum(['broadcast', 'message', 'sequence-step']),
  sequenceId: z.string().optional(),
  channel: z.enum(channels),
  status: z.enum(messageStatuses),
  ...optionalReasonFields(),
  sentAt: timeAnswer.nullable(),
  possibleDuplicate: z.boolean(),
  recalled: z.boolean().describe('It was sent, and a recall has since deleted it from their chat'),
  summary: z.string().describe('The start of the subject or the text, with its placeholders'),
});

export const peopleLookupRoutes = (): Route[] => [
  route({
    method: 'POST',
    path: '/subscribers/lookup',
    summary: 'Read many subscribers by id. Unknown ids are left out',
    right: 'look subscribers up',
    body: z.strictObject({ ids: z.array(identifier).max(maxPageSize) }),
    answer: z.object({ items: z.array(subscriberAnswer) }),
    async handle({ app, actor, body }) {
      const found = await lookUpSubscribers(app, actor, body.ids);
      return found.ok ? ok({ items: found.value.map(showSubscriber) }) : found;
    },
  }),
  route({
    method: 'GET',
    path: '/subscribers/{id}/deliveries',
    summary: 'List all that was sent to one person, newest first. A short page may still have a next one',
    right: "read a subscriber's history",
    params: z.object({ id: identifier }),
    query: pageQuery,
    answer: pageOf(deliveryAnswer),
    async handle({ app, actor, params: { id }, query }) {
      const found = await listDeliveries(app, actor, id, query);
      if (!found.ok) return found;
      const recalled = await recalledFor(
        app,
        id,
        found.value.items.map(({ job }) => job),
      );
      return ok(
        showPage(found.value, ({ key, sentAt, ...rest }) => ({
          ...rest,
          ...showOptionalReason(rest.reason),
          sentAt: formatOptionalTime(sentAt),
          recalled: recalled.has(rest.job),
        })),
      );
    },
  }),
];
