import { type Db, type Collection as MongoCollection, MongoBulkWriteError } from 'mongodb';
import type { Versioned } from '../../../application/ports/document-store.js';
import type { Collection, Row } from '../../../projections/kernel/collection.js';
import { physicalName, putUnlessStale, type StoredRow, toStored } from './rows.js';

/** A collection in one generation. */
export interface Table {
  db: Db;
  generation: string;
  collection: Collection;
}

/** `isNew` is the writer's belief, which only chooses the quicker way. */
export type Write = Versioned & { isNew: boolean };

const duplicateKey = 11_000;

export const rowsOf = ({ db, generation, collection }: Table): MongoCollection<StoredRow> =>
  db.collection(physicalName(generation, collection));

export async function readVersioned(table: Table, ids: readonly string[]): Promise<Map<string, Versioned>> {
  if (ids.length === 0) return new Map();
  const options = { projection: { _id: 0, json: 1, version: 1 }, batchSize: 2000 };
  const stored = await rowsOf(table)
    .find({ _id: { $in: ids } }, options)
    .toArray();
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
