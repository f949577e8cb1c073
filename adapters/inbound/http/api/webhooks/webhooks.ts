import { z } from 'zod';
import type { PostWebhook } from '../../../../../application/ports/webhook-poster.js';
import { createOnce } from '../../../../../application/runtime/idempotency.js';
import {
  addEndpoint,
  changeEndpoint,
  readSecret,
  removeEndpoint,
  rotateSecret,
  testEndpoint,
  type WithSecret,
} from '../../../../../application/webhooks/commands.js';
import { getEndpoint, listEndpoints, listWebhooks } from '../../../../../application/webhooks/queries.js';
import { replayUndelivered, replayWebhook } from '../../../../../application/webhooks/replay.js';
import { webhookStatuses } from '../../../../../projections/webhooks/webhooks.js';
import { route, type Route } from '../../frame/route.js';
import { identifier, pageOf, pageQuery, showing } from '../../frame/schemas.js';
import { shownPage } from '../kernel/pages.js';
import {
  attemptAnswer,
  endpointAnswer,
  endpointInput,
  showAttempt,
  showEndpoint,
  showWebhook,
  webhookAnswer,
} from './schemas.js';

const right = 'manage webhooks';
const params = z.object({ id: identifier });
const daySeconds = 86_400;

const secretAnswer = endpointAnswer.extend({ secret: z.string().describe('Shown only in this answer') });
const replayAnswer = z.object({ replayed: z.int() });

const shown = showing(showEndpoint);
const shownWithSecret = showing((view: WithSecret) => ({ ...showEndpoint(view), secret: view.secret }));

export const webhookRoutes = (post: PostWebhook): Route[] => [
  route({
    method: 'POST',
    path: '/webhooks',
    summary: 'Add an address that is told of events from now on',
    right,
    body: endpointInput,
    idempotent: true,
    status: 201,
    answer: secretAnswer,
    handle: async ({ app, actor, body: { active = true, ...spec }, idempotency }) =>
      shownWithSecret(
        await createOnce(
          app,
          idempotency,
          (id) => addEndpoint(app, actor, id, { ...spec, active }),
          (id) => readSecret(app, actor, id),
        ),
      ),
  }),
  route({
    method: 'GET',
    path: '/webhooks',
    summary: 'List the webhooks, each with its state',
    right,
    answer: pageOf(endpointAnswer),
    handle: async ({ app, actor }) => shownPage(await listEndpoints(app, actor), showEndpoint),
  }),
  route({
    method: 'GET',
    path: '/webhooks/{id}',
    summary: 'Read a webhook',
    right,
    params,
    answer: endpointAnswer,
    handle: async ({ app, actor, params: { id } }) => shown(await getEndpoint(app, actor, id)),
  }),
  route({
    method: 'PATCH',
    path: '/webhooks/{id}',
    summary: 'Change, pause or resume a webhook',
    right,
    params,
    body: endpointInput.partial(),
    conditional: true,
    answer: endpointAnswer,
    handle: async ({ app, actor, params: { id }, body, seen }) =>
      shown(await changeEndpoint(app, actor, id, body, seen)),
  }),
  route({
    method: 'DELETE',
    path: '/webhooks/{id}',
    summary: 'Delete a webhook, with the events that wait for it',
    right,
    params,
    answer: z.object({ id: z.string() }),
    handle: ({ app, actor, params: { id } }) => removeEndpoint(app, actor, id),
  }),
  route({
    method: 'POST',
    path: '/webhooks/{id}/rotate',
    summary: 'Make a new secret. For a while, requests are signed with the old one too',
    right,
    params,
    body: z.strictObject({
      overlapSeconds: z
        .int()
        .min(0)
        .max(30 * daySeconds)
        .default(daySeconds),
    }),
    idempotent: true,
    answer: secretAnswer,
    handle: async ({ app, actor, params: { id }, body, idempotency }) =>
      shownWithSecret(
        await createOnce(
          app,
          idempotency,
          (seed) => rotateSecret(app, actor, id, { seed, overlapMs: body.overlapSeconds * 1000 }),
          () => readSecret(app, actor, id),
        ),
      ),
  }),
  route({
    method: 'POST',
    path: '/webhooks/{id}/test',
    summary: 'Send a webhook.test event now, and tell what came back',
    right,
    params,
    answer: attemptAnswer,
    handle: async ({ app, actor, params: { id }, signal }) =>
      showing(showAttempt)(await testEndpoint(app, actor, id, { post, signal: signal() })),
  }),
  route({
    method: 'GET',
    path: '/webhooks/{id}/deliveries',
    summary: "List a webhook's deliveries, newest first",
    right,
    params,
    query: pageQuery.extend({ status: z.enum(webhookStatuses).optional() }),
    answer: pageOf(webhookAnswer),
    handle: async ({ app, actor, params: { id }, query }) =>
      shownPage(await listWebhooks(app, actor, id, query), showWebhook),
  }),
  route({
    method: 'POST',
    path: '/webhooks/{id}/deliveries/{eventId}/replay',
    summary: 'Send one delivery again, under the same webhook-id',
    right,
    params: params.extend({ eventId: identifier }),
    answer: replayAnswer,
    handle: ({ app, actor, params: { id, eventId } }) => replayWebhook(app, actor, id, eventId),
  }),
  route({
    method: 'POST',
    path: '/webhooks/{id}/replay',
    summary: 'Send again now every delivery that has failed or waits for a retry',
    right,
    params,
    answer: replayAnswer,
    handle: ({ app, actor, params: { id } }) => replayUndelivered(app, actor, id),
  }),
];
