import assert from 'node:assert/strict';
import { gunzipSync } from 'node:zlib';
import { readFileSync } from 'node:fs';
import { auditTrail } from '../../../projections/audit/trail.js';
import { startService } from '../../support/service.js';
import { until } from '../../support/until.js';
import { apiToken, peopleCsv } from '../../support/api.js';
import { anna as member, dealsAt, requested } from '../deals/fixture.js';
import { cleanUp, emptySite, eventsOf, problemsOf } from '../operations/support.js';
import { addColleague, addKey, callerAt, password, signIn } from './support.js';

describe('a team', () => {
  let service: Awaited<ReturnType<typeof startService>>;
  let stranger: ReturnType<typeof callerAt>;
  const later = cleanUp();
  const roles = ['api', 'projector'] as const;
  before(async () => {
    service = await startService({ roles: [...roles] });
    stranger = callerAt(service.url);
  });
  after(() => service.stop());

  const statusOf = async (call: typeof stranger) => (await call('GET', '/session')).status;
  const tokenIn = ({ setupUrl }) => new URL(setupUrl).hash.replace('#setup=', '');
  const wholeLog = async () => JSON.stringify(await eventsOf(service.app));
  const audit = async (query = '') => (await service.ok('GET', `/audit?limit=1000&${query}`)).items;
  const lines = async (query: string) => (await audit(query)).map(({ actor, action }) => `${actor.name} ${action}`);

  describe('of users', () => {
    it('choose a password through a link that works once, even for two at a time', async () => {
      assert.deepEqual((await stranger('GET', '/session/ways')).body, { password: false });
      const invited = await service.ok('POST', '/users', { login: 'Анна', name: 'Anna', role: 'admin' });
      const token = tokenIn(invited);
      const choose = (typed: string) => stranger('POST', '/session/setup', { token, password: typed });
      assert.equal((await choose('short')).body.code, 'password-length');
      assert.equal((await choose('aaaaaaaaaaaa')).body.code, 'password-weak');
      const typed = 'мой новый пароль';
      const both = await Promise.all([choose(typed), choose(typed)]);
      assert.deepEqual(both.map(({ status }) => status).sort(), [200, 404]);

      const anna = await signIn(service, ' АННА', typed.normalize('NFD'));
      assert.deepEqual((await anna('GET', '/session')).body.user, {
        id: invited.id,
        login: 'анна',
        name: 'Anna',
        role: 'admin',
      });
      const stored = await wholeLog();
      assert.ok(stored.includes('scrypt$32768$8$3$') && !stored.includes(typed) && !stored.includes(token));
    });

    it('keep one administrator when the last two demote each other at once', async () => {
      const boris = await addColleague(service, 'boris', 'admin');
      const [anna] = (await service.ok('GET', '/users')).items;
      const demoted = await Promise.all(
        [anna, boris].map(({ id }) => service.api('PATCH', `/users/${id}`, { role: 'viewer' })),
      );
      assert.deepEqual(demoted.map(({ status }) => status).sort(), [200, 409]);
    });

    it('are signed out of every copy at once by a new role, being disabled or being removed', async () => {
      const copy = await startService({ dir: service.dir, sandbox: service.sandbox, roles: ['api'] });
      later(copy.stop);
      const { id } = await addColleague(service, 'vera', 'editor');
      const afterChange = async (method: string, body?: object) => {
        const vera = await signIn(copy, 'vera');
        assert.equal(await statusOf(vera), 200);
        await service.ok(method, `/users/${id}`, body);
        return vera;
      };
      assert.equal(await statusOf(await afterChange('PATCH', { name: 'Vera' })), 200);
      assert.equal(await statusOf(await afterChange('PATCH', { role: 'viewer' })), 401);
      const disabled = await afterChange('PATCH', { disabled: true });
      assert.equal((await stranger('POST', '/session', { login: 'vera', password })).status, 401);
      await service.ok('PATCH', `/users/${id}`, { disabled: false });
      assert.equal(await statusOf(disabled), 401);
      assert.equal(await statusOf(await afterChange('DELETE')), 401);
    });

    it('change their own password with the present one, which ends their other sessions', async () => {
      const { call } = await addColleague(service, 'gleb', 'viewer');
      const other = await signIn(service, 'gleb');
      const change = (current: string) => call('POST', '/session/password', { current, password: 'another long one' });
      assert.equal((await change('not the password')).body.field, 'current');
      const renewed = callerAt(service.url, { cookie: (await change(password)).cookie });
      assert.deepEqual(await Promise.all([call, other, renewed].map(statusOf)), [401, 401, 200]);
    });

    it('allow one address five guesses at a login, even at once, and the owner still gets in from elsewhere', async () => {
      const { id } = await addColleague(service, 'dina', 'viewer');
      const guess = async (typed: string, from: string) =>
        (await stranger('POST', '/session', { login: 'dina', password: typed }, { 'x-forwarded-for': from })).status;
      const statuses = await Promise.all(Array.from({ length: 12 }, (_, n) => guess(`guess ${n}`, '192.0.2.1')));
      assert.deepEqual(statuses.sort(), [...Array(5).fill(401), ...Array(7).fill(429)]);
      assert.equal(await guess(password, '192.0.2.1'), 429);
      for (let n = 0; n < 7; n++) assert.equal(await guess(password, '192.0.2.2'), 200);
      assert.equal((await audit(`subjectId=${id}&action=user.sign-in-failed`)).length, 5);
    });

    it('allow fifty guesses at a login from all addresses together', async () => {
      await addColleague(service, 'egor', 'viewer');
      const statuses = [];
      for (let n = 0; n <= 50; n++) {
        const from = { 'x-forwarded-for': `198.51.100.${n}` };
        statuses.push((await stranger('POST', '/session', { login: 'egor', password: 'wrong' }, from)).status);
      }
      assert.equal(statuses.indexOf(429), 50);
    });

    it('leave appointing a leader to administrators', async () => {
      const { call } = await addColleague(service, 'fedor', 'editor');
      assert.equal((await call('POST', '/subscribers', { id: 'plain', role: 'member' })).status, 200);
      assert.equal((await call('POST', '/subscribers', { id: 'plain', role: 'leader' })).status, 403);
    });
  });

  describe('of keys', () => {
    it('give a caller who lost the answer the same token or link, and store neither', async () => {
      const twice = async (path: string, body: object) => [
        await service.ok('POST', path, body, { 'idempotency-key': 'lost' }),
        await service.ok('POST', path, body, { 'idempotency-key': 'lost' }),
      ];
      const [key, keyAgain] = await twice('/keys', { name: 'Shop', scopes: ['messages'] });
      const [user, userAgain] = await twice('/users', { login: 'hanna', role: 'viewer' });
      assert.deepEqual([keyAgain, userAgain], [key, user]);
      assert.equal(await statusOf(callerAt(service.url, { authorization: `Bearer ${key.token}` })), 200);
      assert.equal((await stranger('POST', '/session/setup/check', { token: tokenIn(user) })).body.login, 'hanna');
      const held = (await wholeLog()) + JSON.stringify(await service.ok('GET', '/keys'));
      assert.ok(!held.includes(key.token.slice(3)) && !held.includes(tokenIn(user)));
    });

    it('show when they were last used, without a write for each request', async () => {
      const { id, call } = await addKey(service, ['read']);
      const lastUse = async () => (await service.ok('GET', '/keys')).items.find((key) => key.id === id).lastUsedAt;
      assert.equal(await lastUse(), null);
      await call('GET', '/broadcasts');
      await until(lastUse);
      const written = async () => [await service.app.log.head(), await service.app.workingState.get(`key-use:${id}`)];
      const before = await written();
      for (let n = 0; n < 10; n++) await call('GET', '/broadcasts');
      assert.deepEqual(await written(), before);
    });

    it('stop at once when revoked, in a stream that is open too', async () => {
      const { id, call } = await addKey(service, ['deals']);
      const deals = dealsAt(service.url);
      const dealId = await deals.newDeal([member]);
      const stream = await fetch(`${service.url}/api/v1/deals/${dealId}/stream?as=${member}`, {
        headers: call.credentials,
      });
      assert.equal(stream.status, 200);
      const ended = assert.rejects(stream.text());
      await service.ok('DELETE', `/keys/${id}`);
      assert.equal(await statusOf(call), 401);
      await deals.request(requested(dealId));
      await ended;
    });
  });

  describe('with an audit trail', () => {
    it('shows who wrote, changed and stopped a broadcast', async () => {
      const [ivan, crm] = [
        await addColleague(service, 'ivan', 'editor', 'Ivan'),
        await addKey(service, ['broadcasts'], 'CRM'),
      ];
      const draft = {
        audience: { everyone: true },
        content: { text: 'Hi' },
        sendAt: '2100-01-01T00:00:00Z',
        draft: true,
      };
      const { id, createdBy } = (await ivan.call('POST', '/broadcasts', draft)).body;
      assert.deepEqual(createdBy, { kind: 'user', id: ivan.id, name: 'Ivan' });
      await crm.call('PATCH', `/broadcasts/${id}`, { content: { text: 'Hello' } });
      await crm.call('POST', `/broadcasts/${id}/send`);
      await service.ok('POST', `/broadcasts/${id}/cancel`);
      await service.ok('DELETE', `/users/${ivan.id}`);

      const told = [
        'Ivan broadcast.drafted',
        'CRM broadcast.changed',
        'CRM broadcast.scheduled',
        'Operator broadcast.cancelled',
      ];
      const { items } = await service.ok('GET', `/broadcasts/${id}/history`);
      assert.deepEqual(
        items.map(({ actor, action }) => `${actor.name} ${action}`),
        told,
      );
      assert.deepEqual(await lines(`subjectId=${id}`), told.toReversed());
      assert.deepEqual((await service.ok('GET', `/broadcasts/${id}`)).createdBy, createdBy);
      assert.deepEqual(await lines('q=iVa&action=broadcast'), [told[0]]);
      assert.deepEqual(await lines(`q=cancel&from=${items[0].at}`), [told[3]]);
      assert.deepEqual(await lines(`subjectId=${id}&to=${items[0].at}`), []);
    });

    it('gives a sign-in, an import and each export one line', async () => {
      const { at } = (await audit())[0];
      await until(() => Date.now() > Date.parse(at));
      const from = new Date().toISOString();
      await stranger('POST', '/session', { token: apiToken });
      await service.ok('POST', '/subscribers/import', peopleCsv(20));
      await service.ok('GET', '/subscribers/export');
      await service.ok('GET', '/subscribers/u-1/data');
      const actions = (await audit(`from=${from}`)).map(({ action }) => action).sort();
      assert.deepEqual(actions, [
        'session.signed-in',
        'subscriber.data-exported',
        'subscribers.exported',
        'subscribers.imported',
      ]);
    });

    it('names what was done to leaders, settings, segments and reports', async () => {
      const { at } = (await audit())[0];
      await until(() => Date.now() > Date.parse(at));
      const from = new Date().toISOString();
      await service.ok('POST', '/leaders', { subscriberId: 'u-2' });
      for (const act of ['suspend', 'reinstate']) await service.ok('POST', `/leaders/u-2/${act}`);
      await service.ok('PATCH', '/bots/default/settings', { greeting: { ru: 'Привет', en: 'Hi' } });
      await service.ok('PATCH', '/brand', { name: 'Club' });
      await service.ok('POST', '/segments', { name: 'Warm', segment: { funnelStageMin: 3 } });
      await service.ok('DELETE', '/segments/Warm');
      await service.ok('GET', '/reports/export');
      const found = await audit(`from=${from}`);
      assert.deepEqual(found.map(({ action }) => action).sort(), [
        'bot.changed',
        'brand.changed',
        'report.exported',
        'segment.deleted',
        'segment.saved',
        'subscriber.changed',
        'subscriber.reinstated',
        'subscriber.suspended',
      ]);
      assert.equal(found.find(({ action }) => action === 'segment.deleted').subjectName, 'Warm');
    });

    it('pages without a gap or a repeat', async () => {
      const paged = [];
      for (let cursor = ''; cursor !== null;) {
        const page = await service.ok('GET', `/audit?limit=17${cursor && `&cursor=${cursor}`}`);
        paged.push(...page.items);
        cursor = page.nextCursor;
      }
      assert.deepEqual(paged, await audit());
    });

    it('holds nothing that an erasure should remove, and still agrees with the log', async () => {
      const person = { id: 'gone', name: 'Zinaida', email: 'zina@example.org', telegramId: 424242424 };
      await service.ok('POST', '/subscribers', person);
      await service.ok('POST', '/subscribers', { id: 'gone', fields: { city: 'Zelenograd' } });
      await service.ok('POST', '/messages', { subscriberId: 'gone', content: { text: 'Zina, hello' } });
      assert.deepEqual(await lines('q=zinaida'), ['Operator subscriber.changed', 'Operator subscriber.added']);
      const personal = /zina|zelenograd|424242424/i;
      const rows = await service.app.documents.find(auditTrail, { where: [], orderBy: 'id', limit: 1000 });
      assert.doesNotMatch(JSON.stringify(rows), personal);

      await service.ok('POST', '/subscribers/gone/erase');
      assert.doesNotMatch(JSON.stringify(await audit()), personal);
      assert.deepEqual(await lines('subjectId=gone'), ['Operator subscriber.erased']);
      assert.deepEqual(await problemsOf(service.app, false), []);
    });

    it('comes back from a backup, with the users and the keys', async () => {
      const [{ token }, revoked] = [await addKey(service, ['admin']), await addKey(service, ['admin'])];
      await service.ok('DELETE', `/keys/${revoked.id}`);
      const site = await emptySite(later);
      const file = await site.backUp(service.app);
      assert.ok(!gunzipSync(readFileSync(file)).includes(token));
      await site.restore(file);
      const restored = await startService({ dir: site.dir, sandbox: service.sandbox, roles: [...roles] });
      later(restored.stop);
      const using = (bearer: string) => callerAt(restored.url, { authorization: `Bearer ${bearer}` });
      assert.deepEqual((await using(token)('GET', '/audit?limit=1000')).body.items, await audit());
      assert.equal(await statusOf(using(revoked.token)), 401);
      assert.equal(await statusOf(await signIn(restored, 'fedor')), 200);
    });
  });
});
