import assert from 'node:assert/strict';
import { join } from 'node:path';
import type { Sql } from '../../../adapters/outbound/sqlite/conditions.js';
import { type Database, openDatabase } from '../../../adapters/outbound/sqlite/database.js';
import { sqliteDocuments } from '../../../adapters/outbound/sqlite/documents.js';
import { openSqliteEventLog } from '../../../adapters/outbound/sqlite/event-log.js';
import { layOut } from '../../../adapters/outbound/sqlite/layout.js';
import { documentsSchema, sqliteRows } from '../../../adapters/outbound/sqlite/row-store.js';
import { countSql, findSql } from '../../../adapters/outbound/sqlite/select.js';
import { openSqliteStores } from '../../../adapters/outbound/sqlite/stores.js';
import { ledger } from '../../../projections/delivery/ledger.js';
import { documentContract } from './document-contract.js';
import { workingStateContract } from './working-state-contract.js';
import { eventLogContract } from './event-log-contract.js';
import { leaseContract } from './lease-contract.js';
import { populate, queueQuestions, realQueries } from './real-queries.js';
import { scratch } from './sqlite-files.js';

eventLogContract('SQLite', async () => {
  const { dir, keep, dispose } = scratch();
  const another = async () => keep(openSqliteEventLog(join(dir, 'events.sqlite')));
  return { log: await another(), another, dispose };
});

for (const contract of [documentContract, leaseContract, workingStateContract]) {
  contract('SQLite', async () => {
    const { dir, keep, dispose } = scratch();
    const { now } = Date;
    return {
      ours: keep(openSqliteStores(dir)),
      theirs: keep(openSqliteStores(dir)),
      setClockBack: async (ms) => (Date.now = () => now() - ms),
      dispose: () => ((Date.now = now), dispose()),
    };
  });
}

documentContract('SQLite, with every query on the reading thread', async () => {
  const { dir, keep, dispose } = scratch();
  const open = () => {
    const stores = keep(openSqliteStores(dir));
    return { ...stores, documents: keep(sqliteDocuments(dir, 0)) };
  };
  return { ours: open(), theirs: open(), dispose };
});

describe('SQLite: query plans', () => {
  let folder: ReturnType<typeof scratch>;
  let database: Database;
  before(async () => {
    folder = scratch();
    database = folder.keep(openDatabase(join(folder.dir, 'rows.sqlite'), documentsSchema));
    await populate(sqliteRows(database));
  });
  after(() => folder.dispose());

  for (const [name, index, ask] of queueQuestions) {
    it(`finds ${name} in the order of an index`, async () => {
      const asked: Sql[] = [];
      const approach = { sizes: new Map(), toll: () => 'true' };
      await ask({
        find: async (rows, query) => (asked.push(findSql(layOut(rows), query, 'rows', approach)), []),
      } as never);
      const [{ text, values }] = asked;
      const steps = await database.read(({ sql }) => sql<{ detail: string }>(`EXPLAIN QUERY PLAN ${text}`).all(values));
      const plan = steps.map(({ detail }) => detail).join('\n');
      assert.match(plan, new RegExp(`^SEARCH .*:${index}`));
      assert.doesNotMatch(plan, /TEMP B-TREE/);
    });
  }

  it('pages by id through rows that have an owner from the cursor, or by a narrower index', async () => {
    async function planOf(where) {
      const query = { where, orderBy: 'id', after: 'job-1/u-5', limit: 10 };
      const { text, values } = findSql(layOut(ledger), query, 'rows', { sizes: new Map(), toll: () => 'true' });
      const steps = await database.read(({ sql }) => sql<{ detail: string }>(`EXPLAIN QUERY PLAN ${text}`).all(values));
      return steps.map(({ detail }) => detail).join();
    }
    assert.match(await planOf([]), /^SEARCH owners [^,]*,SEARCH stored [^,]*id>\?\)$/);
    const early = [
      { field: 'job', eq: 'job-1' },
      { field: 'order', lt: '1' },
    ];
    assert.match(await planOf(early), /:job,order.*\.order<\?/);
  });

  for (const { name, index, collection, query } of realQueries) {
    it(`pages and counts ${name} by an index`, () =>
      database.read((connection) => {
        const layout = layOut(collection);
        const approach = { sizes: new Map(), toll: () => 'true' };
        const [page, count] = [
          findSql(layout, query, 'rows', approach),
          countSql(layout, query.where, [[]], approach),
        ].map(({ text, values }) => {
          const steps = connection.sql<{ detail: string }>(`EXPLAIN QUERY PLAN ${text}`).all(values);
          // The plan calls a side table by its alias.
          const driver = /("[^"]+") driver/.exec(text)?.[1] ?? '';
          return steps.map(({ detail }) => detail.replace('driver', driver)).join('\n');
        });
        assert.match(page, new RegExp(`SEARCH .*:${index}.*${query.orderBy}>\\?`), 'seeks to the cursor');
        assert.doesNotMatch(page, layout.owner ? /SCAN|TEMP B-TREE/ : /SCAN/);
        // An owner's rows are also together in the index of ids.
        assert.match(count, new RegExp(`(SEARCH "|COVERING INDEX ).*(:${index}|rows_1 \\(\\.${layout.owner?.field}=)`));
        assert.doesNotMatch(count, /SCAN (main$|")/m);
        if (!index.startsWith('terms'))
          assert.equal(count.match(/(SEARCH|SCAN) (?!owners)/g)?.length, 1, 'reads the index alone');
      }));
  }
});
