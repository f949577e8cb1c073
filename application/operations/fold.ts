import { parseStream } from '../../domain/kernel/aggregate.js';
import type { Collection } from '../../projections/kernel/collection.js';
import type { Change, Projection } from '../../projections/kernel/projection.js';
import type { Checkpoint, Put, RowStore } from '../ports/document-store.js';
import type { Position, RecordedEvent } from '../ports/event-log.js';

/** Some projections, and where their rows are kept. */
export interface Fold {
  projections: readonly Projection[];
  rows: Pick<RowStore, 'getVersioned' | 'write'>;
}

/** Folds events into their rows and stores them. Gives the new checkpoint, or undefined if `from` is out of date. */
export async function project(
  { projections, rows }: Fold,
  from: Checkpoint,
  events: readonly RecordedEvent[],
  to: Position = events.at(-1)?.position ?? from.position,
): Promise<Checkpoint | undefined> {
  const puts: Put[] = [];
  for (const [collection, changesById] of changesOf(projections, events)) {
    const stored = await rows.getVersioned(collection, [...changesById.keys()]);
    for (const [id, changes] of changesById) {
      const before = stored.get(id);
      let row = before?.row;
      let version: Position | undefined;
      for (const { apply, position } of changes) {
        // A row that has seen this event is ahead of the checkpoint, after a crash in the middle of a batch.
        const next = before && position <= before.version ? undefined : apply(row, position);
        if (!next) continue;
        row = next;
        version = position;
      }
      if (row && version !== undefined) puts.push({ collection, row, version, replaces: before });
    }
  }
  return (await rows.write({ from, to, puts })) ? { ...from, position: to } : undefined;
}

type ChangesById = Map<string, { apply: Change['apply']; position: Position }[]>;

function changesOf(projections: readonly Projection[], events: readonly RecordedEvent[]): Map<Collection, ChangesById> {
  const grouped = new Map<Collection, ChangesById>();
  const readers = new Map<string, Projection[]>();
  for (const each of projections) readers.set(each.prefix, [...(readers.get(each.prefix) ?? []), each]);
  for (const recorded of events) {
    const { stream, revision, position } = recorded;
    const { prefix, id: streamId } = parseStream(stream);
    const source = { id: streamId, revision, envelope: recorded.envelope };
    // Looking at an unknown event throws, which must stop only those who read its stream.
    for (const projection of readers.get(prefix) ?? []) {
      for (const { collection, id, apply } of projection.project(recorded.event, source)) {
        let byId = grouped.get(collection);
        if (!byId) grouped.set(collection, (byId = new Map() as ChangesById));
        const changes = byId.get(id);
        if (changes) changes.push({ apply, position });
        else byId.set(id, [{ apply, position }]);
      }
    }
  }
  return grouped;
}
