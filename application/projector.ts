import { parseStream } from '../domain/aggregate.js';
import { projections } from '../projections/all.js';
import type { Collection } from '../projections/collection.js';
import type { Change } from '../projections/projection.js';
import type { App } from './app.js';
import type { Batch, Checkpoint, DocumentStore } from './ports/document-store.js';
import { logStart, type Position, type RecordedEvent } from './ports/event-log.js';
import type { Metric } from './ports/observability.js';
import { whileLeased } from './runtime/lease.js';

const projected: Metric = { name: 'vestnik_events_projected_total', help: 'Events folded into the read models' };

export function runProjector(app: App, signal: AbortSignal): Promise<void> {
  return whileLeased(app, 'projector', signal, async (lease) => {
    let checkpoint = await usableCheckpoint(app);
    for await (const events of app.log.subscribe(checkpoint.position, lease.signal)) {
      const next = lease.held() && (await project(app.documents, checkpoint, events));
      // Someone reset or advanced the read models; the next tenure starts from where they are.
      if (!next) return;
      checkpoint = next;
      app.metrics.add(projected, {}, events.length);
      app.readModels.advanced.wake();
    }
  });
}

/** Drops the read models. Whichever process runs the projector then builds them again. */
export async function resetReadModels(app: App): Promise<Checkpoint> {
  const fresh = { source: await app.readModels.source(), epoch: app.random.uuid(), position: logStart };
  await app.documents.reset(fresh);
  return fresh;
}

async function usableCheckpoint(app: App): Promise<Checkpoint> {
  const source = await app.readModels.source();
  const stored = await app.documents.checkpoint();
  if (stored?.source === source && stored.position <= (await app.log.head())) return stored;
  if (stored) app.logger.info({}, 'the read models belong to another log or version; rebuilding them');
  return resetReadModels(app);
}

/** Folds events into their rows and stores them. Gives the new checkpoint, or undefined if `from` is out of date. */
export async function project(
  documents: DocumentStore,
  from: Checkpoint,
  events: readonly RecordedEvent[],
): Promise<Checkpoint | undefined> {
  const puts: Batch['puts'][number][] = [];
  for (const [collection, changesById] of changesOf(events)) {
    const stored = await documents.getVersioned(collection, [...changesById.keys()]);
    for (const [id, changes] of changesById) {
      const before = stored.get(id);
      let row = before?.row;
      let version: Position | undefined;
      for (const { apply, position } of changes) {
        // A row that has seen this event is ahead of the checkpoint, after a crash in the middle of a batch.
        const next = before && position <= before.version ? undefined : apply(row);
        if (next) [row, version] = [next, position];
      }
      if (row && version !== undefined) puts.push({ collection, row, version });
    }
  }
  const to = events.at(-1)?.position ?? from.position;
  return (await documents.write({ from, to, puts })) ? { ...from, position: to } : undefined;
}

type ChangesById = Map<string, { apply: Change['apply']; position: Position }[]>;

function changesOf(events: readonly RecordedEvent[]): Map<Collection, ChangesById> {
  const grouped = new Map<Collection, ChangesById>();
  for (const { stream, revision, position, event } of events) {
    const source = parseStream(stream);
    for (const { category, project: projectEvent } of projections) {
      if (category !== source.category) continue;
      for (const { collection, id, apply } of projectEvent(event, { id: source.id, revision })) {
        const byId = grouped.get(collection) ?? (new Map() as ChangesById);
        const changes = byId.get(id) ?? [];
        changes.push({ apply, position });
        grouped.set(collection, byId.set(id, changes));
      }
    }
  }
  return grouped;
}
