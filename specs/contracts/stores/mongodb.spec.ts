import { type Db, type Document, MongoClient } from 'mongodb';
import assert from 'node:assert/strict';
import { inspect } from 'node:util';
import { generationOf } from '../../../adapters/outbound/mongodb/rows.js';
import { type MongoStores, openMongoStores } from '../../../adapters/outbound/mongodb/stores.js';
import { StoreUnavailable } from '../../../application/ports/store-unavailable.js';
import type { Audience } from '../../../domain/audiences/audience.js';
import { audienceFilter } from '../../../projections/audiences/segment.js';
import { indexedFields } from '../../../projections/people/subscriber-terms.js';
import { subscribers } from '../../../projections/people/subscribers.js';
import { howToGetMongod, type Mongod, startMongod } from '../../support/mongod.js';
import { missingService } from '../../support/needs.js';
import { until } from '../../support/until.js';
import { documentContract } from './document-contract.js';
import { newCheckpoint, put, things } from './document-fixtures.js';
import { workingStateContract } from './working-state-contract.js';
import { leaseContract } from './lease-contract.js';
import { totalsUnderFaults } from './mongodb-totals.js';
import { populate, population, queueQuestions, realQueries } from './real-queries.js';

describe('MongoDB URLs', () => {
  it('refuses a malformed one without repeating its password', () => {
    for (const url of ['mongodb://user:hunter2@', 'mongodb://user:hunter2@127.0.0.1:x/', 'user:hunter2@127.0.0.1']) {
      assert.throws(
        () => openMongoStores(url),
        (error) => /URL is not valid/.test(String(error)) && !inspect(error).includes('hunter2'),
      );
    }
  });
});

for (const replicaSet of [false, true]) {
  describe(`MongoDB, ${replicaSet ? 'a replica set' : 'standalone'}`, () => {
    let mongod: Mongod;
    let raw: MongoClient;
    const clients: MongoStores[] = [];
    const open = (url: string) => clients[clients.push(openMongoStores(url)) - 1];
    const closeClients = async () => void (await Promise.all(clients.splice(0).map((client) => client.close())));

    before(async function () {
      mongod = (await startMongod({ replicaSet })) ?? missingService(this, 'mongod', howToGetMongod);
      raw = new MongoClient(mongod.url());
    });
    afterEach(closeClients);
    after(async () => {
      await raw?.close();
      await mongod?.dispose();
    });

    for (const contract of [documentContract, leaseContract, workingStateContract]) {
      contract('MongoDB', async () => {
        // Emptying one database is much quicker than making a new one for each spec.
        for (const name of ['meta', 'leases', 'drafts']) await raw.db('contract').collection(name).deleteMany();
        return {
          ours: open(mongod.url('contract')),
          theirs: open(mongod.url('contract')),
          // The server's clock is out of reach, so what it stored is moved forward instead.
          setClockBack: (ms) =>
            raw
              .db('contract')
              .collection('leases')
              .updateMany({}, [{ $set: { expiresAt: { $add: ['$expiresAt', ms] } } }]),
          dispose: closeClients,
        };
      });
    }

    it('keeps the last acknowledged write through a crash of the server', async () => {
      for (const round of replicaSet ? ['a'] : ['a', 'b', 'c']) {
        const { workingState } = open(mongod.url('crash'));
        let version;
        for (let value = 0; value < 5; value++) version = await workingState.put(round, value, version, 600_000);
        await mongod.stop();
        await mongod.start();
        assert.deepEqual(await open(mongod.url('crash')).workingState.get(round), { value: 4, version });
      }
    });
    if (replicaSet) return;

    totalsUnderFaults(() => raw);

    it('uses the database of the URL, or vestnik', async () => {
      const bare = mongod.url('');
      const urls = [bare, bare.slice(0, -1), `${bare}?appName=a/b`, mongod.url('test')];
      for (const url of urls) await open(url).leases.acquire(url, 'a', 600_000, '');
      const counts = ['vestnik', 'test'].map((name) => raw.db(name).collection('leases').countDocuments());
      assert.deepEqual(await Promise.all(counts), [3, 1]);
    });

    it('has the server remove expired drafts', async () => {
      await open(mongod.url()).workingState.put('key', 1, undefined, 600_000);
      const workingState = raw.db().collection('drafts');
      assert.ok((await workingState.findOne())?.expiresAt instanceof Date);
      assert.equal((await workingState.indexes()).find(({ key }) => key.expiresAt)?.expireAfterSeconds, 0);
    });

    it('refuses a database in a newer format', async () => {
      await raw
        .db('newer')
        .collection<{ _id: string; version: number }>('meta')
        .insertOne({ _id: 'format', version: 99 });
      await assert.rejects(open(mongod.url('newer')).documents.checkpoint(), {
        name: 'Error',
        message: /newer Vestnik/,
      });
    });

    it('names a refused login, but not the password', async () => {
      const { documents } = open(mongod.url().replace('//', '//user:hunter2@'));
      await assert.rejects(
        documents.checkpoint(),
        (error) =>
          error instanceof StoreUnavailable &&
          /Authentication/.test(error.message) &&
          !inspect(error).includes('hunter2'),
      );
    });

    it('hides what a frozen writer leaves after a reset, drops it with the next, and drops nothing foreign', async () => {
      const db = raw.db('leftovers');
      const { documents } = open(mongod.url('leftovers'));
      const names = async () => (await db.listCollections().toArray()).map(({ name }) => name);
      await db.collection('rows.of.another.program').insertOne({});
      await documents.reset(newCheckpoint());
      await put(documents, things, [{ id: 'a' }]);
      const [old] = (await names()).filter((name) => name.includes('.things_'));
      const rows = await db.collection(old).find().toArray();
      assert.equal(await documents.count(things, []), 1);

      await open(mongod.url('leftovers')).documents.reset(newCheckpoint());
      await db.collection(old).insertMany(rows);
      assert.equal(await documents.count(things, []), 0);
      await documents.reset(newCheckpoint());
      assert.deepEqual((await names()).sort(), ['drafts', 'leases', 'meta', 'rows.of.another.program']);
    });

    it('knows of the rows that format 1 left, and drops them at the first reset', async () => {
      const db = raw.db('format1');
      await db
        .collection('meta')
        .insertOne({ _id: 'checkpoint', source: 'format 1', generation: '0123456789ab' } as never);
      await db.collection('rows.0123456789ab.things_00000000').insertOne({});
      const { documents } = open(mongod.url('format1'));
      assert.deepEqual([await documents.sources(), await documents.checkpoint()], [['format 1'], undefined]);
      await documents.reset(newCheckpoint(), 'deals');
      assert.deepEqual(
        (await db.listCollections().toArray()).filter(({ name }) => generationOf(name)),
        [],
      );
      assert.equal(await db.collection('meta').findOne({ _id: 'checkpoint' } as never), null);
    });

    describe('query plans', () => {
      let db: Db;
      before(async () => {
        await populate(open(mongod.url('plans')).documents);
        db = raw.db('plans');
        await db.command({ profile: 2 });
      });

      /** What the server's profiler recorded of the latest such command on a read model. */
      async function profiled(command: string, of = db): Promise<Document> {
        const filter = { [`command.${command}`]: /^rows\./ };
        const entry = await of.collection('system.profile').findOne(filter, { sort: { $natural: -1 } });
        assert.ok(entry);
        return { ...entry, plan: entry.planSummary.replace(/f_|: 1| /g, '') };
      }

      for (const [name, index, ask] of queueQuestions) {
        it(`finds ${name} without reading the backlog`, async () => {
          await ask(open(mongod.url('plans')).documents);
          const page = await profiled('find');
          assert.match(page.plan, new RegExp(`^IXSCAN{${index}`));
          assert.ok(!page.hasSortStage && page.keysExamined < 20, inspect(page));
        });
      }

      it('counts by a field’s value in a list or a structure without fetching a row', async () => {
        const people = Array.from({ length: 300 }, (_, n) => ({
          ...indexedFields({ plan: `plan ${n % 3}` }),
          ...{
            id: `planned-${n}`,
            erased: false,
            leaders: ['boss', `parent ${n}`],
            lists: n % 2 ? ['odd', 'all'] : ['all'],
          },
          ...{ funnelStage: n % 5, activeAt: n },
        }));
        const store = open(mongod.url('elements')).documents;
        await store.reset(newCheckpoint());
        await put<{ id: string }>(store, subscribers, people);
        await raw.db('elements').command({ profile: 2 });
        const fields = { plan: 'plan 1' };
        const audiences: [Audience, number][] = [
          [{ leaderId: 'boss', segment: { fields } }, 100],
          [{ lists: ['odd'], segment: { fields, inactiveDays: 1 } }, 25],
          [{ lists: ['all'], excludeLists: ['odd'], segment: { fields } }, 50],
          [{ everyone: true, segment: { anyOf: [{ fields }, { funnelStageMin: 4 }, { role: 'leader' }] } }, 140],
        ];
        for (const [audience, count] of audiences) {
          assert.equal(await store.count(subscribers, audienceFilter(audience, 86_400_000 + 150)), count);
          const { docsExamined, plan, nreturned } = await profiled('aggregate', raw.db('elements'));
          assert.deepEqual([docsExamined, plan.includes('terms#counted')], [0, true], JSON.stringify(audience));
          assert.ok(nreturned <= 5, `${nreturned} groups`);
        }
      });

      for (const { name, index, collection, query } of realQueries) {
        it(`pages and counts ${name} by an index`, async () => {
          const { documents } = open(mongod.url('plans'));
          assert.equal((await documents.find(collection, query)).length, query.limit);
          const page = await profiled('find');
          const matching = await documents.count(collection, query.where);
          const count = await profiled('aggregate');
          assert.match(page.plan, new RegExp(`^IXSCAN{${index}`));
          assert.match(count.plan, new RegExp(`^(IXSCAN|COUNT_SCAN){(${index}|"?activeAt#range|terms#counted)`));
          assert.ok(!page.hasSortStage && page.keysExamined < population / 10, inspect(page));
          assert.ok(count.docsExamined <= matching, inspect(count));
        });
      }
    });

    describe('outages', () => {
      it('starts while the server is down, recovers by itself, and keeps what was acknowledged', async () => {
        const early = open(mongod.url('outage'));
        const version = await early.workingState.put('key', 1, undefined, 600_000);
        await mongod.stop();
        const late = open(mongod.url('outage'));
        const calls = [early, late].flatMap(({ documents, leases, workingState }) => [
          documents.count(things, []),
          leases.acquire('lane', 'a', 1000, ''),
          workingState.get('key'),
        ]);
        await Promise.all(calls.map((call) => assert.rejects(call, StoreUnavailable)));
        await mongod.start();
        for (const { workingState } of [early, late]) {
          const draft = await until(() =>
            workingState.get('key').catch((error) => assert.ok(error instanceof StoreUnavailable)),
          );
          assert.deepEqual(draft, { value: 1, version });
        }
      });

      it('gives up on a server that has gone silent, and can still be closed', async () => {
        const { leases } = open(mongod.url('outage'));
        await leases.acquire('silent', 'a', 600_000, '');
        const thaw = mongod.freeze();
        const calls = [leases.acquire('silent', 'a', 600_000, ''), open(mongod.url('outage')).documents.checkpoint()];
        await Promise.all(calls.map((call) => assert.rejects(call, StoreUnavailable)))
          .then(closeClients)
          .finally(thaw);
      });
    });
  });
}
