import fc from 'fast-check';
import assert from 'node:assert/strict';
import type { Checkpoint, DocumentStore } from '../../../application/ports/document-store.js';
import { audienceFilter } from '../../../projections/audiences/segment.js';
import type { Collection } from '../../../projections/kernel/collection.js';
import { matches } from '../../../projections/kernel/filter.js';
import { sortable } from '../../../projections/kernel/page.js';
import { indexedFields } from '../../../projections/people/subscriber-terms.js';
import { subscribers } from '../../../projections/people/subscribers.js';
import {
  anyCondition,
  anyFields,
  anyParcel,
  anyParcelCondition,
  newCheckpoint,
  parcels,
  put,
  type Thing,
  things,
} from './document-fixtures.js';
import { countsAsItChooses } from './engagement-counts.js';
import { awkwardJson, eachWith, type OpenStores } from './stores-under-test.js';

const all = { where: [], orderBy: 'id', limit: 100 };
const at = (version: string, row: Thing) => ({ collection: things, version, row });

export function documentContract(name: string, open: OpenStores) {
  describe(`${name}: the document contract`, () => {
    let ours: DocumentStore;
    let theirs: DocumentStore;
    let from: Checkpoint;
    eachWith(open, 'documents', (...clients) => ([ours, theirs] = clients));

    it('is empty before the first reset, and takes no write', async () => {
      assert.equal(await ours.checkpoint(), undefined);
      assert.equal(await ours.write({ from: newCheckpoint(), to: '1', puts: [at('1', { id: 'a' })] }), false);
      assert.deepEqual(await ours.find(things, all), []);
      assert.equal(await ours.count(things, []), 0);
      assert.equal(await ours.get(things, 'a'), undefined);
    });

    describe('once it has a checkpoint', () => {
      beforeEach(() => ours.reset((from = newCheckpoint())));

      it('shows another process the rows, their versions and the moved checkpoint', async () => {
        const [a, b] = [{ id: 'a', kind: 'x' }, { id: 'b' }];
        const others: Collection = { name: 'others', fields: {}, indexes: [] };
        assert.equal(await theirs.count(things, []), 0);
        const puts = [at('1', a), at('2', b), { collection: others, version: '2', row: { id: 'c' } }];
        assert.equal(await ours.write({ from, to: '3', puts }), true);
        assert.deepEqual(await theirs.checkpoint(), { ...from, position: '3' });
        assert.deepEqual(await theirs.getMany(things, ['b', 'c', 'a', 'a']), new Map(Object.entries({ a, b })));
        assert.deepEqual(await theirs.getVersioned(things, ['b']), new Map([['b', { row: b, version: '2' }]]));
        assert.deepEqual(await theirs.getMany(things, []), new Map());
        assert.deepEqual(await theirs.find(others, all), [{ id: 'c' }]);
        assert.deepEqual(await theirs.find(others, { ...all, limit: 0 }), []);
      });

      it('moves the checkpoint for a batch without rows', async () => {
        assert.equal(await ours.write({ from, to: '1', puts: [] }), true);
        assert.equal((await ours.checkpoint())?.position, '1');
      });

      it('purges the older rows that match, with their index entries and totals, before the puts', async () => {
        const row = (id: string, kind = 'x') => ({ id, kind, on: true, tags: ['t'] });
        const many = Array.from({ length: 2100 }, (_, n) => at('1', row(`m${n}`)));
        const puts = [...many, at('1', row('again')), at('1', row('other', 'y')), at('5', row('seen'))];
        await ours.write({ from, to: '1', puts });
        const purges = [{ collection: things, where: [{ field: 'kind', eq: 'x' }], version: '5' }];
        const again = { ...at('5', row('again')), replaces: at('1', row('again')) };
        assert.equal(await ours.write({ from: { ...from, position: '1' }, to: '5', puts: [again], purges }), true);
        const tagged = [{ field: 'tags', eq: 't' }];
        assert.deepEqual(
          (await theirs.find(things, { ...all, where: tagged })).map(({ id }) => id),
          ['again', 'other', 'seen'],
        );
        assert.equal(await theirs.count(things, tagged), 3);
        assert.equal(await theirs.count(things, [{ field: 'kind', eq: 'x' }]), 2);
      });

      it('never puts a row over one of the same or a later version', async () => {
        await ours.write({ from, to: '1', puts: [...'abc'].map((id) => at('5', { id, tags: ['old'] })) });
        const puts = Object.entries({ a: '4', b: '5', c: '6' }).map(([id, version]) =>
          at(version, { id, tags: ['new'] }),
        );
        assert.equal(await ours.write({ from: { ...from, position: '1' }, to: '6', puts }), true);
        assert.deepEqual(
          (await ours.find(things, all)).map(({ tags }) => tags),
          [['old'], ['old'], ['new']],
        );
        assert.equal(await ours.count(things, [{ field: 'tags', eq: 'old' }]), 2);
      });

      it('stores the same whether what a writer says it replaces is right, out of date or not there', async () => {
        const old = (id: string) => at('3', { id, tags: ['old'], rank: 1 });
        await ours.write({ from, to: '1', puts: [old('right'), old('stale'), { ...old('ahead'), version: '9' }] });
        const puts = ['right', 'stale', 'ahead', 'missing'].map((id) => ({
          ...at('5', { id, tags: ['new'], rank: 2 }),
          replaces: id === 'stale' ? at('2', { id, tags: ['new'], rank: 2 }) : old(id),
        }));
        await ours.write({ from: { ...from, position: '1' }, to: '5', puts });
        const having = async (condition) =>
          (await theirs.find(things, { ...all, where: [condition] })).map(({ id }) => id);
        assert.deepEqual(await having({ field: 'tags', eq: 'old' }), ['ahead']);
        assert.deepEqual(await having({ field: 'tags', eq: 'new' }), ['missing', 'right', 'stale']);
        assert.deepEqual(await having({ field: 'rank', eq: 2 }), ['missing', 'right', 'stale']);
        assert.equal(await theirs.count(things, []), 4);
      });

      it('leaves the checkpoint alone when it is not the expected one', async () => {
        for (const wrong of [{ position: '1' }, { epoch: 'other' }, { source: 'other' }]) {
          assert.equal(await ours.write({ from: { ...from, ...wrong }, to: '2', puts: [] }), false);
        }
        assert.deepEqual(await ours.checkpoint(), from);
      });

      it('lets one of two racing projectors move the checkpoint, and keeps the newer rows', async () => {
        const batch = (to: string) => ({ from, to, puts: [...'abcdefgh'].map((id) => at(to, { id })) });
        const won = await Promise.all([ours.write(batch('2')), theirs.write(batch('1'))]);
        assert.equal(won.filter(Boolean).length, 1);
        const position = won[0] ? '2' : '1';
        assert.equal((await ours.checkpoint())?.position, position);
        const stored = await ours.getVersioned(things, [...'abcdefgh']);
        assert.equal([...stored.values()].filter(({ version }) => version >= position).length, 8);
      });

      it('keeps any JSON in a row, and finds it by awkward text', async () => {
        const odd = '$a.b\u0000\ud800';
        const row = {
          ...awkwardJson,
          id: odd,
          _id: 1,
          json: 2,
          version: 3,
          order: odd,
          tags: [odd, odd],
          nested: awkwardJson,
        };
        await put(ours, things, [row, { id: '$a.b', order: '$a.b', tags: ['$a.b'] }]);
        assert.deepEqual(await theirs.get(things, odd), row);
        for (const field of ['id', 'order', 'tags']) {
          for (const test of [{ eq: odd }, { in: Array(20).fill(odd) }]) {
            assert.deepEqual(await theirs.find(things, { ...all, where: [{ field, ...test }] }), [row]);
          }
        }
      });

      it('counts a row that lacks an index’s first field', async () => {
        await put(ours, things, [
          { id: 'a', on: true },
          { id: 'b', on: true, order: null },
          { id: 'c', on: false },
        ]);
        assert.equal(await ours.count(things, [{ field: 'on', eq: true }]), 2);
      });

      it('keeps its counts right as rows move between groups, and when a write is repeated', async () => {
        const counts = () =>
          Promise.all(
            [[], [{ field: 'tags', eq: 'x' }], [{ field: 'loose', in: ['p', 'q'] }]].map((where) =>
              theirs.countEach(things, where, [[], [{ field: 'on', eq: true }]]),
            ),
          );
        const row = { tags: ['x', 'x', 'y'], loose: ['q', 'p'], on: true };
        const puts = [...'abc'].map((id) => at('1', { ...row, id }));
        await ours.write({ from, to: '', puts });
        await ours.write({ from, to: '', puts });
        assert.deepEqual(await counts(), Array(3).fill([3, 3]));
        await ours.write({ from, to: '2', puts: [at('2', { ...row, id: 'a', on: false }), at('2', { id: 'b' })] });
        assert.deepEqual(await counts(), [
          [3, 1],
          [2, 1],
          [2, 1],
        ]);
      });

      it('counts the same whether most rows are inside a range or outside it', async () => {
        const scores = ['', 'many', '2026-01-01', undefined, ...Array.from({ length: 20 }, (_, n) => String(n))];
        const people = scores.map((score, n) => ({
          ...indexedFields(score === undefined ? {} : { score }),
          ...{ id: String(n), erased: false, activeAt: n % 7 ? n : null, funnelStage: n % 3, telegramReach: n % 2 },
        }));
        await put<{ id: string }>(ours, subscribers, people);
        const parts = [[], [{ field: 'telegramReach', eq: 1 }]];
        const ranges = [{ min: 2 }, { min: 2, max: 17 }, { max: 2 }].map((score) => ({ fields: { score } }));
        const values = [
          { fields: { score: { in: [1, 2, 3] } } },
          { fields: { score: 3 } },
          { fields: { score: 'many' } },
        ];
        const choices = [[ranges[2]], values].map((anyOf) => ({ anyOf: [...anyOf, { funnelStageMin: 2 }] }));
        const segments = [...ranges, { inactiveDays: 1 }, ...choices];
        for (const segment of segments) {
          for (const now of 'inactiveDays' in segment ? [3, 21] : [0]) {
            const where = audienceFilter({ everyone: true, segment }, 86_400_000 + now);
            const expected = parts.map((part) => people.filter((row) => matches(row, [...where, ...part])).length);
            assert.ok(expected[1] > 0);
            assert.deepEqual(await theirs.countEach(subscribers, where, parts), expected, JSON.stringify(segment));
          }
        }
      });

      it('counts by what people did just those whom a send would choose', () => countsAsItChooses(ours));

      it('orders strings by code point', async () => {
        const rows = ['B', 'a', 'é', 'я', '\uff21', '👋'].map((id) => ({ id }));
        await put(ours, things, rows.toReversed());
        assert.deepEqual(await ours.find(things, all), rows);
      });

      it('takes tens of thousands of ids in one read', async () => {
        const ids = Array.from({ length: 40_000 }, (_, n) => String(n));
        await put(
          ours,
          things,
          ids.slice(-1200).map((id) => ({ id })),
        );
        assert.equal((await ours.getMany(things, ids)).size, 1200);
      });

      it('treats a filter on an undeclared field as a bug', async () => {
        await put(ours, things, [{ id: 'a', colour: 'red' }]);
        await assert.rejects(ours.count(things, [{ field: 'colour', eq: 'red' }]), {
          name: 'Error',
          message: /"colour"/,
        });
      });

      it('finds and counts what `matches` accepts, as rows are overwritten', async () => {
        const query = fc.record({
          where: fc.array(anyCondition, { maxLength: 3 }),
          parts: fc.array(fc.array(anyCondition, { maxLength: 2 }), { maxLength: 2 }),
          orderBy: fc.constantFrom('id', 'order', 'rank'),
          descending: fc.boolean(),
          afterRow: fc.option(fc.nat(29), { freq: 2 }),
          limit: fc.integer({ min: 1, max: 12 }),
        });
        const exactly = (length: number) => ({ minLength: length, maxLength: length });
        const property = fc.asyncProperty(
          fc.array(anyFields, exactly(30)),
          fc.array(query, exactly(20)),
          async (drawn, queries) => {
            const rows: Thing[] = drawn.map((fields, n) => ({
              ...fields,
              id: String(n),
              order: sortable((n * 7) % 30),
              rank: (n * 11) % 30,
            }));
            await put(ours, things, rows);
            for (const { where, parts, orderBy, descending, afterRow, limit } of queries) {
              const keyOf = (row: Thing) => row[orderBy] as string | number;
              const precedes = (a: string | number, b: string | number) => (descending ? a > b : a < b);
              const after = afterRow === null ? undefined : keyOf(rows[afterRow]);
              const matching = rows.filter((row) => matches(row, where));
              const page = matching
                .filter((row) => after === undefined || precedes(after, keyOf(row)))
                .sort((a, b) => (precedes(keyOf(a), keyOf(b)) ? -1 : 1))
                .slice(0, limit);
              assert.equal(await theirs.count(things, where), matching.length, JSON.stringify(where));
              assert.deepEqual(
                await theirs.countEach(things, where, parts),
                parts.map((part) => matching.filter((row) => matches(row, part)).length),
                JSON.stringify([where, parts]),
              );
              const kinds = matching.map(({ kind = null }) => kind);
              assert.deepEqual(
                await theirs.countBy(things, where, 'kind'),
                new Map(kinds.map((kind) => [kind, kinds.filter((other) => other === kind).length])),
                JSON.stringify(where),
              );
              assert.deepEqual(await theirs.find(things, { where, orderBy, descending, after, limit }), page);
              assert.deepEqual(
                await theirs.findKeys(things, { where, orderBy, descending, after, limit }),
                page.map((row) => ({ id: row.id, order: keyOf(row) })),
              );
            }
          },
        );
        await fc.assert(property, { numRuns: 15, endOnFailure: true });
      });

      it('answers the same for a collection with an owner, sparse fields and packing', async () => {
        const query = fc.record({
          where: fc.array(anyParcelCondition, { maxLength: 2 }),
          orderBy: fc.constantFrom('id', 'order'),
          descending: fc.boolean(),
          skipped: fc.nat(6),
        });
        const drawnRows = fc.array(anyParcel, { minLength: 9, maxLength: 9 });
        const property = fc.asyncProperty(drawnRows, fc.array(query, { minLength: 10 }), async (drawn, queries) => {
          const rows: Thing[] = drawn.map((fields, n) => {
            const van = 'bac'[n % 3];
            return { ...fields, id: `${van}/${n}/x`, van, order: sortable((n * 2) % 9) };
          });
          await put(ours, parcels, rows);
          const ids = ['a', 'a/', 'd/1/x', rows[0].id, ...rows.map(({ id }) => id)];
          assert.deepEqual(await theirs.getMany(parcels, ids), new Map(rows.map((row) => [row.id, row])));
          for (const { where, orderBy, descending, skipped } of queries) {
            const keyOf = (row: Thing) => row[orderBy] as string;
            const matching = rows.filter((row) => matches(row, where)).sort((a, b) => (keyOf(a) < keyOf(b) ? -1 : 1));
            if (descending) matching.reverse();
            const after = matching[skipped - 1] && keyOf(matching[skipped - 1]);
            const found = await theirs.find(parcels, { where, orderBy, descending, after, limit: 4 });
            assert.deepEqual(found, matching.slice(after ? skipped : 0).slice(0, 4));
            assert.equal(await theirs.count(parcels, where), matching.length);
          }
        });
        await fc.assert(property, { numRuns: 8, endOnFailure: true });
      });

      it('purges one owner’s rows, and takes that owner again', async () => {
        const parcel = (van: string, order: string) => ({ id: `${van}/${order}`, van, order, kind: null, size: null });
        await put(ours, parcels, [parcel('a', '1'), parcel('b', '1'), parcel('b', '2')]);
        const to = sortable(2);
        const purges = [{ collection: parcels, where: [{ field: 'order', lt: '2' }], version: to }];
        await ours.write({ from: { ...from, position: sortable(1) }, to, puts: [], purges });
        await put(ours, parcels, [parcel('c', '3'), parcel('a', '4')]);
        assert.deepEqual(await theirs.find(parcels, all), [parcel('a', '4'), parcel('b', '2'), parcel('c', '3')]);
      });

      it('follows another process’s reset, and shows nothing of a writer that slept through it', async () => {
        await put(ours, things, [{ id: 'old', tags: ['x'] }]);
        assert.equal(await ours.count(things, [{ field: 'tags', eq: 'x' }]), 1);
        const next = newCheckpoint();
        await theirs.reset(next);
        assert.equal(await ours.write({ from, to: '9', puts: [at('9', { id: 'late', tags: ['x'] })] }), false);
        assert.deepEqual(await ours.checkpoint(), next);
        await put(theirs, things, [{ id: 'new', tags: ['x'] }]);
        assert.deepEqual(await ours.find(things, { ...all, where: [{ field: 'tags', eq: 'x' }] }), [
          { id: 'new', tags: ['x'] },
        ]);
      });

      it('shows nothing of a write that races a reset', async () => {
        for (let round = 0; round < 3; round++) {
          const puts = Array.from({ length: 300 }, (_, n) => at('1', { id: String(n) }));
          const writing = ours.write({ from, to: '1', puts });
          await Promise.all([writing, theirs.count(things, []).then(() => theirs.reset((from = newCheckpoint())))]);
          assert.equal(await ours.count(things, []), 0);
          assert.deepEqual(await ours.checkpoint(), from);
        }
      });

      it('keeps each group’s rows and checkpoint apart', async () => {
        const reports: Collection = { name: 'reports', group: 'reporting', fields: {}, indexes: [] };
        const other = { ...newCheckpoint(), source: 'other' };
        await theirs.reset(other, 'reporting');
        assert.deepEqual(await ours.sources(), []);
        await ours.write({ from: other, to: '7', puts: [{ collection: reports, version: '7', row: { id: 'r' } }] });
        assert.deepEqual([await theirs.checkpoint(), await theirs.checkpoint('deals')], [from, undefined]);
        await ours.reset(newCheckpoint());
        assert.deepEqual(await theirs.checkpoint('reporting'), { ...other, position: '7' });
        assert.deepEqual([await theirs.get(reports, 'r'), await theirs.sources()], [{ id: 'r' }, ['other']]);
      });

      describe('and a next generation', () => {
        let next: Checkpoint;
        async function ids() {
          // As every query does first. Without it, a store may answer from the old rows for a moment longer.
          await theirs.checkpoint();
          return (await theirs.find(things, all)).map(({ id }) => id);
        }
        beforeEach(async () => {
          await ours.write({ from, to: '2', puts: [at('2', { id: 'old' })] });
          from = { ...from, position: '2' };
          await ours.startNext((next = newCheckpoint()), 'sending');
          await ours.write({ from: next, to: '1', puts: [at('1', { id: 'new' })] });
          next = { ...next, position: '1' };
        });

        it('shows the live rows until the next have come as far, and then switches every process', async () => {
          assert.deepEqual([...(await theirs.getVersioned(things, ['old', 'new'], next.epoch)).keys()], ['new']);
          assert.deepEqual([await ours.switchToNext(next.epoch), await ids()], [false, ['old']]);
          assert.deepEqual([await theirs.checkpoint(), await theirs.checkpoint('sending', 'next')], [from, next]);
          await ours.write({ from: next, to: '2', puts: [] });
          assert.deepEqual([await ours.switchToNext(next.epoch), await ids()], [true, ['new']]);
          assert.equal(await theirs.write({ from, to: '3', puts: [at('3', { id: 'late' })] }), false);
          assert.deepEqual(await theirs.checkpoint(), { ...next, position: '2' });
          assert.equal(await theirs.checkpoint('sending', 'next'), undefined);
          assert.equal(await theirs.switchToNext(next.epoch), false);
          await theirs.dropNext(next.epoch);
          assert.deepEqual([await ids(), (await theirs.sources()).length], [['new'], 1]);
        });

        it('never takes back a position that a write racing the switch has reached', async () => {
          await ours.write({ from: next, to: '2', puts: [] });
          const won = await Promise.all([ours.switchToNext(next.epoch), theirs.write({ from, to: '3', puts: [] })]);
          assert.equal(won.filter(Boolean).length, 1);
          assert.equal((await ours.checkpoint())?.position, won[0] ? '2' : '3');
        });

        it('erases a row in both', async () => {
          await theirs.write({ from, to: '3', puts: [at('3', { id: 'new', erased: true }), at('3', { id: 'other' })] });
          const rows = await ours.getVersioned(things, ['new', 'other'], next.epoch);
          assert.deepEqual([...rows.values()], [{ row: { id: 'new', erased: true }, version: '3' }]);
        });

        for (const [how, drop] of Object.entries({
          'on request': () => theirs.dropNext(next.epoch),
          'for a newer one': () => theirs.startNext(newCheckpoint(), 'sending'),
          'at a reset': () => theirs.reset(newCheckpoint()),
        })) {
          it(`drops it ${how}`, async () => {
            await drop();
            assert.equal(await ours.write({ from: next, to: '9', puts: [] }), false);
            assert.equal(await ours.switchToNext(next.epoch), false);
            assert.equal((await ours.getVersioned(things, ['new'], next.epoch)).size, 0);
            assert.deepEqual(await ids(), how === 'at a reset' ? [] : ['old']);
          });
        }
      });

      it('serves two programs that define a collection differently', async () => {
        const changed: Collection<Thing> = {
          name: things.name,
          fields: { tags: 'string', colour: 'strings' },
          indexes: [['colour', 'tags']],
        };
        const red = [{ field: 'colour', eq: 'red' }];
        await put(ours, things, [{ id: 'a', tags: ['x'] }]);
        assert.equal(await theirs.count(changed, red), 0);
        await put(theirs, changed, [{ id: 'b', tags: 'y', colour: ['red'] }]);
        assert.equal(await theirs.count(changed, red), 1);
        assert.equal(await ours.count(things, [{ field: 'tags', eq: 'x' }]), 1);
      });
    });
  });
}
