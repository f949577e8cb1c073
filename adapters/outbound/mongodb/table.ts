import { type Db, type Collection as MongoCollection, MongoBulkWriteError } from 'mongodb';
import type { Versioned } from '../../../application/ports/document-store.js';
import { type Collection, groupOf, type Row } from '../../../projections/kernel/collection.js';
import { type Head, thenHead } from './generations.js';
import { physicalName, putUnlessStale, type StoredRow, toStored } from './rows.js';

/** A collection in one generation. */
export interface Table {
  db: Db;
  generation: string;
  collection: Collection;
}

/** `isNew` is the writer's belief, which only chooses the quicker way. */
export type Write = Versioned & { isNew: boolean };

export interface Answer<T> {
  value: T;
  /** The group's head, if it was read after the rows. */
  head?: Head;
}

const duplicateKey = 11_000;
const projection = { _id: 0, json: 1, version: 1 };
const batchSize = 2000;

export const rowsOf = ({ db, generation, collection }: Table): MongoCollection<StoredRow> =>
  db.collection(physicalName(generation, collection));

export async function readVersioned(table: Table, ids: readonly string[]): Promise<Map<string, Versioned>> {
  if (ids.length === 0) return new Map();
  return byId(
    await rowsOf(table)
      .find({ _id: { $in: ids } }, { projection, batchSize })
      .toArray(),
  );
}

/** Reads the group's head after the rows, in the same round trip. A sender does this several times for each batch. */
export async function readWithHead(table: Table, ids: readonly string[]): Promise<Answer<Map<string, Versioned>>> {
  const stages = [{ $match: { _id: { $in: ids } } }, { $project: projection }, thenHead(groupOf(table.collection))];
  const found = await rowsOf(table).aggregate<StoredRow | { head: Head }>(stages, { batchSize }).toArray();
  return { value: byId(found.filter((each) => 'json' in each)), head: found.find((each) => 'head' in each)?.head };
}

function byId(stored: readonly StoredRow[]): Map<string, Versioned> {
  const found = stored.map(({ json, version }) => ({ row: JSON.parse(json) as Row, version }));
  return new Map(found.map((versioned) => [versioned.row.id, versioned]));
}

/** Stores each row unless one of the same or a later version is there. */
export async function writeRows(table: Table, writes: readonly Write[]): Promise<void> {
  if (writes.length === 0) return;
  const rows = rowsOf(table);
  const stored = writes.map((write) => toStored(table.collection, write));
  // Plain inserts and replacements cost the server far less than an upsert that compares, which is left for surprises.
  const operations = stored.map((document, place) =>
    writes[place]?.isNew
      ? { insertOne: { document } }
      : { replaceOne: { filter: { _id: document._id, version: { $lt: document.version } }, replacement: document } },
  );
  try {
    const { insertedCount, matchedCount } = await rows.bulkWrite(operations, { ordered: false });
    if (insertedCount + matchedCount === writes.length) return;
  } catch (error) {
    if (!(error instanceof MongoBulkWriteError && error.code === duplicateKey)) throw error;
  }
  await rows.bulkWrite(stored.map(putUnlessStale), { ordered: false });
}
