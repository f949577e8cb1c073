import { z } from 'zod';
import { once } from '../../../../../application/runtime/idempotency.js';
import { recordCustomEvent } from '../../../../../application/sequences/custom-events.js';
import { customEventInput } from '../../../../../application/sequences/event-schema.js';
import { listEnrolments } from '../../../../../application/sequences/person.js';
import { ok } from '../../../../../domain/kernel/result.js';
import { route, type Route } from '../../frame/route.js';
import { formatTime, identifier, pageOf, pageQuery, timeAnswer } from '../../frame/schemas.js';
import { shownPage } from '../kernel/pages.js';
import { enrolmentAnswer, showEnrolment } from './schemas.js';

const params = z.object({ id: identifier });

export const personSequenceRoutes = (): Route[] => [
  route({
    method: 'POST',
    path: '/subscribers/{id}/events',
    summary: 'Tell of something that a subscriber did, which may trigger sequences',
    right: 'send custom events',
    params,
    body: customEventInput,
    idempotent: true,
    status: 201,
    answer: z.object({ id: z.string(), subscriberId: z.string(), name: z.string(), at: timeAnswer }),
    async handle({ app, actor, params: { id: subscriberId }, body, idempotency }) {
      const taken = await once(app, idempotency, (id) => recordCustomEvent(app, actor, id, { ...body, subscriberId }));
      if (!taken.ok) return taken;
      const { id, at } = taken.value;
      return ok({ id, subscriberId: taken.value.subscriberId, name: body.name, at: formatTime(at) });
    },
  }),
  route({
    method: 'GET',
    path: '/subscribers/{id}/sequences',
    summary: 'List the sequences that a subscriber has entered, and where they are in each',
    right: 'see who is in a sequence',
    params,
    query: pageQuery,
    answer: pageOf(enrolmentAnswer),
    handle: async ({ app, actor, params: { id }, query }) =>
      shownPage(await listEnrolments(app, actor, id, query), showEnrolment),
  }),
];
