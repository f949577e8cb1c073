import type { Actor } from '../../domain/access/actor.js';
import { ok, refuse, type Result } from '../../domain/kernel/result.js';
import { findAll } from '../../projections/kernel/page.js';
import { webhookId, webhooks } from '../../projections/webhooks/webhooks.js';
import { noteAct } from '../access/acts.js';
import type { App } from '../runtime/app.js';
import { maxInEvent, record } from './outbox.js';
import { findEndpoint } from './queries.js';

type Replayed = Promise<Result<{ replayed: number }>>;

/** Sends it again now, under the same id and with all its retries, whatever became of it. */
export async function replayWebhook(app: App, actor: Actor, id: string, eventId: string): Replayed {
  const found = await findEndpoint(app, actor, id);
  if (!found.ok) return found;
  await app.readModels.catchUpOn('reporting');
  if (!(await app.documents.get(webhooks, webhookId(id, eventId)))) {
    return refuse('not-found', 'delivery-not-found', 'This webhook has no such delivery');
  }
  await record(app, id, { type: 'WebhooksReplayed', ids: [eventId], at: app.clock.now() });
  await noteAct(app, 'webhook.replayed', id);
  return ok({ replayed: 1 });
}

/** All that were given up, and all that wait for a retry: what to do once the receiver is mended. */
export async function replayUndelivered(app: App, actor: Actor, id: string): Replayed {
  const found = await findEndpoint(app, actor, id);
  if (!found.ok) return found;
  await app.readModels.catchUpOn('reporting');
  let replayed = 0;
  // The pending come first, since the failed become pending.
  for (const status of ['pending', 'failed']) {
    const where = [
      { field: 'endpointId', eq: id },
      { field: 'status', eq: status },
    ];
    for await (const rows of findAll(app.documents, webhooks, { where, orderBy: 'order' }, maxInEvent)) {
      const ids = rows.filter((row) => row.status === 'failed' || row.failures > 0).map(({ event }) => event.id);
      if (ids.length > 0) await record(app, id, { type: 'WebhooksReplayed', ids, at: app.clock.now() });
      replayed += ids.length;
      await app.clock.sleep(0);
    }
  }
  if (replayed > 0) await noteAct(app, 'webhook.replayed', id);
  return ok({ replayed });
}
