import type { Collection, Db, Document } from 'mongodb';
import { randomUUID } from 'node:crypto';
import type { WorkingState } from '../../../application/ports/working-state.js';
import type { HeldLease, LeaseStore } from '../../../application/ports/lease-store.js';
import type { Database } from './database.js';

interface Entry {
  _id: string;
}

/** Shorter than a lease, so that its holder learns of an outage in time. */
const briefly = <T>(database: Database, work: (db: Db) => Promise<T>): Promise<T> => database.use(work, 4000);

const leases = (db: Db): Collection<Entry & HeldLease> => db.collection('leases');
const entries = (db: Db): Collection<Entry & { json: string; version: string }> => db.collection('drafts');

// `$$NOW` is the server's clock. An upsert's filter may not use it, so the conditions are part of the updates.
const live = { $gt: ['$expiresAt', '$$NOW'] };
const upsert = { upsert: true, returnDocument: 'after' } as const;

const replaceIf = (condition: Document, fields: Document, ttlMs: number): Document[] => {
  const entry = { $mergeObjects: [{ _id: '$_id', expiresAt: { $add: ['$$NOW', ttlMs] } }, { $literal: fields }] };
  return [{ $replaceWith: { $cond: [condition, entry, '$$ROOT'] } }];
};

export async function removeExpiredInTime(db: Db): Promise<void> {
  for (const expiring of [leases(db), entries(db)])
    await expiring.createIndexes([{ key: { expiresAt: 1 }, expireAfterSeconds: 0 }]);
}

export function mongoLeases(database: Database): LeaseStore {
  return {
    acquire: (name, holder, ttlMs, note) =>
      briefly(database, async (db) => {
        const available = { $or: [{ $not: [live] }, { $eq: ['$holder', { $literal: holder }] }] };
        const take = replaceIf(available, { holder, note, termMs: ttlMs }, ttlMs);
        if ((await leases(db).findOneAndUpdate({ _id: name }, take, upsert))?.holder === holder) return true;
        const withinTerm = { $min: ['$expiresAt', { $add: ['$$NOW', { $ifNull: ['$termMs', ttlMs] }] }] };
        const ofKnownTerm = { $or: [{ _id: name }, { termMs: { $exists: true } }] };
        await leases(db).updateMany(ofKnownTerm, [{ $set: { expiresAt: withinTerm } }]);
        return false;
      }),
    async release(name, holder) {
      await briefly(database, (db) => leases(db).deleteOne({ _id: name, holder }));
    },
    async inspect(name) {
      const latest = { $add: ['$$NOW', '$termMs', '$termMs'] };
      const held = { $and: [live, { $lte: ['$expiresAt', { $ifNull: [latest, '$expiresAt'] }] }] };
      const lease = await briefly(database, (db) => leases(db).findOne({ _id: name, $expr: held }));
      return lease ? { holder: lease.holder, note: lease.note } : undefined;
    },
  };
}

export function mongoWorkingState(database: Database): WorkingState {
  return {
    async get(key) {
      const entry = await briefly(database, (db) => entries(db).findOne({ _id: key, $expr: live }));
      return entry ? { value: JSON.parse(entry.json) as unknown, version: entry.version } : undefined;
    },
    async put(key, value, expectedVersion, ttlMs) {
      const entry = { json: JSON.stringify(value ?? null), version: randomUUID() };
      const stored = await briefly(database, (db) =>
        expectedVersion === undefined
          ? entries(db).findOneAndUpdate({ _id: key }, replaceIf({ $not: [live] }, entry, ttlMs), upsert)
          : entries(db).findOneAndUpdate({ _id: key, version: expectedVersion }, replaceIf(live, entry, ttlMs), {
              returnDocument: 'after',
            }),
      );
      return stored?.version === entry.version ? entry.version : undefined;
    },
    async delete(key) {
      await briefly(database, (db) => entries(db).deleteOne({ _id: key }));
    },
  };
}
