import { type Decision, emit, streamOf } from '../../domain/kernel/aggregate.js';
import { outbox, type OutboxEvent } from '../../domain/webhooks/outbox.js';
import { findAll } from '../../projections/kernel/page.js';
import { type EndpointRow, endpoints } from '../../projections/webhooks/endpoints.js';
import { lastAttempts, revisionOfOrder, webhooks } from '../../projections/webhooks/webhooks.js';
import { execute, loadLast } from '../runtime/streams.js';
import { giveWay, type Pass } from './pass.js';

const eventsAtOnce = 100;

/** An outbox loses its start: all that is old, up to the first webhook that is still pending. */
export async function sumUpWebhooks(pass: Pass): Promise<void> {
  const { app } = pass;
  for await (const rows of findAll(app.documents, endpoints, { where: [], orderBy: 'id' })) {
    for (const endpoint of rows) {
      const oldUpTo = await lastOldRevision(pass, endpoint.id);
      if (oldUpTo === undefined) continue;
      await execute(
        app,
        outbox,
        endpoint.id,
        () => decide(pass, endpoint, oldUpTo),
        await loadLast(app, outbox, endpoint.id),
      );
    }
  }
}

/** Undefined unless some webhook was queued by then. */
async function lastOldRevision({ app, cutoff }: Pass, id: string): Promise<number | undefined> {
  let [upTo, hasWebhooks] = [-1, false];
  for (let more = true; more;) {
    const page = await app.log.read(streamOf(outbox, id), upTo + 1, eventsAtOnce);
    const firstNew = page.findIndex(({ envelope }) => (envelope?.recordedAt ?? 0) >= cutoff);
    const old = firstNew < 0 ? page : page.slice(0, firstNew);
    upTo = old.at(-1)?.revision ?? upTo;
    hasWebhooks ||= old.some(({ event }) => event.type === 'WebhooksQueued');
    more = old.length === eventsAtOnce;
    await app.clock.sleep(0);
  }
  return hasWebhooks ? upTo : undefined;
}

async function decide(pass: Pass, { id, removed }: EndpointRow, oldUpTo: number): Promise<Decision<OutboxEvent>> {
  const { documents, log } = pass.app;
  const newest = await log.last(streamOf(outbox, id));
  await giveWay(pass);
  const first = async (status?: string): Promise<number> => {
    const where = [{ field: 'endpointId', eq: id }, ...(status ? [{ field: 'status', eq: status }] : [])];
    const [row] = await documents.find(webhooks, { where, orderBy: 'order', limit: 1 });
    return row ? revisionOfOrder(row.order) : Infinity;
  };
  const firstKept = Math.min(oldUpTo + 1, removed ? Infinity : await first('pending'));
  if (!newest || (await first()) >= firstKept) return emit();
  const latest = await documents.get(lastAttempts, id);
  await pass.begin();
  const kept = newest.revision + 1 - firstKept;
  return emit({
    type: 'WebhooksExpired',
    kept,
    ...(latest && { latest: { attempt: latest.attempt, clock: latest.clock } }),
  });
}
