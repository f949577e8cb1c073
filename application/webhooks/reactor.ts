import { parseStream } from '../../domain/kernel/aggregate.js';
import { endpoint, type EndpointEvent } from '../../domain/webhooks/endpoint.js';
import type { FeedEvent } from '../../domain/webhooks/feed-event.js';
import { outbox, type OutboxEvent } from '../../domain/webhooks/outbox.js';
import { presentEndpoints } from '../../projections/webhooks/endpoints.js';
import type { RecordedEvent } from '../ports/event-log.js';
import type { PostWebhook } from '../ports/webhook-poster.js';
import type { App } from '../runtime/app.js';
import type { Lease } from '../runtime/lease.js';
import { repeatOnNews } from '../runtime/on-news.js';
import type { Reactor } from '../runtime/reactor.js';
import { readWhole } from '../runtime/read-whole.js';
import { createWakeup, type Wakeup } from '../runtime/wakeup.js';
import { childOf, type Worker } from '../runtime/workers.js';
import { runCourier } from './courier.js';
import { maxInEvent, record } from './outbox.js';
import { webhookSender } from './request.js';
import { feedReader, feedTypeOf, sourceTypes } from './sources.js';

export const reactorName = 'webhooks';

/** What a courier must hear of, by the prefix of a stream that has its endpoint's id. */
const couriersNews = {
  [endpoint.prefix]: ['EndpointChanged', 'EndpointSecretRotated', 'EndpointRemoved'] satisfies EndpointEvent['type'][],
  [outbox.prefix]: ['WebhooksReplayed'] satisfies OutboxEvent['type'][],
};

const lookAgainMs = 500;

/** Puts each event into the outbox of every endpoint that wants it. A courier for each endpoint sends from there. */
export function webhookReactor(node: App, post: PostWebhook): Reactor {
  const couriers = new Map<string, { wakeup: Wakeup; running: Promise<void> }>();

  return {
    name: reactorName,
    reactsTo: { ...sourceTypes, ...couriersNews },
    async reactToAll(app, causes) {
      for (const { prefix, id } of causes.map(({ stream }) => parseStream(stream))) {
        if (prefix in couriersNews) couriers.get(id)?.wakeup.wake();
      }
      for (const [id, events] of await eventsByEndpoint(app, causes)) {
        for (let from = 0; from < events.length; from += maxInEvent) {
          const queued = events.slice(from, from + maxInEvent);
          await record(app, id, { type: 'WebhooksQueued', events: queued, at: app.clock.now() });
          couriers.get(id)?.wakeup.wake();
        }
      }
    },
    async act(lease: Lease) {
      const send = webhookSender(node, post);
      await repeatOnNews(node, 'webhook couriers', lookAgainMs, lease.signal, async () => {
        for (const { id } of await presentEndpoints(node.documents)) {
          if (couriers.has(id)) continue;
          const wakeup = createWakeup(node.clock);
          const running = runCourier(node, id, send, wakeup, lease).finally(() => couriers.delete(id));
          couriers.set(id, { wakeup, running });
        }
        return Infinity;
      });
      await Promise.all([...couriers.values()].map(({ running }) => running));
    },
  };
}

async function eventsByEndpoint(app: App, causes: readonly RecordedEvent[]): Promise<Map<string, FeedEvent[]>> {
  // An endpoint that half-built rows left out would miss these events for good.
  const all = await readWhole(app, () => presentEndpoints(app.documents));
  const read = feedReader(app);
  const found = new Map(all.map(({ id }): [string, FeedEvent[]] => [id, []]));
  for (const cause of causes) {
    const type = feedTypeOf(cause);
    const wanting = all.filter(({ events, since }) => type && events.includes(type) && cause.position > since);
    const event = wanting.length > 0 ? await read(cause, app.clock.now()) : undefined;
    if (event) for (const { id } of wanting) found.get(id)?.push(event);
  }
  return found;
}

/** Runs `work` only while there is an endpoint, so that without one nothing follows the log or holds a lease. */
export async function whileEndpointsExist(app: App, signal: AbortSignal, work: Worker): Promise<void> {
  let shift: { stop: AbortController; running: Promise<void> } | undefined;
  await repeatOnNews(app, 'webhook endpoints', lookAgainMs, signal, async () => {
    const isWanted = (await presentEndpoints(app.documents)).length > 0;
    if (isWanted && !shift) {
      const stop = childOf(signal);
      shift = { stop, running: work(stop.signal) };
    } else if (!isWanted && shift) {
      shift.stop.abort();
      await shift.running;
      shift = undefined;
    }
    return Infinity;
  });
  await shift?.running;
}
