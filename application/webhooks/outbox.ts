import { emit, streamOf } from '../../domain/kernel/aggregate.js';
import { outbox, type OutboxEvent } from '../../domain/webhooks/outbox.js';
import { noStream } from '../ports/event-log.js';
import type { App } from '../runtime/app.js';
import { execute } from '../runtime/streams.js';

/** The most webhooks in one event, which keeps it far below EventStoreDB's limit on an append. */
export const maxInEvent = 500;

export async function record(app: App, endpointId: string, ...events: OutboxEvent[]): Promise<void> {
  const { revision = noStream } = (await app.log.last(streamOf(outbox, endpointId))) ?? {};
  await execute(app, outbox, endpointId, () => emit(...events), { state: null, revision });
}
