import { z } from 'zod';
import { countFunnel } from '../../../../../application/audiences/funnel.js';
import { deleteSubscriber, saveSubscriber } from '../../../../../application/people/commands.js';
import { eraseSubscriber } from '../../../../../application/people/erasure.js';
import { exportSubscribers } from '../../../../../application/people/export.js';
import { getSubscriber, listSubscribers } from '../../../../../application/people/queries.js';
import { createOnce } from '../../../../../application/runtime/idempotency.js';
import { ok, type Result } from '../../../../../domain/kernel/result.js';
import { subscriberRoles } from '../../../../../domain/people/profile.js';
import type { SubscriberRow } from '../../../../../projections/people/subscribers.js';
import { route, type Route, streamingRoute } from '../../frame/route.js';
import { identifier, pageOf, pageQuery, showing } from '../../frame/schemas.js';
import { shownPage } from '../kernel/pages.js';
import { searchInput } from '../kernel/schemas.js';
import { funnelAnswer, settableStatus, showSubscriber, subscriberAnswer, subscriberInput } from './schemas.js';

const params = z.object({ id: identifier });

const shown = showing(showSubscriber);

export function subscriberRoutes(): Route[] {
  return [
    route({
      method: 'POST',
      path: '/subscribers',
      summary: 'Create or update a subscriber, by id or else by address; omitted keys are kept, and null clears',
      right: 'change a subscriber',
      body: subscriberInput,
      idempotent: true,
      conditional: true,
      answer: subscriberAnswer,
      async handle({ app, actor, body, idempotency, seen }) {
        const create = (newId: string): Promise<Result<SubscriberRow>> =>
          saveSubscriber(app, actor, body, { newId, seen });
        return shown(await createOnce(app, idempotency, create, (id) => getSubscriber(app, actor, id)));
      },
    }),
    route({
      method: 'GET',
      path: '/subscribers',
      summary: 'List subscribers in order of joining',
      right: 'list subscribers',
      query: pageQuery.extend({
        leaderId: identifier.optional(),
        list: identifier.optional(),
        telegramId: z.coerce.number().int().positive().optional(),
        email: identifier.optional(),
        status: settableStatus.optional(),
        role: z.enum(subscriberRoles).optional(),
        q: searchInput.describe(
          'An id, an address, or the start of a @username, of a word or the domain of an email, or of any words of a name',
        ),
      }),
      answer: pageOf(subscriberAnswer),
      handle: async ({ app, actor, query }) => shownPage(await listSubscribers(app, actor, query), showSubscriber),
    }),
    // Before /subscribers/{id}, which would match it too.
    streamingRoute({
      method: 'GET',
      path: '/subscribers/export',
      summary: 'Export everyone as CSV that an import reads back',
      right: 'export subscribers',
      produces: 'text/csv',
      async handle({ app, actor }) {
        // Once the answer has begun, a store that is down could no longer show as a 503.
        await app.readModels.catchUp();
        return ok(exportSubscribers(app, actor));
      },
    }),
    route({
      method: 'GET',
      path: '/subscribers/{id}',
      summary: 'Read a subscriber',
      right: 'see a subscriber',
      params,
      answer: subscriberAnswer,
      handle: async ({ app, actor, params: { id } }) => shown(await getSubscriber(app, actor, id)),
    }),
    route({
      method: 'DELETE',
      path: '/subscribers/{id}',
      summary: 'Mark a subscriber as deleted: they get nothing more, and their details and statistics stay',
      right: 'delete a subscriber',
      params,
      answer: subscriberAnswer,
      conditional: true,
      handle: async ({ app, actor, params: { id }, seen }) => shown(await deleteSubscriber(app, actor, id, seen)),
    }),
    route({
      method: 'POST',
      path: '/subscribers/{id}/erase',
      summary: "Erase a person's name, addresses and fields for good",
      right: 'erase a subscriber',
      params,
      answer: z.object({ id: z.string(), status: z.literal('erased') }),
      async handle({ app, actor, params: { id } }) {
        const erased = await eraseSubscriber(app, actor, id);
        return erased.ok ? ok({ id, status: 'erased' as const }) : erased;
      },
    }),
    route({
      method: 'GET',
      path: '/funnel',
      summary: "Count the people at each funnel stage, in a leader's structure or over everyone",
      right: 'look over a structure',
      query: z.strictObject({ leaderId: identifier.optional() }),
      answer: funnelAnswer,
      handle: ({ app, actor, query: { leaderId } }) =>
        countFunnel(app, actor, leaderId === undefined ? { everyone: true } : { leaderId }),
    }),
  ];
}
