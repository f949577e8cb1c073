import assert from 'node:assert/strict';
import { Webhook } from 'standardwebhooks';
import { webhookPoster } from '../../../adapters/outbound/webhooks/poster.js';
import { feedEventTypes } from '../../../domain/webhooks/feed-event.js';
import { apiAt } from '../../support/api.js';
import { reservePort } from '../../support/ports.js';
import { type Receiver, type Request, startReceiver } from '../../support/receiver.js';
import { startService } from '../../support/service.js';
import { until } from '../../support/until.js';

const verifies = (secret: string, { body, headers }: Request) => {
  try {
    return Boolean(new Webhook(secret).verify(body, headers));
  } catch {
    return false;
  }
};

describe('webhooks', () => {
  let service: Awaited<ReturnType<typeof startService>>;
  let receiver: Receiver;
  before(async () => ([service, receiver] = await Promise.all([startService(), startReceiver()])));
  after(async () => {
    await receiver.close();
    await service.stop();
  });
  afterEach(async () => {
    for (const { id } of (await service.ok('GET', '/webhooks')).items) await service.ok('DELETE', `/webhooks/${id}`);
  });

  const add = (path: string, events: readonly string[] = ['subscriber.joined']) =>
    service.ok('POST', '/webhooks', { url: receiver.url + path, events });
  const join = (id: string, more = {}) => service.ok('POST', '/subscribers', { id, ...more });
  const got = (path: string, count: number) =>
    until(() => receiver.at(path).length >= count && receiver.at(path), `${count} requests at ${path}`);
  const becomes = (id: string, holds: (view) => boolean) =>
    until(async () => {
      const view = await service.ok('GET', `/webhooks/${id}`);
      return holds(view) && view;
    }, `the webhook to satisfy ${holds}`);
  const troubles = async () =>
    (await service.ok('GET', '/overview')).decisions.filter(({ kind }) => kind === 'webhook-troubled');

  it('run nothing and write nothing before the first is added, and tell it of nothing earlier', async () => {
    await join('early');
    assert.equal(await service.app.log.last('reactor-webhooks'), undefined);
    assert.equal(await service.app.leases.inspect('reactor-webhooks'), undefined);
    const { id, secret } = await add('/first?token=1');
    await join('ann', { name: 'Ann', email: 'ann@example.org' });
    const [request] = await got('/first?token=1', 1);
    const { timestamp, ...body } = new Webhook(secret).verify(request.body, request.headers) as { timestamp: string };
    assert.deepEqual(body, { type: 'subscriber.joined', data: { subscriberId: 'ann' } });
    assert.ok(Math.abs(Date.parse(timestamp) - Date.now()) < 120_000);
    const view = await becomes(id, ({ counts }) => counts.delivered > 0);
    assert.deepEqual(
      [view.state, view.counts, view.secret],
      ['working', { pending: 0, delivered: 1, failed: 0 }, undefined],
    );
    await service.ok('DELETE', `/webhooks/${id}`);
    await until(async () => !(await service.app.leases.inspect('reactor-webhooks')), 'the reactor to stop');
    assert.equal((await service.api('GET', `/webhooks/${id}`)).status, 404);
  });

  it('give the same events as the feed, under the same ids, and only those asked for', async () => {
    const { nextCursor } = await service.ok('GET', '/events');
    await add('/all', feedEventTypes);
    await add('/erased', ['subscriber.erased']);
    await join('bob', { name: 'Bob', telegramId: 501, optinMarketing: true });
    const description = 'Forbidden: bot was blocked by the user';
    service.sandbox.inject({ chatId: 501, fault: { kind: 'error', code: 403, description } });
    const { id: broadcastId } = await service.ok('POST', '/broadcasts', {
      audience: { everyone: true },
      content: { text: 'Hello' },
    });
    await got('/all', 4);
    await join('bob', { optinMarketing: false });
    const feed = (await service.ok('GET', `/events?cursor=${nextCursor}`)).items;
    const told = (await got('/all', 5)).map(({ id, body }) => ({ id, ...JSON.parse(body) }));
    const byType = (a, b) => a.type.localeCompare(b.type);
    assert.deepEqual(told.sort(byType), feed.sort(byType));
    const subscriberId = 'bob';
    assert.deepEqual(Object.fromEntries(told.map(({ type, data }) => [type, data])), {
      'subscriber.joined': { subscriberId },
      'delivery.failed': { subscriberId, broadcastId, reasonCode: 'blocked-bot' },
      'subscriber.unreachable': { subscriberId, channel: 'telegram', sender: 'default', reasonCode: 'blocked-bot' },
      'broadcast.finished': { broadcastId, status: 'done' },
      'subscriber.unsubscribed': { subscriberId, scope: 'category', category: 'marketing', via: 'api' },
    });
    await service.ok('POST', '/subscribers/bob/erase');
    assert.deepEqual(
      (await got('/erased', 1)).map(({ type, data }) => [type, data]),
      [['subscriber.erased', { subscriberId }]],
    );
  });

  it('are signed with both secrets during an overlap, and with the new one alone without it', async () => {
    const { id, secret: first } = await add('/rotating');
    const rotate = (body = {}, key = 'once') =>
      service.ok('POST', `/webhooks/${id}/rotate`, body, { 'idempotency-key': key });
    const { secret: second } = await rotate();
    assert.equal((await rotate()).secret, second);
    await join('carl');
    const [during] = await got('/rotating', 1);
    const { secret: third } = await rotate({ overlapSeconds: 0 }, 'leaked');
    await service.ok('POST', `/webhooks/${id}/test`);
    const [, after] = receiver.at('/rotating');
    assert.deepEqual(
      [during, after].map((request) => [first, second, third].map((secret) => verifies(secret, request))),
      [
        [true, true, false],
        [false, false, true],
      ],
    );
  });

  it('are not held up by one that hangs or fails, which shows in the overview and can be replayed', async () => {
    receiver.answers['/hangs'] = () => {};
    receiver.answers['/fails'] = () => 500;
    const [, fails] = [await add('/hangs'), await add('/fails'), await add('/works')];
    await service.ok(
      'POST',
      '/subscribers/import',
      ['id,name', ...Array.from({ length: 40 }, (_, n) => `p${n},P`)].join('\n'),
    );
    await got('/works', 40);
    await becomes(fails.id, ({ state }) => state === 'failing');
    assert.deepEqual(
      (await troubles()).filter(({ id }) => id === fails.id).map(({ count, reasonCode }) => [count, reasonCode]),
      [[40, 'webhook-refused']],
    );
    await got('/fails', 40);
    delete receiver.answers['/fails'];
    assert.ok((await service.ok('POST', `/webhooks/${fails.id}/replay`)).replayed > 0);
    await becomes(fails.id, ({ state, counts }) => state === 'working' && counts.delivered === 40);

    const [{ id: eventId }] = (await service.ok('GET', `/webhooks/${fails.id}/deliveries?status=delivered`)).items;
    const copies = () => receiver.at('/fails').filter(({ id }) => id === eventId);
    const before = copies().length;
    await service.ok('POST', `/webhooks/${fails.id}/deliveries/${eventId}/replay`);
    await until(() => copies().length > before);
    assert.equal(new Set(copies().map(({ body }) => body)).size, 1);
  });

  it('stop at a 410, and keep what comes until they are turned on again', async () => {
    receiver.answers['/gone'] = () => 410;
    const { id, version } = await add('/gone');
    await join('dora');
    await becomes(id, ({ state }) => state === 'gone');
    await join('eve');
    await becomes(id, ({ counts }) => counts.pending === 2);
    assert.equal(receiver.at('/gone').length, 1);
    const mend = { url: `${receiver.url}/mended`, active: true };
    assert.equal((await service.api('PATCH', `/webhooks/${id}`, mend, { 'if-match': `"${version}"` })).status, 412);
    await service.ok('PATCH', `/webhooks/${id}`, mend);
    await service.ok('POST', `/webhooks/${id}/replay`);
    assert.deepEqual((await got('/mended', 2)).map(({ data }) => data.subscriberId).sort(), ['dora', 'eve']);
  });

  it('follow no redirect, read no long reply, and say why a test failed', async () => {
    receiver.answers['/moved'] = (_, response) => void response.writeHead(307, { location: '/elsewhere' }).end();
    let cutOff = false;
    receiver.answers['/endless'] = (_, response) => {
      response.on('close', () => (cutOff = true)).write(Buffer.alloc(1_000_000));
    };
    async function test(url: string) {
      const { id } = await service.ok('POST', '/webhooks', { url, events: ['reply.received'] });
      const { delivered, httpStatus, reasonCode } = await service.ok('POST', `/webhooks/${id}/test`);
      const [listed] = (await service.ok('GET', `/webhooks/${id}/deliveries`)).items;
      assert.deepEqual([listed.type, listed.status], ['webhook.test', delivered ? 'delivered' : 'failed']);
      assert.equal((await service.ok('GET', `/webhooks/${id}`)).state, 'working');
      return [httpStatus, reasonCode];
    }
    assert.deepEqual(await test(`${receiver.url}/moved`), [307, 'webhook-redirects']);
    assert.deepEqual(receiver.at('/elsewhere'), []);
    assert.deepEqual(await test(`${receiver.url}/endless`), [200, null]);
    await until(() => cutOff);
    assert.deepEqual(await test(`http://127.0.0.1:${await reservePort()}`), [null, 'webhook-unreachable']);
  });

  it('give up on an answer that does not come, and hear a Retry-After', async () => {
    receiver.answers['/silent'] = () => {};
    receiver.answers['/busy'] = (_, response) => void response.writeHead(429, { 'retry-after': '30' }).end();
    const [hasty, patient] = [webhookPoster(50), webhookPoster()];
    const to = (path: string) =>
      [{ url: receiver.url + path, headers: {}, body: '{}' }, new AbortController().signal] as const;
    assert.deepEqual(await hasty.post(...to('/silent')), {
      status: null,
      reason: { code: 'webhook-timeout', values: { seconds: 0.05 } },
    });
    assert.deepEqual(await patient.post(...to('/busy')), { status: 429, retryAfterMs: 30_000 });
    await Promise.all([hasty.close(), patient.close()]);
  });

  it('are added once for one key, by administrators alone, and only with a usable address', async () => {
    const wanted = { url: `${receiver.url}/once`, events: ['reply.received'] };
    const post = () => service.ok('POST', '/webhooks', wanted, { 'idempotency-key': 'k' });
    const [first, second] = [await post(), await post()];
    assert.deepEqual([second.id, second.secret], [first.id, first.secret]);

    const { token } = await service.ok('POST', '/keys', { name: 'CRM', scopes: ['read', 'people', 'messages'] });
    const asKey = (method: string, path: string, body?: object) =>
      apiAt(service.url).api(method, path, body, { authorization: `Bearer ${token}` });
    const answers = [
      await asKey('POST', '/webhooks', wanted),
      await asKey('GET', '/webhooks'),
      await asKey('GET', '/events'),
    ];
    assert.deepEqual(
      answers.map(({ status }) => status),
      [403, 403, 200],
    );

    const host = new URL(receiver.url).host;
    const bad = [
      { url: host },
      { url: `ftp://${host}` },
      { url: `http://a:b@${host}` },
      { events: [] },
      { events: ['x'] },
    ];
    for (const fault of bad) {
      const { status, body } = await service.api('POST', '/webhooks', { ...wanted, ...fault });
      assert.deepEqual([status, body.field.split('.')[0]], [400, Object.keys(fault)[0]]);
    }
  });
});
