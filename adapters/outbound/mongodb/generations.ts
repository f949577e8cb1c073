import type { Db, Document, Collection as MongoCollection } from 'mongodb';
import type { Checkpoint, Role } from '../../../application/ports/document-store.js';
import { type Group, groups } from '../../../projections/kernel/collection.js';
import { generationOf, newGeneration } from './rows.js';

/**
 * A generation's name is part of its collections' names. A writer that slept through a reset or a switch therefore
 * writes where nobody reads, with no need for a transaction.
 */
export interface Generation extends Checkpoint {
  generation: string;
}

/** One document holds both of a group's generations, so that one update can compare and switch them. */
export type Head = { _id: string } & Partial<Record<Role, Generation>>;

const headId = (group: Group): string => `checkpoints.${group}`;
const anyHead = { _id: { $in: groups.map(headId) } };
const format1Id = { _id: 'checkpoint' };

const heads = (db: Db): MongoCollection<Head> => db.collection('meta');

export const headOf = (db: Db, group: Group): Promise<Head | null> => heads(db).findOne({ _id: headId(group) });

/** A last stage of an aggregation, which reads the group's head after the rows and gives it as `{ head }`. */
export const thenHead = (group: Group): Document => ({
  $unionWith: { coll: 'meta', pipeline: [{ $match: { _id: headId(group) } }, { $replaceWith: { head: '$$ROOT' } }] },
});

export const headWith = (db: Db, epoch: string): Promise<Head | null> =>
  heads(db).findOne({ ...anyHead, $or: [{ 'live.epoch': epoch }, { 'next.epoch': epoch }] });

/** The rows are durable by now, so a checkpoint that a crash loses only brings their batch again. That saves a sync. */
const unsynced = { writeConcern: { w: 1, journal: false } };

export async function advance(db: Db, role: Role, from: Checkpoint, to: string): Promise<boolean> {
  const at = { ...anyHead, [`${role}.epoch`]: from.epoch, [`${role}.position`]: from.position };
  return (await heads(db).updateOne(at, { $set: { [`${role}.position`]: to } }, unsynced)).matchedCount > 0;
}

export async function start(db: Db, { source, epoch, position }: Checkpoint, group: Group, role: Role): Promise<void> {
  const started = { [role]: { source, epoch, position, generation: newGeneration() } };
  const id = { _id: headId(group) };
  if (role === 'next') await heads(db).updateOne(id, { $set: started }, { upsert: true });
  else {
    await heads(db).deleteOne(format1Id);
    await heads(db).replaceOne(id, started, { upsert: true });
  }
  await dropLeftovers(db);
}

export async function switchToNext(db: Db, epoch: string): Promise<boolean> {
  const { matchedCount } = await heads(db).updateOne(
    { ...anyHead, 'next.epoch': epoch, $expr: { $gte: ['$next.position', '$live.position'] } },
    [{ $set: { live: '$next' } }, { $unset: 'next' }],
  );
  if (matchedCount > 0) await dropLeftovers(db);
  return matchedCount > 0;
}

export async function dropNext(db: Db, epoch: string): Promise<void> {
  await heads(db).updateOne({ ...anyHead, 'next.epoch': epoch }, { $unset: { next: true } });
  await dropLeftovers(db);
}

async function allGenerations(db: Db): Promise<Generation[]> {
  const format1 = await db.collection<Generation & { _id: string }>('meta').findOne(format1Id);
  const current = (await heads(db).find(anyHead).toArray()).flatMap(({ live, next }) => [live, next]);
  return [format1, ...current].flatMap((each) => each ?? []);
}

const collectionNames = async (db: Db): Promise<string[]> =>
  (await db.listCollections({}, { nameOnly: true }).toArray()).map(({ name }) => name);

/** A collection is made by its first row. */
export async function sources(db: Db): Promise<string[]> {
  const filled = new Set((await collectionNames(db)).map(generationOf));
  return (await allGenerations(db)).filter(({ generation }) => filled.has(generation)).map(({ source }) => source);
}

export async function dropLeftovers(db: Db): Promise<void> {
  // Listed first: a generation that someone starts after the listing cannot then be taken for an old one.
  const names = await collectionNames(db);
  const kept = new Set((await allGenerations(db)).map(({ generation }) => generation));
  for (const name of names) {
    const generation = generationOf(name);
    if (generation !== undefined && !kept.has(generation)) await db.dropCollection(name);
  }
}
