import { emit } from '../../domain/kernel/aggregate.js';
import { outbox, type OutboxEvent } from '../../domain/webhooks/outbox.js';
import type { App } from '../runtime/app.js';
import { execute, loadLast } from '../runtime/streams.js';

/** The most webhooks in one event, which keeps it far below EventStoreDB's limit on an append. */
export const maxInEvent = 500;

export async function record(app: App, endpointId: string, ...events: OutboxEvent[]): Promise<void> {
  await execute(app, outbox, endpointId, () => emit(...events), await loadLast(app, outbox, endpointId));
}
