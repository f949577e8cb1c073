import { parse } from 'csv-parse/sync';
import fc from 'fast-check';
import assert from 'node:assert/strict';
import { setConsent } from '../../../application/people/commands.js';
import { importSubscribers } from '../../../application/people/import/import.js';
import { maxRejectionsListed } from '../../../application/people/import/tally.js';
import { joining } from '../../../application/people/joining.js';
import { newcomerEnroller } from '../../../application/people/newcomers.js';
import { noteBlocked } from '../../../application/people/telegram-people.js';
import { operator } from '../../../domain/access/actor.js';
import { save } from '../../../domain/people/subscriber-rules.js';
import { markTerm } from '../../../projections/people/subscriber-terms.js';
import { startApp } from '../../support/app.js';
import { until } from '../../support/until.js';
import { bytes, code, dyingAfter, eachWithApp, operate, person, wholeLog } from './support.js';

/** Leaves out the audit trail's line, which every import gets. */
const countWritten = async ({ log }) => (await wholeLog(log)).filter(({ event }) => event.type !== 'ActNoted').length;

describe('importing subscribers', () => {
  const t = eachWithApp();
  const counts = async (...args: Parameters<typeof t.import>) => {
    const { created, updated, unchanged, rejectedCount } = await t.import(...args);
    return [created, updated, unchanged, rejectedCount];
  };
  const consenting = async () => (await t.all()).filter((row) => row.consent.marketing).map(({ id }) => id);

  it('reads Russian columns, a leader who comes later, and custom fields', async () => {
    const report = await t.import(
      'ID;ФИО;Телеграм ID;Telegram;Эл. почта;Роль;ID лидера;Этап воронки;Последняя активность;Согласие;Город\n' +
        'a;Анна;17;@anna;a@example.org;участник;z;3;01.12.2026 12:00;да;Казань\nz;;18;;;Лидер;;;;;',
      { list: 'news', source: 'expo' },
    );
    assert.deepEqual([report.created, report.withoutConsent, report.customFields], [2, 1, ['Telegram', 'Город']]);
    const { name, telegramId, email, leaders, funnelStage, activeAt, lists, source, fields } = await t.get('a');
    assert.deepEqual(
      [name, telegramId, email, leaders, funnelStage, activeAt, lists, source, fields],
      [
        'Анна',
        17,
        'a@example.org',
        ['z'],
        3,
        Date.UTC(2026, 11, 1, 9),
        ['news'],
        'expo',
        { Telegram: '@anna', Город: 'Казань' },
      ],
    );
  });

  it('writes newcomers without reading their streams', async () => {
    const streams: string[] = [];
    const read: typeof t.app.log.read = (...args) => (streams.push(args[0]), t.app.log.read(...args));
    const report = await operate({ ...t.app, log: { ...t.app.log, read } }).import('id,telegram_id\na,1\n,2');
    assert.equal(report.created, 2);
    assert.deepEqual(
      streams.filter((stream) => /^(address|subscriber)-/.test(stream)),
      [],
    );
  });

  it('finds someone by their second address, and leaves no claim for a row that it refuses', async () => {
    await t.save({ id: 'a', email: 'a@example.org' });
    await t.save({ id: 'b', email: 'b@example.org' });
    const file = 'id,telegram_id,email\n,1,a@example.org\nc,2,b@example.org';
    assert.deepEqual(await counts(file), [0, 1, 0, 1]);
    assert.equal((await t.get('a')).telegramId, 1);
    assert.ok((await t.trySave({ id: 'd', telegramId: 2 })).ok);
  });

  it('gives an address to one of two imports that race for it', async () => {
    const file = (prefix: string) => `id,telegram_id\n${[1, 2, 3, 4].map((n) => `${prefix}${n},${n}`).join('\n')}`;
    await Promise.all([t.import(file('a')), t.import(file('b'))]);
    assert.deepEqual((await t.all()).map(({ telegramId }) => telegramId).sort(), [1, 2, 3, 4]);
  });

  it('rejects bad rows by line and cause, without their values, and takes the others', async () => {
    await t.save({ id: 'x', telegramId: 9 });
    const { created, rejected } = await t.import('id,TG ID,name\na,1.23E+11,\nb,2,\n,,Anna\nc,9,\nd,-5,\nИтого,,');
    assert.equal(created, 1);
    assert.match(
      rejected.map(({ line, reason }) => `${line} ${reason}`).join('\n'),
      /^2 TG ID was rounded.*\n4 .*names nobody\n5 telegram_id already belongs to subscriber x\n6 telegram_id must be.*\n7 .*total.*$/,
    );
  });

  it('refuses a file whose columns are doubled or reserved, and anyone but the operator', async () => {
    for (const header of ['id,email,Почта', 'id,city,city', 'id,consent_sms']) {
      assert.equal(code(await t.tryImport(`${header}\n1,2,3`)), 'unreadable-csv');
    }
    assert.equal(
      code(await importSubscribers(t.app, person('a', true), bytes('id\n1'), { timezone: 'utc' })),
      'operator-only',
    );
  });

  it('keeps the order of the file, finishes after a crash, and then writes nothing more', async () => {
    const ids = Array.from({ length: 1100 }, (_, n) => `p${(n * 7) % 1100}`);
    const file = ['id,telegram_id', ...ids.map((id, n) => `${id},${n + 1}`)].join('\n');
    await assert.rejects(operate(dyingAfter(t.app, 1200)).import(file), /crashed/);
    assert.deepEqual(await counts(file), [600, 0, 500, 0]);
    assert.deepEqual(
      (await t.all()).map(({ id }) => id),
      ids,
    );
    const written = await countWritten(t.app);
    assert.deepEqual(await counts(file), [0, 0, 1100, 0]);
    assert.equal(await countWritten(t.app), written);
  });

  it('claims no address blindly for someone whom the read models may not hold yet', async () => {
    const documents = { ...t.app.documents, getMany: () => Promise.resolve(new Map()) };
    const enrolNewcomers = newcomerEnroller({ ...t.app, documents });
    const batchOf = (id: string, telegramId: number) => {
      const profile = { telegramId };
      return enrolNewcomers([
        { id, addresses: profile, decide: (state) => save(state, { profile }, joining(t.app, null)) },
      ]);
    };
    for (const [n, id] of ['a', 'b'].entries()) assert.equal((await batchOf(id, n + 1))[0]?.outcome, 'created');
    const written = await countWritten(t.app);
    assert.deepEqual([await batchOf('a', 3), await batchOf('b', 4)], [[undefined], [undefined]]);
    assert.equal(await countWritten(t.app), written);
  });

  it('begins nobody more on a server once an append has failed', async () => {
    const claims: Promise<unknown>[] = [];
    const append: typeof t.app.log.append = (stream, ...rest) => {
      if (!stream.startsWith('address-')) return t.app.log.append(stream, ...rest);
      const claim = claims.length === 2 ? Promise.reject(new Error('crashed')) : t.app.log.append(stream, ...rest);
      claims.push(claim);
      return claim;
    };
    const file = ['id,telegram_id', ...Array.from({ length: 400 }, (_, n) => `p${n},${n + 1}`)].join('\n');
    await assert.rejects(
      operate({ ...t.app, log: { ...t.app.log, server: 'A server', append } }).import(file),
      /crashed/,
    );
    const begun = claims.length;
    await until(async () => (await t.all()).length >= begun - 1);
    assert.deepEqual([claims.length, begun < 400], [begun, true]);
  });

  it('keeps what an empty cell leaves out, and the spelling of a known field', async () => {
    await t.save({ id: 'a', name: 'Anna', fields: { city: 'Perm', age: 30 } });
    await t.import('id,name,CITY,age\na,,Kazan,');
    const { name, fields } = await t.get('a');
    assert.deepEqual([name, fields], ['Anna', { city: 'Kazan', age: 30 }]);
  });

  it('applies rows about the same person or address in order, in a dry run too', async () => {
    await t.save({ id: 'a', telegramId: 1 });
    const file = 'id,telegram_id,name\n,1,First\na,2,Second\nb,1,Other\n,2,Third\n,3,New\n,3,New\nc,2,Thief';
    const written = await countWritten(t.app);
    const rehearsed = await t.import(file, { dryRun: true });
    assert.equal(await countWritten(t.app), written);
    assert.deepEqual(await t.import(file), rehearsed);
    assert.deepEqual(
      (await t.all()).map((row) => [row.telegramId, row.name]),
      [
        [2, 'Third'],
        [1, 'Other'],
        [3, 'New'],
      ],
    );
  });

  it('is safe to repeat when rows about one person disagree', async () => {
    const file = 'id,name,optin_marketing,city\na,Old,no,Perm\nb,,,\na,New,yes,';
    assert.deepEqual(await counts(file), [2, 1, 0, 0]);
    assert.deepEqual(await counts(file), [0, 0, 3, 0]);
    assert.deepEqual([(await t.get('a')).name, await consenting()], ['New', ['a']]);
  });

  it('does not merge two Telegram accounts that share an email', async () =>
    assert.deepEqual(await counts('telegram_id,email\n1,home@example.org\n2,home@example.org'), [1, 0, 0, 1]));

  it('takes consent from the column, else from the option', async () => {
    await t.import('id,optin_marketing\na,yes\nb,no\nc,', { consent: true });
    assert.deepEqual(await consenting(), ['a', 'c']);
  });

  it('never restores a withdrawn consent, but grants one that was never given', async () => {
    await t.import('id,optin_marketing,status\na,yes,\nb,no,\nc,yes,\nd,yes,unsubscribed');
    await t.import('id,optin_marketing\na,no');
    await setConsent(t.app, person('c'), 'c', 'marketing', false);
    const report = await t.import('id,consent_marketing,status\na,yes,active\nb,yes,\nc,,\nd,yes,active', {
      consent: true,
    });
    assert.deepEqual([await consenting(), report.keptWithdrawn, report.withoutConsent], [['b'], 3, 3]);
  });

  it('counts every rejected row and lists the first', async () => {
    const report = await t.import(`telegram_id\n${'x\n'.repeat(maxRejectionsListed + 5)}`);
    assert.deepEqual([report.rejected.length, report.rejectedCount], [maxRejectionsListed, maxRejectionsListed + 5]);
  });

  it('imports the first rows before the last are read', async () => {
    let created = 0;
    async function* slowly() {
      yield Buffer.from('id,note\n');
      for (let n = 0; n < 5000 && created === 0; n++) yield Buffer.from(`p${n},${'x'.repeat(1000)}\n`);
    }
    await importSubscribers(t.app, operator, slowly(), {
      timezone: 'utc',
      onProgress: (report) => (created = report.created),
    });
    assert.ok(created > 0 && created < 5000);
  });
});

describe('exporting subscribers', () => {
  const t = eachWithApp();

  async function assertReadsBack() {
    const file = await t.export();
    const written = await countWritten(t.app);
    assert.deepEqual((await t.import(file, { consent: true })).rejected, []);
    assert.equal(await countWritten(t.app), written);

    const empty = await startApp();
    try {
      const other = operate(empty.app);
      await other.import(file);
      const rows = async (from: typeof other) =>
        (await from.all()).map((row) => ({
          ...row,
          // A file does not say when someone was put under their leader.
          ...{ joinKey: '', placedAt: 0, filled: row.filled.sort() },
          terms: row.terms.filter((term) => !term.startsWith(markTerm('placed '))).sort(),
        }));
      assert.deepEqual(await rows(other), await rows(t));
    } finally {
      await empty.stop();
    }
    return file;
  }

  it('keeps withdrawals, unreachability and who never answered', async () => {
    await t.save({
      id: 'a',
      telegramId: 1,
      optinMarketing: true,
      consent: { digest: false },
      language: 'en',
      lastActiveAt: 1234,
    });
    await t.save({ id: 'b', email: 'b@example.org', status: 'bounced', role: 'leader', lists: ['x', 'y;z'] });
    await t.save({
      id: 'c',
      status: 'unsubscribed',
      funnelStage: 0,
      fields: { name: 'n', Почта: 'p', consent_x: 'c' },
    });
    await noteBlocked(t.app, 1, true);
    await assertReadsBack();
  });

  it('writes no cell that a spreadsheet would run or convert, and reads any text back unchanged', async () => {
    const pieces = fc.constantFrom(
      ...'=+-@\'"019.,;:/ \t\r\nEя|[#',
      '00',
      '000000',
      'null',
      '1.23E+11',
      'Итого',
      'Mar',
      'id',
      'sep=',
    );
    const text = fc
      .oneof(fc.string({ unit: pieces, minLength: 1, maxLength: 6 }), fc.string({ unit: 'grapheme', minLength: 1 }))
      .filter((any) => !any.includes('\0'));
    const key = text.filter((any) => any === any.trim() && !/\p{Cc}/u.test(any));
    const names = fc.uniqueArray(
      key.filter((any) => any !== '__proto__'),
      { maxLength: 4 },
    );
    const someone = fc.record({
      id: key,
      name: text,
      leaderId: key,
      source: key,
      lists: fc.uniqueArray(key, { maxLength: 3 }),
      value: text,
    });
    const people = fc.uniqueArray(someone, { minLength: 1, maxLength: 40, size: 'max', selector: ({ id }) => id });

    const property = fc.asyncProperty(people, names, async (list, fieldNames) => {
      await t.stop();
      const fresh = await startApp();
      Object.assign(t, fresh, operate(fresh.app));
      for (const { value, ...input } of list) {
        await t.save({ ...input, fields: Object.fromEntries(fieldNames.map((name) => [name, value])) });
      }
      for (const cell of (parse(await assertReadsBack(), { bom: true }) as string[][]).flat()) {
        assert.doesNotMatch(cell, /^[=+\-@\s]|^0\d+$|^\d{12,}$|^\d+([-./:,]\d+)+$|^[\d.]+E\+?\d+$/);
      }
    });
    await fc.assert(property, { numRuns: 20 });
  });
});
