import type { Collection } from '../../projections/kernel/collection.js';
import { sortable } from '../../projections/kernel/page.js';
import type { Checkpoint, RowStore } from '../ports/document-store.js';
import { logStart, noStream, type RecordedEvent } from '../ports/event-log.js';
import { isMarker } from './erased.js';
import { mayHaveGaps } from './gaps.js';

export type Entry = Omit<RecordedEvent, 'position'>;

const streamEnds: Collection<{ id: string; revision: number }> = { name: 'streamEnds', fields: {}, indexes: [] };

/** Empties a store that holds a command's working notes, which keeps them out of memory. */
export async function clearScratch(scratch: RowStore): Promise<Checkpoint> {
  const start = { source: 'scratch', epoch: 'scratch', position: logStart };
  await scratch.reset(start);
  return start;
}

/** Takes the log batch by batch, and names each event that does not follow the one before it in its stream. */
export function gapFinder(scratch: RowStore): (entries: readonly Entry[], at: Checkpoint) => Promise<string[]> {
  let batches = 0;
  return async (entries, at) => {
    const ends = await scratch.getMany(streamEnds, [...new Set(entries.map(({ stream }) => stream))]);
    const gaps: string[] = [];
    for (const { stream, revision, event } of entries) {
      const expected = (ends.get(stream)?.revision ?? noStream) + 1;
      if (revision !== expected && !isMarker(event) && !mayHaveGaps(stream)) {
        gaps.push(`stream ${stream}: revision ${revision} stands where ${expected} should`);
      }
      ends.set(stream, { id: stream, revision });
    }
    const version = sortable(++batches);
    const puts = [...ends.values()].map((row) => ({ collection: streamEnds, row, version }));
    await scratch.write({ from: at, to: at.position, puts });
    return gaps;
  };
}

/** Closes the gaps that retention leaves, since a restore appends each stream from its start. */
export async function* renumbered(scratch: RowStore, batches: AsyncIterable<Entry[]>): AsyncGenerator<Entry[]> {
  const start = await clearScratch(scratch);
  let count = 0;
  for await (const entries of batches) {
    const ends = await scratch.getMany(streamEnds, [
      ...new Set(entries.map(({ stream }) => stream).filter(mayHaveGaps)),
    ]);
    yield entries.map((entry) => {
      if (!mayHaveGaps(entry.stream)) return entry;
      const revision = (ends.get(entry.stream)?.revision ?? noStream) + 1;
      ends.set(entry.stream, { id: entry.stream, revision });
      return { ...entry, revision };
    });
    const version = sortable(++count);
    const puts = [...ends.values()].map((row) => ({ collection: streamEnds, row, version }));
    if (puts.length > 0) await scratch.write({ from: start, to: start.position, puts });
  }
}
