import { isDeepStrictEqual } from 'node:util';
import { type CountedCopies, countedCopies } from '../../../projections/delivery/counted-copies.js';
import { type Collection, type Documents, groupOf, groups, type Row } from '../../../projections/kernel/collection.js';
import { findAll } from '../../../projections/kernel/page.js';
import { hasExpired } from '../../delivery/expiry.js';
import { logStart } from '../../ports/event-log.js';
import type { App } from '../../runtime/app.js';
import { projectUpTo } from '../rebuild.js';
import type { VerifyOptions } from './options.js';
import type { Replay } from './replay.js';

/** Compares every row of every projection with the replay's, while the service goes on. Gives the number of rows. */
export async function compareRows(app: App, replay: Replay, options: VerifyOptions): Promise<number> {
  const { documents, log, projections } = app;
  const { scratch, report, onStage } = options;
  const found = await documents.checkpoint();
  if (found?.source === (await app.readModels.source('sending')) && found.position > (await log.head())) {
    report('checkpoint: the read models are ahead of the log, which has lost its newest events');
    return 0;
  }
  await projectUpTo(app, replay.position(), onStage);
  const epochs = new Map<string, string | undefined>();
  for (const group of groups) epochs.set(group, (await documents.checkpoint(group))?.epoch);

  /** A row tells the last event that it has seen, and the replay is taken to just that event. */
  async function differences(collection: Collection, ids: readonly string[]): Promise<Map<string, string>> {
    await projectUpTo(app, replay.position());
    const stored = await documents.getVersioned(collection, ids);
    const head = await log.head();
    if ((await documents.checkpoint(groupOf(collection)))?.epoch !== epochs.get(groupOf(collection))) {
      throw new Error('The read models were rebuilt during the check. Run it again.');
    }
    const stopOf = (id: string): string => {
      const version = stored.get(id)?.version ?? logStart;
      return version > start && version <= head ? version : start;
    };
    const start = replay.position();
    const differing = new Map<string, string>();
    for (const stop of [...new Set(ids.map(stopOf))].sort()) {
      await replay.advanceTo(stop);
      const due = ids.filter((id) => stopOf(id) === stop);
      const fresh = await scratch.getMany(collection, due);
      for (const id of due) {
        const { row, version = logStart } = stored.get(id) ?? {};
        const difference =
          version > head
            ? 'it is newer than the log'
            : differenceOf(await comparable(app, collection, row), await comparable(app, collection, fresh.get(id)));
        if (difference) differing.set(id, difference);
      }
    }
    return differing;
  }

  async function check(collection: Collection, ids: readonly string[]): Promise<void> {
    const suspects = await differences(collection, ids);
    if (suspects.size === 0) return;
    // An erasure takes events from under one side before the other. Both agree again once they have its marker.
    await replay.advanceTo(await log.head());
    for (const [id, difference] of await differences(collection, [...suspects.keys()])) {
      report(`row ${collection.name}/${id}: ${difference}`);
    }
  }

  let rows = 0;
  for (const collection of new Set(projections.flatMap(({ collections }) => collections))) {
    for await (const ids of idsIn(documents, collection)) {
      await check(collection, ids);
      onStage('Checking rows', (rows += ids.length));
    }
    for await (const ids of idsIn(scratch, collection)) {
      const stored = await documents.getMany(collection, ids);
      const absent = ids.filter((id) => !stored.has(id));
      if (absent.length > 0) await check(collection, absent);
    }
  }
  return rows;
}

async function* idsIn(documents: Documents, collection: Collection): AsyncGenerator<string[]> {
  for await (const rows of findAll(documents, collection, { where: [], orderBy: 'id' })) yield rows.map(({ id }) => id);
}

/** A person's counted copies may still name jobs that have expired, which are past the cap's window. */
async function comparable(app: App, collection: Collection, row: Row | undefined): Promise<Row | undefined> {
  if (collection !== countedCopies || !row || !('copies' in row)) return row;
  const copies: CountedCopies = {};
  for (const [copy, at] of Object.entries(row.copies as CountedCopies)) {
    if (!(await hasExpired(app, copy.slice(0, copy.indexOf('/'))))) copies[copy] = at;
  }
  return Object.keys(copies).length > 0 ? Object.assign({ id: row.id }, { copies }) : undefined;
}

function differenceOf(stored: Row | undefined, fresh: Row | undefined): string | undefined {
  if (!stored) return fresh && 'it is missing';
  // An erasure has cut the event that made such a row.
  if (!fresh && isDeepStrictEqual(stored, { id: stored.id, erased: true })) return undefined;
  if (!fresh) return 'the log has no such row';
  const fields = Object.keys({ ...stored, ...fresh }) as (keyof Row)[];
  const differing = fields.filter((field) => !isDeepStrictEqual(stored[field], fresh[field]));
  return differing.length > 0 ? `it differs from the log in ${differing.join(', ')}` : undefined;
}
