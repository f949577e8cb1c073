import fc from 'fast-check';
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { audienceInput } from '../../../adapters/inbound/http/api/audiences/schemas.js';
import { openDatabase } from '../../../adapters/outbound/sqlite/database.js';
import { documentsSchema, sqliteRows } from '../../../adapters/outbound/sqlite/row-store.js';
import { measure } from '../../../adapters/outbound/sqlite/driver.js';
import { layOut } from '../../../adapters/outbound/sqlite/layout.js';
import { findSql } from '../../../adapters/outbound/sqlite/select.js';
import type { FieldCondition } from '../../../domain/audiences/audience.js';
import { blankDetails } from '../../../domain/people/subscriber.js';
import { audienceFilter } from '../../../projections/audiences/segment.js';
import type { Filter } from '../../../projections/kernel/collection.js';
import { matches } from '../../../projections/kernel/filter.js';
import { sortable } from '../../../projections/kernel/page.js';
import { subscriberRow } from '../../../projections/people/subscriber-projection.js';
import { markTerm, nameConditions } from '../../../projections/people/subscriber-terms.js';
import { subscribers } from '../../../projections/people/subscribers.js';
import { newCheckpoint, put } from '../../contracts/stores/document-fixtures.js';
import { scratch } from '../../contracts/stores/sqlite-files.js';
import { eachWithPeople } from './support.js';

const having = (x: FieldCondition) => ({ everyone: true, segment: { fields: { x } } }) as const;

describe('a condition on a custom field', () => {
  const t = eachWithPeople();
  const select = (x: FieldCondition) => t.select(having(x));

  it('is equal, one of, or present', async () => {
    const long = 'я'.repeat(500);
    await t.import(`id,x,xy\na,3,\nb,03,\nc,Казань,\nd,,3\ne,${long}1,\nf,${long}2,`);
    await t.save({ id: 'g', fields: { x: 3 } });
    await t.save({ id: 'h', fields: { x: '' } });
    assert.equal(await select(3), 'a g');
    assert.equal(await select(`${long}2`), 'f');
    assert.equal(await select({ in: ['03', 'Казань', 'Тверь'] }), 'b c');
    assert.equal(await select({ present: true }), 'a b c e f g');
    assert.equal(await select({ present: false }), 'd h');
  });

  it('finds text that reads as a number', async () => {
    await t.import('id;x\na;-5\nb;0\nc;9\nd;10,5\ne;1 200\nf;1,200.50\ng;many\nh;2026-01-01');
    assert.equal(await select({ min: 9, max: 10.5 }), 'c d');
    assert.equal(await select({ max: 0 }), 'a b');
    assert.equal(await select({ min: '1200' }), 'e f');
  });

  it('finds text that reads as a date, and takes a last day whole', async () => {
    await t.import(
      'id,x\na,1969-07-20\nb,01.03.2026\nc,2026-03-31 23:59\nd,2026-04-01T02:00:00+03:00\ne,2026-04-01\nf,31.02.2026\ng,5',
    );
    assert.equal(await select({ min: '2026-03-01', max: '31.03.2026' }), 'b c d');
    assert.equal(await select({ max: '2026-03-01T00:00:00Z' }), 'a b');
  });

  it('orders any numbers as numbers', () => {
    const number = fc.oneof(fc.integer({ min: -20, max: 20 }), fc.double({ noNaN: true, noDefaultInfinity: true }));
    fc.assert(
      fc.property(number, number, number, (x, min, max) => {
        const row = subscriberRow('a', { ...blankDetails, fields: { x } });
        return matches(row, audienceFilter(having({ min, max }), 0)) === (min <= x && x <= max);
      }),
      { numRuns: 2000 },
    );
  });

  it('is refused when it cannot be read', () => {
    const bad = [
      {},
      { in: [] },
      { min: 'soon' },
      { min: 2, max: 1 },
      { min: 1, max: '2026-01-01' },
      { in: [1], min: 1 },
      null,
    ];
    for (const x of bad) {
      const { error } = audienceInput.safeParse(having(x as FieldCondition));
      assert.equal(error?.issues[0]?.path.slice(0, 3).join('.'), 'segment.fields.x', JSON.stringify(x));
    }
    assert.ok(audienceInput.safeParse({ ...having({ min: '2026-01-01' }), excludeLists: ['a'] }).success);
    assert.ok(!audienceInput.safeParse({ excludeLists: ['a'] }).success);
  });
});

describe('finding people', () => {
  const t = eachWithPeople();
  const file = [
    'id,name,email,telegram_id,role,leader_id,funnel_stage,city',
    'a,Анна-Мария Ёлкина,Anna@example.org,17,leader,,1,Казань',
    'b,Мария Петрова,,,,a,2,',
    'мар,Пётр,,,,a,2,',
  ].join('\n');
  const find = (q: string, more = '') => t.ids(`/subscribers?q=${encodeURIComponent(q)}${more}`);

  it('goes by id, address, or the start of any word of the name', async () => {
    await t.import(file);
    const found = {
      мар: 'a b мар',
      'МАРИЯ пет': 'b',
      елк: 'a',
      ария: '',
      'anna@EXAMPLE.org': 'a',
      17: 'a',
      b: 'b',
      '%': '',
    };
    for (const [q, ids] of Object.entries(found)) assert.equal(await find(q), ids, q);
    assert.equal(await find('мар', '&role=member'), 'b мар');
    assert.equal(await t.ids('/subscribers?role=leader'), 'a');
    const { nextCursor } = await t.ok('GET', `/subscribers?q=${encodeURIComponent('мар')}&limit=2`);
    assert.equal(await find('мар', `&cursor=${nextCursor}`), 'мар');
  });

  it('goes by the start of an email, of a word in it, or of its domain', async () => {
    await t.import('id,email\na,olga.petrova+news@Club.example\nb,petrov@mail.example');
    const found = { olga: 'a', PETROV: 'a b', 'petrova+news@cl': 'a', 'club.ex': 'a', '@mail.example': 'b', '@': '' };
    for (const [q, ids] of Object.entries(found)) assert.equal(await find(q), ids, q);
  });

  it('finds nothing of the erased', async () => {
    await t.import(file);
    await t.ok('POST', '/subscribers/a/erase');
    for (const q of ['анна', 'a', '17']) assert.equal(await find(q), '');
    assert.deepEqual((await t.get('a')).terms, []);
  });

  it('knows the fields and the funnel', async () => {
    await t.import(file);
    assert.deepEqual((await t.ok('GET', '/fields')).items, [{ name: 'city' }]);
    assert.deepEqual(await t.ok('GET', '/funnel?leaderId=a'), { total: 2, stages: [{ stage: 2, count: 2 }] });
    assert.equal((await t.ok('GET', '/funnel')).total, 3);
  });
});

describe('SQLite: query plans for terms', () => {
  const filters: Record<string, Filter> = {
    'one of': audienceFilter(having({ in: [1, 2] }), 0),
    present: audienceFilter(having({ present: true }), 0),
    'a range': audienceFilter(having({ min: 1, max: 2 }), 0),
    'a name': [...nameConditions('n12'), { field: 'erased', eq: false }],
    'a status': [{ field: 'terms', eq: markTerm('bounced') }],
  };

  it('seek into an index, and scan nothing', async () => {
    const folder = scratch();
    try {
      const database = folder.keep(openDatabase(join(folder.dir, 'rows.sqlite'), documentsSchema));
      const documents = sqliteRows(database);
      await documents.reset(newCheckpoint());
      const rows = Array.from({ length: 2000 }, (_, n) =>
        subscriberRow(`u-${n}`, { ...blankDetails, joinKey: sortable(n), name: `n${n}`, fields: { x: n % 100 } }),
      );
      await put(documents, subscribers, rows);
      for (const [name, where] of Object.entries(filters)) {
        const layout = layOut(subscribers);
        const sizes = await measure(layout, where, 1000, ({ text, values }) =>
          database.read(({ sql }) => sql<unknown[]>(text).raw().all(values)),
        );
        const plan = await database.read((connection) => {
          const query = { where, orderBy: 'joinKey', after: sortable(1000), limit: 10 };
          const { text, values } = findSql(layout, query, 'rows', { sizes, toll: () => 'true' });
          return connection
            .sql<{ detail: string }>(`EXPLAIN QUERY PLAN ${text}`)
            .all(values)
            .map(({ detail }) => detail)
            .join('\n');
        });
        assert.match(plan, /SEARCH .* USING PRIMARY KEY \(\.(terms|filled)[=>]/, name);
        assert.doesNotMatch(plan, /SCAN|SEARCH main USING .*INDEX/, name);
      }
    } finally {
      await folder.dispose();
    }
  });
});
