import type { Db, MongoClient } from 'mongodb';
import assert from 'node:assert/strict';
import { mongoDocuments } from '../../../adapters/outbound/mongodb/documents.js';
import type { DocumentStore } from '../../../application/ports/document-store.js';
import type { Collection } from '../../../projections/kernel/collection.js';
import { matches } from '../../../projections/kernel/filter.js';
import { newCheckpoint, put, type Thing } from './document-fixtures.js';

const counted: Collection<Thing> = {
  name: 'counted',
  fields: { kind: 'string', tags: 'strings' },
  indexes: [],
  totals: [['kind'], ['tags', 'kind']],
};

const storeOn = (db: Db) => mongoDocuments({ use: (work) => work(db), close: async () => {} });

/** A store that stops before its `step`th write until it is woken. Each half of a bulk write is a step. */
function freezingAt(db: Db, step: number) {
  let [wake, tell] = [() => {}, () => {}];
  const frozen = new Promise<void>((resolve) => (tell = resolve));
  const gate = async () => step-- === 0 && (tell(), await new Promise<void>((resolve) => (wake = resolve)));
  function collection(name: string) {
    const real = db.collection(name);
    return Object.assign(db.collection(name), {
      updateOne: (...args: Parameters<typeof real.updateOne>) => gate().then(() => real.updateOne(...args)),
      async bulkWrite(operations, options) {
        const total = { insertedCount: 0, matchedCount: 0 };
        for (const half of [operations.slice(0, 1), operations.slice(1)].filter(({ length }) => length > 0)) {
          const { insertedCount, matchedCount } = await gate().then(() => real.bulkWrite(half, options));
          total.insertedCount += insertedCount;
          total.matchedCount += matchedCount;
        }
        return total;
      },
    });
  }
  return { store: storeOn(Object.assign(Object.create(db), { collection })), frozen, wake: () => wake() };
}

export function totalsUnderFaults(client: () => MongoClient) {
  describe('running totals', () => {
    let db: Db;
    let store: DocumentStore;
    beforeEach(() => (store = storeOn((db = client().db('totals')))).reset(newCheckpoint()));

    const totals = async () => {
      const [{ name }] = await db.listCollections({ name: /counted\.totals/ }).toArray();
      return db.collection(name);
    };

    async function assertExact(tag: string) {
      const rows = await store.find(counted, { where: [], orderBy: 'id', limit: 1000 });
      const parts = [[], ...['a', 'b', 'c'].map((kind) => [{ field: 'kind', eq: kind }])];
      for (const where of [[], [{ field: 'tags', eq: tag }]]) {
        const expected = parts.map((part) => rows.filter((row) => matches(row, [...where, ...part])).length);
        assert.deepEqual(await store.countEach(counted, where, parts), expected);
      }
    }

    it('answers without the rows', async () => {
      await put(store, counted, [{ id: '1', kind: 'a' }]);
      const [{ name }] = await db.listCollections({ name: /counted_/ }).toArray();
      await db.dropCollection(name);
      assert.equal(await store.count(counted, [{ field: 'kind', eq: 'a' }]), 1);
    });

    it('stays exact when a projector stops at any write, its batch comes again, and it wakes', async () => {
      for (let step = 0, stopped = true; stopped; step++) {
        const tag = `tag-${step}`;
        const batch = (time: number, kinds: Record<string, string>) => {
          const version = `${1000 + step}.${time}`;
          const rows = Object.entries(kinds).map(([id, kind]) => ({ id: `${tag}/${id}`, kind, tags: [tag] }));
          return { to: version, puts: rows.map((row) => ({ collection: counted, version, row })) };
        };
        const write = async (through: DocumentStore, written: ReturnType<typeof batch>) =>
          through.write({ from: (await store.checkpoint())!, ...written });
        await write(store, batch(1, { x: 'a', y: 'a' }));

        const sleeper = freezingAt(db, step);
        const sleeping = write(sleeper.store, batch(3, { x: 'b', y: 'b', z: 'b' }));
        stopped = await Promise.race([sleeper.frozen.then(() => true), sleeping.then(() => false)]);
        const seen = await store.countEach(counted, [{ field: 'tags', eq: tag }], [[], [{ field: 'kind', eq: 'a' }]]);
        assert.match(seen.join(), /^(2,2|3,0)$/, 'a count sees all of a batch or none of it');

        // Its successor cuts the log into other batches, and goes on until no row is of the kind that the sleeper wrote.
        const later = [
          batch(2, { x: 'c' }),
          batch(3, { x: 'b', y: 'b', z: 'b' }),
          batch(4, { x: 'a', y: 'c', z: 'c' }),
        ];
        for (const each of later) {
          await write(store, each);
          await assertExact(tag);
        }
        sleeper.wake();
        assert.equal(await sleeping, !stopped);
        await assertExact(tag);
        assert.ok(stopped || step >= 7, `only ${step} writes were interrupted`);
      }
    });

    it('stays exact when a projector wakes after its rows were purged', async () => {
      await put(store, counted, [{ id: 'kept', kind: 'b' }]);
      const from = (await store.checkpoint())!;
      const batch = { from, to: '5', puts: [{ collection: counted, version: '5', row: { id: '1', kind: 'a' } }] };
      const sleeper = freezingAt(db, 2);
      const sleeping = sleeper.store.write(batch);
      await sleeper.frozen;
      await store.write(batch);
      const purges = [{ collection: counted, where: [{ field: 'kind', eq: 'a' }], version: '6' }];
      await store.write({ from: { ...from, position: '5' }, to: '6', puts: [], purges });
      sleeper.wake();
      await sleeping;
      await assertExact('none');
    });

    it('keeps no value that only an erased row had', async () => {
      await put(store, counted, [{ id: '1', kind: 'private', tags: ['private'] }]);
      await put(store, counted, [{ id: '1', erased: true }]);
      assert.doesNotMatch(JSON.stringify(await (await totals()).find().toArray()), /private/);
    });

    it('takes a batch that is larger than one document', async () => {
      await put(
        store,
        counted,
        [...'abcdef'].map((id) => ({ id, kind: 'a', text: 'я'.repeat(1_500_000) })),
      );
      assert.equal(await store.count(counted, []), 6);
    });
  });
}
