import assert from 'node:assert/strict';
import { Readable } from 'node:stream';
import { markUnreachable } from '../../../application/people/commands.js';
import { fingerprintOf } from '../../../application/people/import/import.js';
import { eachWithPeople, startPeople } from './support.js';

const statuses = ['active', 'unconfirmed', 'unsubscribed', 'bounced', 'deleted'] as const;
const fileOf = (status?: string) =>
  ['id,email,telegram_id,status', ...statuses.map((id, n) => `${id},${id}@example.org,${n + 1},${status ?? id}`)].join(
    '\n',
  );
const everyone = { everyone: true } as const;

describe('a status', () => {
  const t = eachWithPeople();

  async function assertKeptOut({ select, ids }: Pick<typeof t, 'select' | 'ids'>) {
    assert.equal(await select(everyone, 'email'), 'active');
    assert.equal(await select(everyone, 'telegram'), 'active unconfirmed bounced');
    for (const status of statuses) assert.equal(await ids(`/subscribers?status=${status}`), status);
  }

  it('keeps people out when a file sets it, and through an export', async () => {
    await t.import(fileOf(), { consent: true });
    await assertKeptOut(t);
    const other = await startPeople();
    await other
      .import(await t.export(), { consent: true })
      .then(() => assertKeptOut(other))
      .finally(other.stop);
  });

  it('keeps people out when the API sets it', async () => {
    await t.import(fileOf('active'), { consent: true });
    for (const status of statuses) await t.ok('POST', '/subscribers', { id: status, status });
    await assertKeptOut(t);
    const byEmail = await Promise.all(statuses.map(async (id) => (await t.get(id)).reachability.email));
    assert.deepEqual(byEmail, [true, true, true, false, false]);
  });

  it('of active in a file confirms, and brings back nobody', async () => {
    await t.import(fileOf(), { consent: true });
    await t.import(fileOf('active'), { consent: true });
    assert.equal(await t.select(everyone, 'email'), 'active unconfirmed');
  });

  it('of deleted is only a mark', async () => {
    const before = await t.ok('POST', '/subscribers', {
      id: 'a',
      name: 'Anna',
      email: 'a@example.org',
      lists: ['news'],
    });
    const deleted = await t.ok('DELETE', '/subscribers/a');
    assert.deepEqual(deleted, {
      ...before,
      version: deleted.version,
      status: 'deleted',
      reachability: { telegram: false, email: false },
    });
    assert.deepEqual(
      [await t.ids('/subscribers'), await t.select(everyone), await t.ids('/subscribers?q=anna')],
      ['', '', 'a'],
    );
    assert.deepEqual(await t.ok('POST', '/subscribers', { id: 'a', status: 'active' }), before);
    assert.equal((await t.api('DELETE', '/subscribers/nobody')).status, 404);
  });
});

describe('a dead address', () => {
  const t = eachWithPeople();
  const bounce = (id: string, more: { address?: string; at?: number } = {}) =>
    markUnreachable(t.app, id, { channel: 'email', reason: { code: 'reported' }, at: t.app.clock.now(), ...more });

  it('stays dead through imports, deletion and a change of owner', async () => {
    await t.import('id,email\na,Anna@example.org', { consent: true });
    // A log's times are cut to the second, so a mail can seem older than its recipient.
    await bounce('a', { at: t.app.clock.now() - 60_000 });
    await t.import('id,email,status\na,anna@example.org,active', { consent: true });
    await t.ok('DELETE', '/subscribers/a');
    assert.equal(
      (await t.save({ id: 'a', status: 'active', optinMarketing: true, reconsent: true })).status,
      'bounced',
    );
    await t.import('id,email\na,new@example.org\nb,ANNA@example.org', { consent: true });
    assert.equal(await t.select(everyone, 'email'), 'a');
    await t.import('id,email\nb,b@example.org\na,anna@example.org');
    assert.equal(await t.select(everyone, 'email'), 'b');
  });

  it('is not one that the person was given after the mail was sent', async () => {
    await t.save({ id: 'a', email: 'old@example.org' });
    const at = t.app.clock.now();
    t.time.aheadMs = 1000;
    await t.save({ id: 'a', email: 'new@example.org' });
    await t.save({ id: 'b', email: 'old@example.org' });
    await t.save({ id: 'c', email: 'c@example.org' });
    await bounce('a', { at });
    await bounce('a', { at, address: 'c@example.org' });
    assert.equal(await t.ids('/subscribers?status=bounced'), '');
    await bounce('a', { at, address: 'Old@example.org' });
    assert.equal(await t.ids('/subscribers?status=bounced'), 'b');
  });
});

describe('a repeated file whose rows contradict each other far apart', () => {
  const t = eachWithPeople();
  const run = async (file: string) => t.import(file, { fingerprint: await fingerprintOf(Readable.from([file])) });
  const filler = Array.from({ length: 600 }, (_, n) => `f${n},,`).join('\n');
  const file = `id,name,consent\na,Old,no\n${filler}\na,New,yes\n`;

  it('changes nothing, while a corrected file is applied', async () => {
    await run(file);
    const head = await t.app.log.head();
    assert.equal((await run(file)).unchanged, 602);
    assert.equal(Number(await t.app.log.head()), Number(head) + 1, 'only the audit trail hears of it');
    assert.equal((await t.get('a')).consent.marketing, true);
    await run(`id,name,consent\na,Old,no\n${filler}\n`);
    assert.equal((await t.get('a')).status, 'unsubscribed');
  });
});
