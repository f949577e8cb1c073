import { type Db, MongoServerError } from 'mongodb';
import type { Batch, DocumentStore, Versioned } from '../../../application/ports/document-store.js';
import {
  type Collection,
  type Group,
  groupOf,
  keyOf,
  type Query,
  type Row,
} from '../../../projections/kernel/collection.js';
import { countBy, countEach } from './counts.js';
import type { Database } from './database.js';
import { unavailable } from './faults.js';
import {
  advance,
  dropLeftovers,
  dropNext,
  type Head,
  headOf,
  headWith,
  sources,
  start,
  switchToNext,
} from './generations.js';
import { abandonTotals, totalsTable, writeCounted } from './journal.js';
import { indexesOf, toCount, toFind } from './rows.js';
import { type Answer, readWithHead, rowsOf, type Table, writeRows } from './table.js';

const readAttempts = 4;

export function mongoDocuments(database: Database): DocumentStore {
  const lastSeen = new Map<Group, { epoch: string; generation: string }>();
  /** By generation, the collections whose indexes this process has made. It gains an entry with each rebuild. */
  const indexed = new Map<string, Set<string>>();

  /** The generation is checked after the read: only then is it certain that nothing was dropped under it. */
  function readChecked<T>(
    collection: Collection,
    query: (table: Table) => Promise<Answer<T>>,
    epoch?: string,
  ): Promise<T> {
    const group = groupOf(collection);
    async function current(db: Db, head?: Head): Promise<string> {
      const { live, next } = head ?? (await headOf(db, group)) ?? {};
      if (live) lastSeen.set(group, live);
      const wanted = epoch === undefined ? live : [live, next].find((each) => each?.epoch === epoch);
      return wanted?.generation ?? 'none';
    }
    return database.use(async (db) => {
      const seen = lastSeen.get(group);
      let generation = seen && seen.epoch === (epoch ?? seen.epoch) ? seen.generation : await current(db);
      for (let attempt = 0; attempt < readAttempts; attempt++) {
        const answer = query({ db, generation, collection });
        const answered = await answer.catch((error: unknown) => {
          if (!(error instanceof MongoServerError)) throw error; // A drop makes the server fail the query.
          return undefined;
        });
        const now = await current(db, answered?.head);
        if (now === generation) return (await answer).value;
        generation = now;
      }
      throw unavailable('the read models are being replaced again and again');
    });
  }

  const read = <T>(collection: Collection, query: (table: Table) => Promise<T>): Promise<T> =>
    readChecked(collection, async (table) => ({ value: await query(table) }));

  const getVersioned = (
    collection: Collection,
    ids: readonly string[],
    epoch?: string,
  ): Promise<Map<string, Versioned>> => readChecked(collection, (table) => readWithHead(table, ids), epoch);

  async function getMany<R extends Row>(collection: Collection<R>, ids: readonly string[]): Promise<Map<string, R>> {
    return new Map(Array.from(await getVersioned(collection, ids), ([id, { row }]) => [id, row as R]));
  }

  async function putRows(db: Db, generation: string, puts: Batch['puts']): Promise<void> {
    // A process that died may have left the collections of a generation that it had dropped.
    if (!indexed.has(generation)) await dropLeftovers(db);
    const names = indexed.get(generation) ?? new Set<string>();
    indexed.set(generation, names);
    const writes = Array.from(new Set(puts.map((put) => put.collection)), async (collection) => {
      const table = { db, generation, collection };
      for (const each of collection.totals ? [table, totalsTable(table)] : [table]) {
        const [rows, indexes] = [rowsOf(each), indexesOf(each.collection)];
        if (indexes.length > 0 && !names.has(rows.collectionName)) await rows.createIndexes(indexes);
        names.add(rows.collectionName);
      }
      const own = puts
        .filter((put) => put.collection === collection)
        .map(({ row, version, replaces }) => ({ row, version, isNew: !replaces }));
      await (collection.totals ? writeCounted : writeRows)(table, own);
    });
    await Promise.all(writes);
  }

  async function write(db: Db, { from, to, puts, purges = [] }: Batch): Promise<boolean> {
    const head = await headWith(db, from.epoch);
    const role = head?.live?.epoch === from.epoch ? 'live' : 'next';
    const own = head?.[role];
    if (own?.source !== from.source || own.position !== from.position) return false;
    const erased = puts.filter(({ row }) => row.erased);
    const next = role === 'live' && erased.length > 0 ? head?.next : undefined;
    try {
      for (const { collection, where, version } of purges) {
        const older = { ...toCount(collection, where), version: { $lt: version } };
        const table = { db, generation: own.generation, collection };
        if (collection.totals) await abandonTotals(table);
        await rowsOf(table).deleteMany(older);
      }
      if (next) await putRows(db, next.generation, erased);
      await putRows(db, own.generation, puts);
    } catch (error) {
      // Dropping a collection in mid-write fails the write; the checkpoint below then says so.
      if (!(error instanceof MongoServerError) || (await headWith(db, from.epoch))) throw error;
    }
    const advanced = await advance(db, role, from, to);
    if (!advanced || next) await dropLeftovers(db);
    return advanced;
  }

  async function find<R extends Row>(collection: Collection<R>, query: Query): Promise<R[]> {
    const { filter, options } = toFind(collection, query);
    if (query.limit === 0) return []; // To MongoDB, 0 means no limit.
    const stored = await read(collection, (table) => rowsOf(table).find(filter, options).toArray());
    return stored.map(({ json }) => JSON.parse(json) as R);
  }

  return {
    server: 'MongoDB',
    getVersioned,
    getMany,
    get: async (collection, id) => (await getMany(collection, [id])).get(id),
    find,
    findKeys: async (collection, query) => (await find(collection, query)).map((row) => keyOf(row, query)),
    count: async (collection, where) => (await read(collection, (table) => countEach(table, where, [[]])))[0] ?? 0,
    countEach: (collection, where, parts) => read(collection, (table) => countEach(table, where, parts)),
    countBy: (collection, where, field) => read(collection, (table) => countBy(table, where, field)),
    async checkpoint(group = 'sending', role = 'live') {
      const found = (await database.use((db) => headOf(db, group)))?.[role];
      return found && { source: found.source, epoch: found.epoch, position: found.position };
    },
    write: (batch) => database.use((db) => write(db, batch)),
    reset: (checkpoint, group = 'sending') => database.use((db) => start(db, checkpoint, group, 'live')),
    startNext: (checkpoint, group) => database.use((db) => start(db, checkpoint, group, 'next')),
    switchToNext: (epoch) => database.use((db) => switchToNext(db, epoch)),
    dropNext: (epoch) => database.use((db) => dropNext(db, epoch)),
    sources: () => database.use(sources),
    close: () => database.close(),
  };
}
