import assert from 'node:assert/strict';
import { once } from 'node:events';
import { request } from 'node:http';
import { text } from 'node:stream/consumers';
import { z } from 'zod';
import { forwardedUpdateRoutes, telegramWebhookRoutes } from '../../../adapters/inbound/http/api/telegram/updates.js';
import { route, streamingRoute } from '../../../adapters/inbound/http/frame/route.js';
import type { HttpOptions } from '../../../adapters/inbound/http/frame/server.js';
import { StoreUnavailable } from '../../../application/ports/store-unavailable.js';
import { ok } from '../../../domain/kernel/result.js';
import { apiToken } from '../../support/api.js';
import { startApp } from '../../support/app.js';
import { until } from '../../support/until.js';
import { authorization, startServer } from './start.js';

const nested = (depth: number) => '{"a":'.repeat(depth) + '1' + '}'.repeat(depth);
const get = (path: string, handle: () => Promise<unknown>) =>
  route({ method: 'GET', path, summary: path, answer: z.unknown(), handle: async () => ok(await handle()) });
const streamed = (produces: string, chunks: (signal: AbortSignal) => AsyncIterable<string>) =>
  streamingRoute({
    method: 'GET',
    path: '/stream',
    summary: 's',
    produces,
    handle: async ({ signal }) => ok(chunks(signal())),
  });

describe('the HTTP server', () => {
  let node: Awaited<ReturnType<typeof startApp>>;
  let server: Awaited<ReturnType<typeof startServer>>;
  const logged: unknown[] = [];
  const log = (...line: unknown[]) => void logged.push(line);
  const start = async (options?: Partial<HttpOptions>) => (server = await startServer(node.app, options));

  before(async () => {
    node = await startApp({
      wrap: (ports) => ({ ...ports, logger: { debug: log, info: log, warn: log, error: log } }),
    });
  });
  afterEach(() => server.close());
  after(() => node.stop());

  it('refuses to start with two routes for one request', async () => {
    await start();
    const routes = ['/twin/{id}', '/twin/{name}'].map((path) => get(path, async () => null));
    await assert.rejects(startServer(node.app, { routes }), /Two routes answer GET \/api\/v1\/twin/);
  });

  const list = '/api/v1/broadcasts';
  for (const [what, status, code, field, ...call] of [
    ['no token', 401, 'unauthorized', undefined, 'GET', list, undefined, { authorization: '' }],
    [
      'a wrong token, before the body',
      401,
      'unauthorized',
      undefined,
      'POST',
      list,
      '{',
      { authorization: `${authorization}x` },
    ],
    ['an unknown route', 404, 'route-not-found', undefined, 'GET', '/api/v1/nothing'],
    ['a wrong method', 405, 'method-not-allowed', undefined, 'DELETE', list],
    ['malformed JSON', 400, 'malformed-json', undefined, 'POST', list, '{"a":'],
    ['JSON that is not UTF-8', 400, 'malformed-json', undefined, 'POST', list, new Uint8Array([0x22, 0xcf, 0x22])],
    ['a body that is no object', 400, 'invalid-request', undefined, 'POST', list, 'null'],
    ['no body where one is needed', 400, 'invalid-request', 'audience', 'POST', list],
    ['a body where none is taken', 400, 'invalid-request', 'why', 'POST', `${list}/a/pause`, '{"why":1}'],
    [
      'a wrong content type',
      415,
      'unsupported-media-type',
      undefined,
      'POST',
      list,
      '{}',
      { 'content-type': 'text/plain' },
    ],
    ['a compressed body', 415, 'unsupported-encoding', undefined, 'POST', list, '{}', { 'content-encoding': 'gzip' }],
    ['a body over 1 MiB', 413, 'body-too-large', undefined, 'POST', list, `"${'a'.repeat(5_000_000)}"`],
    ['deep nesting', 400, 'body-too-deep', Array(16).fill('a').join('.'), 'POST', list, nested(100_000)],
    ['a __proto__ key', 400, 'invalid-request', 'a.__proto__', 'POST', list, '{"a":{"__proto__":1}}'],
    ['bad percent-encoding in the path', 400, 'malformed-url', undefined, 'GET', `${list}/%E0%A4%A`],
    ['bad percent-encoding in the query', 400, 'malformed-url', undefined, 'GET', `${list}?authorId=%FF`],
    ['an unknown query parameter', 400, 'invalid-request', 'stauts', 'GET', `${list}?stauts=done`],
    ['a query where none is taken', 400, 'invalid-request', 'x', 'GET', `${list}/a?x=1`],
    ['a repeated query parameter', 400, 'invalid-request', 'limit', 'GET', `${list}?limit=1&limit=2`],
    ['a page over 1000', 400, 'invalid-request', 'limit', 'GET', `${list}?limit=1001`],
    ['a garbled cursor', 400, 'invalid-request', 'cursor', 'GET', `${list}?cursor=abcdefgh`],
    [
      'a long Idempotency-Key',
      400,
      'invalid-request',
      'Idempotency-Key',
      'POST',
      list,
      '{}',
      { 'idempotency-key': 'k'.repeat(256) },
    ],
  ] as [string, number, string, string | undefined, ...Parameters<typeof server.call>][]) {
    it(`answers ${what} with a ${status} problem`, async () => {
      const { body, headers, ...answer } = await (await start()).call(...call);
      assert.deepEqual([answer.status, body.status, body.code, body.field], [status, status, code, field]);
      assert.match(headers.get('content-type')!, /^application\/problem\+json/);
      if (status === 405) assert.equal(headers.get('allow'), 'POST, GET, HEAD');
    });
  }

  for (const [what, headers, sent] of [
    ['announces', { 'content-length': 1e9 }, 1],
    ['has sent', {}, 1_100_000],
  ] as const) {
    it(`refuses a client that ${what} too much without waiting for the rest`, async () => {
      const { url } = await start();
      const sending = request(url + list, {
        method: 'POST',
        headers: { authorization, 'content-type': 'application/json', ...headers },
      });
      sending.write(' '.repeat(sent));
      const [response] = await once(sending, 'response');
      assert.equal(JSON.parse(await text(response)).code, 'body-too-large');
      sending.destroy();
    });
  }

  it('answers 503 with Retry-After while a store is down, and hides the cause of a bug', async () => {
    const { call } = await start({
      routes: [
        get('/down', () => Promise.reject(new StoreUnavailable('The event log', 'the disk is full'))),
        get('/bug', () => Promise.reject(new Error('inner workings'))),
      ],
    });
    const down = await call('GET', '/api/v1/down');
    assert.deepEqual([down.status, down.headers.get('retry-after'), down.body.code], [503, '5', 'store-unavailable']);
    assert.match(down.body.detail, /disk is full/);
    const bug = await call('GET', '/api/v1/bug');
    assert.deepEqual([bug.status, bug.body.detail.includes('inner')], [500, false]);
  });

  it('shows trouble in the body of /healthz and the status of /readyz, without a token', async () => {
    const report = { ready: false, checks: { log: { ok: false, detail: 'disk full' }, rows: { ok: true } }, lanes: {} };
    const { url } = await start({ health: async () => report });
    const [live, ready] = await Promise.all([fetch(`${url}/healthz`), fetch(`${url}/readyz`)]);
    assert.deepEqual([live.status, await live.json()], [200, report]);
    assert.deepEqual([ready.status, (await ready.json()).detail], [503, 'Not ready: log: disk full']);
  });

  it('stays live when the health check itself fails', async () => {
    const { status, body } = await (
      await start({ health: () => Promise.reject(new Error('bug')) })
    ).call('GET', '/healthz');
    assert.deepEqual([status, body.ready], [200, false]);
  });

  it('logs and counts by route template, with no token, path, query or body', async () => {
    const { call } = await start();
    await call('PATCH', `${list}/private-id`, '{"content":{"text":"private words"}}');
    await call('GET', '/private-path?token=private');
    const { body } = await call('GET', '/metrics');
    assert.match(
      body,
      /vestnik_http_requests_total\{method="PATCH",route="\/api\/v1\/broadcasts\/\{id\}",status="404"\} 1/,
    );
    assert.match(body, /vestnik_http_request_duration_seconds_count\{method="GET",route="unmatched"\}/);
    assert.match(JSON.stringify(logged), /"method":"PATCH","route":"\/api\/v1\/broadcasts\/\{id\}","status":404/);
    assert.doesNotMatch(JSON.stringify(logged) + body, new RegExp(`private|${apiToken}`));
  });

  it('hands an upload over only when it is whole and within its limit, and fingerprints it', async () => {
    const seen: { csv: string; fingerprint?: string }[] = [];
    const upload = route({
      method: 'POST',
      path: '/upload',
      summary: 'u',
      upload: { type: 'text/csv', maxBytes: 300_000 },
      idempotent: true,
      answer: z.number(),
      handle: async (call) => ok(seen.push({ csv: await text(call.upload), fingerprint: call.idempotency?.body })),
    });
    const { call } = await start({ routes: [upload] });
    const post = async (csv: string) =>
      (
        await call('POST', '/api/v1/upload', new Blob([csv]).stream(), {
          'content-type': 'text/csv',
          'idempotency-key': 'k',
        })
      ).status;
    const csv = 'я,б\n'.repeat(40_000);
    assert.deepEqual([await post(csv), await post(csv), await post('b'), await post(csv + csv)], [200, 200, 200, 413]);
    assert.deepEqual(
      seen.map((one) => one.csv === csv),
      [true, true, false],
    );
    assert.deepEqual(
      seen.map((one) => one.fingerprint === seen[0].fingerprint),
      [true, true, false],
    );
  });

  it('breaks the connection when a streamed answer fails midway, so that it cannot pass for whole', async () => {
    async function* failing() {
      yield 'a,b\n';
      throw new StoreUnavailable('The read model', 'gone');
    }
    await assert.rejects((await start({ routes: [streamed('text/csv', failing)] })).call('GET', '/api/v1/stream'));
  });

  it('says so when the port is taken', async () => {
    const port = Number(new URL((await start()).url).port);
    await assert.rejects(startServer(node.app, { port }), /already in use.*VESTNIK_PORT/);
  });

  describe('closing', () => {
    it('lets a running request finish', async () => {
      let finish: ((value: string) => void) | undefined;
      const { call, close } = await start({
        routes: [get('/slow', () => new Promise((resolve) => (finish = resolve)))],
      });
      const running = call('GET', '/api/v1/slow');
      await until(() => finish);
      const closed = close();
      await assert.rejects(call('GET', '/healthz'));
      finish!('done');
      assert.equal((await running).body, 'done');
      await closed;
    });

    it('gives up on one that never does', async () => {
      let arrived = false;
      const { call, close } = await start({
        graceMs: 50,
        routes: [get('/stuck', () => new Promise(() => (arrived = true)))],
      });
      const cut = assert.rejects(call('GET', '/api/v1/stuck'));
      await until(() => arrived);
      await close();
      await cut;
    });

    it('tells an event stream to end', async () => {
      async function* events(signal: AbortSignal) {
        await once(signal, 'abort');
        yield 'data: bye\n\n';
      }
      const { url, close } = await start({ graceMs: 600_000, routes: [streamed('text/event-stream', events)] });
      const response = await fetch(`${url}/api/v1/stream`, { headers: { authorization } });
      await close();
      assert.equal(await response.text(), 'data: bye\n\n');
    });
  });

  describe('Telegram updates', () => {
    const update = `{"update_id":1,"message":${nested(30)}}`;
    const secret = { 'x-telegram-bot-api-secret-token': 's', authorization: '' };
    const checkSecret = async (header?: string) => header === 's';

    it('takes a deep update from the webhook only with the secret, checked before the body', async () => {
      const taken: unknown[] = [];
      const handle = async (given: unknown) => (taken.push(given), ok({ handled: true }));
      const { call } = await start({ routes: telegramWebhookRoutes([{ name: 'default', checkSecret, handle }]) });
      assert.equal((await call('POST', '/telegram/webhook', '{')).status, 401);
      assert.equal((await call('POST', '/telegram/webhook', update, secret)).status, 200);
      assert.deepEqual(taken, [JSON.parse(update)]);
    });

    it('has Telegram deliver again when handling fails', async () => {
      const { call } = await start({
        routes: telegramWebhookRoutes([
          { name: 'default', checkSecret, handle: () => Promise.reject(new Error('bug')) },
        ]),
      });
      assert.equal((await call('POST', '/telegram/webhook', update, secret)).status, 500);
    });

    it("tells the owner's bot whether a forwarded update was handled", async () => {
      const { call } = await start({
        routes: forwardedUpdateRoutes([{ name: 'default', handle: async () => ok({ handled: false }) }]),
      });
      assert.deepEqual((await call('POST', '/api/v1/telegram/updates', update)).body, { handled: false });
      assert.equal((await call('POST', '/api/v1/telegram/updates', update, secret)).status, 401);
      assert.equal((await call('POST', '/api/v1/telegram/updates', '{}')).body.field, 'update_id');
    });
  });
});
