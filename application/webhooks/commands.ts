import type { Actor } from '../../domain/access/actor.js';
import { forbidden, may } from '../../domain/access/may.js';
import { start } from '../../domain/kernel/reactor.js';
import { ok, refuse, type Result } from '../../domain/kernel/result.js';
import * as rules from '../../domain/webhooks/endpoint.js';
import { endpoint, type EndpointSpec } from '../../domain/webhooks/endpoint.js';
import { type FeedEvent, testType } from '../../domain/webhooks/feed-event.js';
import type { Attempt } from '../../domain/webhooks/outbox.js';
import { maxEndpoints, presentEndpoints } from '../../projections/webhooks/endpoints.js';
import type { PostWebhook } from '../ports/webhook-poster.js';
import type { App } from '../runtime/app.js';
import { decideOnReactor } from '../runtime/reactor.js';
import { execute, executeUnlessMade } from '../runtime/streams.js';
import { ifStale, type Seen } from '../runtime/versions.js';
import { record } from './outbox.js';
import { endpointVersion, type EndpointView, endpointView, findEndpoint, getEndpoint } from './queries.js';
import { reactorName } from './reactor.js';
import { secretOf, webhookSender } from './request.js';

export type WithSecret = EndpointView & { secret: string };

async function withSecret(app: App, id: string, state: rules.Endpoint | undefined): Promise<Result<WithSecret>> {
  const found = rules.present(state);
  if (!found) return rules.noSuchEndpoint();
  const { sign } = await app.installation();
  return ok({ ...(await endpointView(app, id, found)), secret: secretOf(sign, found.seed) });
}

/** The caller supplies the id, and a repeat with the same id adds nothing more. */
export async function addEndpoint(app: App, actor: Actor, id: string, spec: EndpointSpec): Promise<Result<WithSecret>> {
  if (!may(actor, 'manage webhooks')) return forbidden('manage webhooks');
  const added = await executeUnlessMade(app, endpoint, id, async () => {
    await app.readModels.catchUp();
    if ((await presentEndpoints(app.documents)).length >= maxEndpoints) {
      const message = `There are ${maxEndpoints} webhooks already, which is the limit: delete one first`;
      return refuse('conflict', 'too-many-webhooks', message, { details: { limit: maxEndpoints } });
    }
    // The reactor runs only while there is an endpoint. It is started first, so that it misses none of this one's
    // events.
    await decideOnReactor(app, reactorName, start);
    return rules.add(spec, app.random.uuid(), app.clock.now());
  });
  return added.ok ? withSecret(app, id, added.value.state) : added;
}

/** Webhooks that wait go to the new address. */
export async function changeEndpoint(
  app: App,
  actor: Actor,
  id: string,
  changes: Partial<EndpointSpec>,
  seen?: Seen,
): Promise<Result<EndpointView>> {
  if (!may(actor, 'manage webhooks')) return forbidden('manage webhooks');
  const changed = await execute(
    app,
    endpoint,
    id,
    (state) => (state && ifStale(seen, endpointVersion(state))) ?? rules.change(state, changes, app.clock.now()),
  );
  return changed.ok ? getEndpoint(app, actor, id) : changed;
}

/** The caller supplies the seed, and a repeat with the same one changes nothing more. */
export async function rotateSecret(
  app: App,
  actor: Actor,
  id: string,
  { seed, overlapMs }: { seed: string; overlapMs: number },
): Promise<Result<WithSecret>> {
  if (!may(actor, 'manage webhooks')) return forbidden('manage webhooks');
  const rotated = await execute(app, endpoint, id, (state) => rules.rotate(state, seed, overlapMs, app.clock.now()));
  return rotated.ok ? withSecret(app, id, rotated.value.state) : rotated;
}

/** For the repeat of a request that answers with the secret. */
export async function readSecret(app: App, actor: Actor, id: string): Promise<Result<WithSecret>> {
  const found = await findEndpoint(app, actor, id);
  return found.ok ? withSecret(app, id, found.value) : found;
}

/** Webhooks that wait are never sent. */
export async function removeEndpoint(app: App, actor: Actor, id: string): Promise<Result<{ id: string }>> {
  if (!may(actor, 'manage webhooks')) return forbidden('manage webhooks');
  const removed = await execute(app, endpoint, id, (state) => rules.remove(state, app.clock.now()));
  return removed.ok ? ok({ id }) : removed;
}

/** Goes at once, even to an endpoint that is paused or held, and is not retried. */
export async function testEndpoint(
  app: App,
  actor: Actor,
  id: string,
  { post, signal }: { post: PostWebhook; signal: AbortSignal },
): Promise<Result<Attempt>> {
  const found = await findEndpoint(app, actor, id);
  if (!found.ok) return found;
  const event: FeedEvent = { id: app.random.uuid(), type: testType, at: app.clock.now(), data: { webhookId: id } };
  const { attempt } = await webhookSender(app, post)(found.value, event, signal);
  // When the caller has left, the failure is not the endpoint's.
  if (signal.aborted) return ok(attempt);
  await record(
    app,
    id,
    { type: 'WebhooksQueued', events: [event], at: event.at },
    { type: 'WebhooksAttempted', attempts: [attempt] },
  );
  return ok(attempt);
}
