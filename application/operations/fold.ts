import { parseStream } from '../../domain/kernel/aggregate.js';
import type { Collection, Row, Scalar } from '../../projections/kernel/collection.js';
import { matches } from '../../projections/kernel/filter.js';
import type { Change, Projection } from '../../projections/kernel/projection.js';
import type { Checkpoint, Purge, Put, RowStore } from '../ports/document-store.js';
import { logStart, type Position, type RecordedEvent } from '../ports/event-log.js';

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
  const { grouped, purges } = changesOf(projections, events);
  for (const [collection, changesById] of grouped) {
    const own = purges.filter((purge) => purge.collection === collection);
    const stored = await rows.getVersioned(collection, [...changesById.keys()]);
    for (const [id, changes] of changesById) {
      const before = stored.get(id);
      let row = before?.row;
      let version: Position | undefined;
      for (const { apply, position } of changes) {
        // A row that has seen this event is ahead of the checkpoint, after a crash in the middle of a batch.
        if (before && position <= before.version) continue;
        if (row && isPurged(own, row, version ?? before?.version, position)) row = undefined;
        const next = apply(row, position);
        if (!next) continue;
        row = next;
        version = position;
      }
      // A merged purge may take a row that is ahead of the checkpoint, so it is put back.
      if (own.length > 0 && before && before.version > from.position) version ??= before.version;
      if (!row || version === undefined || isPurged(own, row, version, to)) continue;
      puts.push({ collection, row, version, replaces: before });
    }
  }
  return (await rows.write({ from, to, puts, purges: merged(purges) })) ? { ...from, position: to } : undefined;
}

const isPurged = (purges: readonly Purge[], row: Row, since: Position | undefined, until: Position): boolean =>
  purges.some(({ where, version }) => version > (since ?? logStart) && version <= until && matches(row, where));

/** Purges by one value of the same field become one, since a thousand jobs may expire in one batch. */
function merged(purges: readonly Purge[]): Purge[] {
  const others: Purge[] = [];
  const byField = new Map<string, Omit<Purge, 'where'> & { field: string; values: Scalar[] }>();
  for (const purge of purges) {
    const [test, ...more] = purge.where;
    if (test && 'eq' in test && more.length === 0) {
      const key = `${purge.collection.name} ${test.field}`;
      const values = byField.get(key)?.values ?? [];
      values.push(test.eq);
      byField.set(key, { collection: purge.collection, version: purge.version, field: test.field, values });
    } else others.push(purge);
  }
  return [
    ...others,
    ...[...byField.values()].map(({ field, values, ...rest }) => ({ ...rest, where: [{ field, in: values }] })),
  ];
}

type ChangesById = Map<string, { apply: Change['apply']; position: Position }[]>;

function changesOf(
  projections: readonly Projection[],
  events: readonly RecordedEvent[],
): { grouped: Map<Collection, ChangesById>; purges: Purge[] } {
  const purges: Purge[] = [];
  const grouped = new Map<Collection, ChangesById>();
  const readers = new Map<string, Projection[]>();
  for (const each of projections) readers.set(each.prefix, [...(readers.get(each.prefix) ?? []), each]);
  for (const recorded of events) {
    const { stream, revision, position } = recorded;
    const { prefix, id: streamId } = parseStream(stream);
    const own = readers.get(prefix);
    if (!own) continue;
    const source = { id: streamId, revision, envelope: recorded.envelope };
    // Looking at an unknown event throws, which must stop only those who read its stream.
    for (const projection of own) {
      for (const change of projection.project(recorded.event, source)) {
        if ('where' in change) {
          purges.push({ ...change, version: position });
          continue;
        }
        const { collection, id, apply } = change;
        let byId = grouped.get(collection);
        if (!byId) grouped.set(collection, (byId = new Map() as ChangesById));
        const changes = byId.get(id);
        if (changes) changes.push({ apply, position });
        else byId.set(id, [{ apply, position }]);
      }
    }
  }
  return { grouped, purges };
}
