import type { Actor } from '../../domain/access/actor.js';
import { forbidden, may } from '../../domain/access/may.js';
import type { Reason } from '../../domain/kernel/reason.js';
import { ok, type Result } from '../../domain/kernel/result.js';
import { type Endpoint, endpoint, noSuchEndpoint, present } from '../../domain/webhooks/endpoint.js';
import type { Attempt } from '../../domain/webhooks/outbox.js';
import { findPage, type Page, type PageRequest } from '../../projections/kernel/page.js';
import { reactors } from '../../projections/kernel/reactors.js';
import { presentEndpoints } from '../../projections/webhooks/endpoints.js';
import {
  lastAttempts,
  lineOf,
  type WebhookRow,
  webhooks,
  type WebhookStatus,
} from '../../projections/webhooks/webhooks.js';
import type { App } from '../runtime/app.js';
import { load } from '../runtime/streams.js';
import { versionOf } from '../runtime/versions.js';
import { headOfLine } from './courier.js';
import { reactorName } from './reactor.js';

export const endpointStates = ['working', 'paused', 'slow', 'failing', 'gone', 'held'] as const;

interface Health {
  state: (typeof endpointStates)[number];
  /** Null while it is working or paused. */
  reason: Reason | null;
}

export interface EndpointView extends Endpoint, Health {
  id: string;
  counts: Record<WebhookStatus, number>;
  lastAttempt: Attempt | null;
}

const slowAnswerMs = 5000;
const longWaitMs = 60_000;

export const endpointVersion = ({ url, events, active }: Endpoint): string => versionOf({ url, events, active });

async function healthOf(app: App, id: string, { active, gone }: Endpoint, last: Attempt | null): Promise<Health> {
  if (gone) return { state: 'gone', reason: { code: 'webhook-gone' } };
  if (!active) return { state: 'paused', reason: null };
  if ((await app.documents.get(reactors, reactorName))?.held)
    return { state: 'held', reason: { code: 'webhook-held' } };
  const [retry] = await headOfLine(app, lineOf(id, 'retry'), 1);
  const failure = last?.reason ?? retry?.last?.reason;
  if (failure) return { state: 'failing', reason: failure };
  const slow = (code: 'webhook-slow' | 'webhook-behind', ms: number): Health => ({
    state: 'slow',
    reason: { code, values: { seconds: Math.round(ms / 1000) } },
  });
  if (last && last.ms >= slowAnswerMs) return slow('webhook-slow', last.ms);
  const [oldest] = await headOfLine(app, lineOf(id, 'fresh'), 1);
  const waitedMs = oldest ? app.clock.now() - oldest.dueAt : 0;
  return waitedMs >= longWaitMs ? slow('webhook-behind', waitedMs) : { state: 'working', reason: null };
}

/** The caller has caught the read models up, as far as it needs to. */
export async function endpointView(app: App, id: string, state: Endpoint): Promise<EndpointView> {
  const count = (status: WebhookStatus): Promise<number> =>
    app.documents.count(webhooks, [
      { field: 'endpointId', eq: id },
      { field: 'status', eq: status },
    ]);
  const [pending, delivered, failed] = await Promise.all([count('pending'), count('delivered'), count('failed')]);
  const lastAttempt = (await app.documents.get(lastAttempts, id))?.attempt ?? null;
  const health = await healthOf(app, id, state, lastAttempt);
  return { ...state, id, ...health, counts: { pending, delivered, failed }, lastAttempt };
}

export const endpointViews = async (app: App): Promise<EndpointView[]> =>
  Promise.all((await presentEndpoints(app.documents)).map((row) => endpointView(app, row.id, row)));

const catchUp = ({ readModels }: App): Promise<unknown> =>
  Promise.all([readModels.catchUp(), readModels.catchUpOn('reporting')]);

/** Refuses an actor who may not manage webhooks, so its callers need not ask. */
export async function findEndpoint(app: App, actor: Actor, id: string): Promise<Result<Endpoint>> {
  if (!may(actor, 'manage webhooks')) return forbidden('manage webhooks');
  const found = present((await load(app, endpoint, id)).state);
  return found ? ok(found) : noSuchEndpoint();
}

export async function getEndpoint(app: App, actor: Actor, id: string): Promise<Result<EndpointView>> {
  const found = await findEndpoint(app, actor, id);
  if (!found.ok) return found;
  await catchUp(app);
  return ok(await endpointView(app, id, found.value));
}

/** Oldest first. They are few, so all are on one page. */
export async function listEndpoints(app: App, actor: Actor): Promise<Result<Page<EndpointView>>> {
  if (!may(actor, 'manage webhooks')) return forbidden('manage webhooks');
  await catchUp(app);
  return ok({ items: await endpointViews(app), nextCursor: null });
}

/** Newest first. */
export async function listWebhooks(
  app: App,
  actor: Actor,
  id: string,
  { status, ...page }: PageRequest & { status?: WebhookStatus },
): Promise<Result<Page<WebhookRow>>> {
  const found = await findEndpoint(app, actor, id);
  if (!found.ok) return found;
  await app.readModels.catchUpOn('reporting');
  const where = [{ field: 'endpointId', eq: id }, ...(status ? [{ field: 'status', eq: status }] : [])];
  return ok(await findPage(app.documents, webhooks, { where, orderBy: 'order', descending: true }, page));
}
