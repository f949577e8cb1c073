import Sqlite from 'better-sqlite3';
import assert from 'node:assert/strict';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { peopleCsv } from '../../support/api.js';
import { projections } from '../../support/modules.js';
import { runVestnik } from '../../support/process.js';
import { startService } from '../../support/service.js';
import { cleanUp, emptySite, fixture, linesIn, restoredSite } from './support.js';

describe('verify', () => {
  const later = cleanUp();
  const idOf = (text: string) =>
    linesIn(fixture)
      .find(({ event }) => event?.spec?.content.text === text)
      .stream.slice('broadcast-'.length);
  const [finished, unfinished] = [idOf('Finished'), idOf('Unfinished')];
  const start = (...targets: string[]) => ({ type: 'AttemptsStarted', targets, contentVersion: 1, at: 1 });
  const plan = (...targets: string[]) => ({ type: 'TargetsPlanned', targets, cursor: null });
  const delivered = (target: string) => ({ type: 'RecipientDelivered', target, messageIds: [1], at: 1 });

  function edit({ dir }, file: string, change: (db: Sqlite.Database) => unknown) {
    const db = new Sqlite(join(dir, `${file}.sqlite`));
    change(db);
    db.close();
  }
  const onRows = (collection: string, sql: string) => (site) =>
    edit(site, /read-models\.sending\.\w+/.exec(readdirSync(site.dir).join())![0], (db) => {
      const name = db.prepare('SELECT name FROM collections WHERE name LIKE ?').pluck().get(`${collection}_%`);
      db.exec(sql.replace('ROWS', `"${name}"`).replace('STORED', `"${name}.rows"`));
    });
  const onEvent = (stream: string, revision: number, sql: string) => (site) =>
    edit(site, 'events', (db) =>
      db
        .prepare(`${sql} WHERE revision = ? AND stream = (SELECT key FROM streams WHERE name = ?)`)
        .run(revision, stream),
    );
  const appending =
    (stream: string, ...events: object[]) =>
    (site) =>
      site.append(stream, ...events);

  async function repeatUnderHold(site) {
    const spec = { channel: 'telegram', audience: {}, content: {}, sendAt: null, onUnknown: 'hold' };
    await site.append('broadcast-b', { type: 'BroadcastScheduled', spec, authorId: null, estimate: 1, at: 1 });
    const doubt = { type: 'AttemptInDoubt', target: 'u-1', reason: 'Timed out', notBefore: 1, forgiven: false };
    await site.append('delivery-b-0', plan('u-1'), start('u-1'), doubt, start('u-1'));
  }

  async function loseLastEvent(site) {
    await site.append('subscriber-u-1', { type: 'SubscriberSeen', at: 1 });
    assert.deepEqual(await site.problems(), []);
    onEvent('subscriber-u-1', 3, 'DELETE FROM events')(site);
  }

  const damages: [string, (site) => unknown, string][] = [
    ['a gap', onEvent('subscriber-u-1', 1, 'DELETE FROM events'), 'stream subscriber-u-1: revision 2 stands where 1'],
    ['a log that has lost its end', loseLastEvent, 'ahead of the log'],
    ['a lost last event', onEvent('subscriber-u-4', 2, 'DELETE FROM events'), 'row subscribers/u-4: it differs'],
    [
      'an event that is null',
      onEvent('subscriber-u-1', 1, `UPDATE events SET data = 'null'`),
      'subscriber-u-1, revision 1: the event has no type',
    ],
    [
      'an unknown event',
      appending('subscriber-u-1', { type: 'Renamed' }),
      'subscriber-u-1, revision 3: Renamed is an unknown',
    ],
    ['an unknown stream', appending('order-1', { type: 'OrderPlaced' }), 'stream order-1: Vestnik has no such'],
    ['a malformed event', appending('delivery-b-0', { ...plan(), targets: 5 }), 'TargetsPlanned is malformed: targets'],
    [
      'an illegal move',
      appending(`delivery-${unfinished}-0`, delivered('u-9')),
      'u-9 is waiting, but RecipientDelivered needs sending',
    ],
    [
      'a silent repeat',
      appending(`delivery-${finished}-0`, start('u-1')),
      `${finished}-0, revision 25: u-1 is sent to again`,
    ],
    ['someone planned twice', appending(`delivery-${unfinished}-1`, plan('u-1')), 'u-1 is planned twice'],
    [
      'counts that do not add up',
      appending(`delivery-${unfinished}-1`, plan('u-1')),
      `job ${unfinished}: it counts 4 sent, and its ledger lists 3`,
    ],
    ['someone never planned', appending(`delivery-${unfinished}-0`, start('u-2')), 'u-2, who was not planned'],
    ['deliveries without a job', appending('delivery-lost-0', plan('u-1')), 'there is no job lost'],
    ['a repeat under hold', repeatUnderHold, 'delivery-b-0, revision 3: u-1 is repeated after a doubt'],
    [
      'done with some pending',
      appending(`broadcast-${unfinished}`, { type: 'BroadcastCompleted', at: 1 }),
      'is done with 5 still pending',
    ],
    [
      'two people with one address',
      appending('subscriber-u-5', { type: 'SubscriberChanged', changes: { telegramId: 10_006 }, at: 1 }),
      'stream subscriber-u-5: it holds a telegram address that address-',
    ],
    ['a missing row', onRows('subscribers', `DELETE FROM ROWS WHERE id = 'u-5'`), 'row subscribers/u-5: it is missing'],
    [
      'an extra row',
      onRows('fieldNames', `INSERT INTO ROWS (id, version, json) VALUES ('x', '0', '{"id":"x"}')`),
      'row fieldNames/x: the log has no such row',
    ],
    [
      'a row from the future',
      onRows('jobs', `UPDATE ROWS SET version = '9'`),
      `row jobs/${finished}: it is newer than the log`,
    ],
    [
      'a changed row',
      onRows('ledger', `UPDATE STORED SET json = json_set(json, '$[0]', 2)`),
      `row ledger/${finished}/u-3: it differs from the log in status`,
    ],
  ];
  for (const [what, damage, expected] of damages) {
    it(`names ${what}`, async () => {
      const site = await restoredSite(later);
      await damage(site);
      const problems = await site.problems();
      assert.ok(
        problems.some((problem) => problem.includes(expected)),
        problems.join('\n') || 'nothing was found',
      );
    });
  }

  it('names an event that is not JSON', async () => {
    const site = await restoredSite(later);
    onEvent('subscriber-u-1', 2, `UPDATE events SET data = '{"name":"Анна'`)(site);
    await assert.rejects(site.problems(), /stream subscriber-u-1, revision 2 is not JSON$/);
  });

  it('looks at every collection of every projection', async () => {
    const { app, problems } = await restoredSite(later);
    const collections = [...new Set(projections.flatMap((each) => each.collections))];
    for (const collection of collections) {
      const from = (await app.documents.checkpoint(collection.group))!;
      const row = { id: 'a/stray', job: 'a', order: '0', copies: { 'a/b': 1 }, target: { state: 'sent', attempts: 1 } };
      const puts = [{ collection, row, version: from.position }];
      await app.documents.write({ from, to: from.position, puts });
    }
    assert.deepEqual(
      await problems(),
      collections.map(({ name }) => `row ${name}/a/stray: the log has no such row`),
    );
  });

  it('exits with 1 without quoting personal data, and with 0 after a rebuild', async () => {
    const site = await restoredSite(later);
    onRows('subscribers', `UPDATE ROWS SET json = json_set(json, '$.name', 'Other') WHERE id = 'u-1'`)(site);
    const { code, stdout } = await runVestnik(['verify'], site.env);
    assert.equal(code, 1);
    assert.match(stdout, /^row subscribers\/u-1: it differs from the log in name\n[^]*`vestnik rebuild` makes/);
    assert.doesNotMatch(stdout, /Анна|Other/);
    await runVestnik(['rebuild'], site.env);
    assert.equal((await runVestnik(['verify'], site.env)).code, 0);
  });

  for (const log of ['SQLite', 'EventStoreDB'] as const) {
    it(`raises no false alarm while the service on ${log} sends, erases and moves addresses`, async () => {
      const site = await emptySite(later, log);
      const { ok, sandbox, stop } = await startService({ dir: site.dir, env: { ...site.env, TELEGRAM_RATE: '25' } });
      later(stop);
      await ok('POST', '/subscribers/import', peopleCsv(150));
      await ok('POST', '/broadcasts', { audience: { leaderId: 'lead' }, content: { text: 'Hello' } });
      await sandbox.waitFor(() => sandbox.delivered().length > 0);

      // Each page of rows is read only after the service has changed some more of them.
      let next = 0;
      async function getVersioned(collection, ids) {
        if (next < 140) {
          await ok('POST', `/subscribers/u-${++next}/erase`);
          await ok('POST', '/subscribers', { id: `u-${++next}`, telegramId: 50_000 + next });
          await ok('POST', '/subscribers', { id: `new-${next}`, telegramId: 10_000 + next });
        }
        return site.app.documents.getVersioned(collection, ids);
      }
      const busy = { ...site.app, documents: { ...site.app.documents, getVersioned } };
      assert.deepEqual(await Promise.all([site.problems(busy), site.problems()]), [[], []]);
      assert.ok(next >= 8);
    });
  }
});
