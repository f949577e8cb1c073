import assert from 'node:assert/strict';
import { z } from 'zod';
import { broadcastRoutes } from '../../../adapters/inbound/http/api/broadcasts/broadcasts.js';
import { fullPath } from '../../../adapters/inbound/http/frame/route.js';
import { chatOf, peopleCsv } from '../../support/api.js';
import { startService } from '../../support/service.js';

const request = { audience: { leaderId: 'lead' }, content: { text: 'Hi {{name}}' } };
const draft = { ...request, draft: true };

const withNamed = (schema: object, $defs: Record<string, object>) =>
  JSON.parse(JSON.stringify({ ...schema, $defs }).replaceAll('#/components/schemas/', '#/$defs/'));

/** The document leaves answers open to new keys. Here an undeclared key must fail. */
const closed = (schema: object, $defs: Record<string, object>) =>
  JSON.parse(JSON.stringify(withNamed(schema, $defs)), (_, part) =>
    part?.type === 'object' ? { additionalProperties: false, ...part } : part,
  );

describe('the broadcast routes', () => {
  let service: Awaited<ReturnType<typeof startService>>;
  let document: Awaited<ReturnType<typeof service.ok>>;
  const succeeded = new Set<string>();

  before(async () => {
    service = await startService({ env: { TELEGRAM_UPDATES: 'off' } });
    await service.ok('POST', '/subscribers/import', peopleCsv(3));
    document = await service.ok('GET', '/openapi.json');
  });
  after(() => service.stop());

  /** Holds every answer to the schema that /openapi.json declares for it. */
  async function api(method: string, path: string, body?: object, headers?: Record<string, string>) {
    const answer = await service.api(method, path, body, headers);
    const fits = (template: string) =>
      new RegExp(`^${template.replace(/\{\w+\}/g, '[^/?]+')}(\\?|$)`).test(`/api/v1${path}`);
    const template = Object.keys(document.paths).find(fits)!;
    const { responses } = document.paths[template][method.toLowerCase()];
    const { content } = answer.status < 300 ? responses[answer.status] : document.components.responses.Problem;
    const { schema } = content['application/json'] ?? content['application/problem+json'];
    z.fromJSONSchema(closed(schema, document.components.schemas)).parse(answer.body);
    if (answer.status < 300) succeeded.add(`${method} ${template}`);
    return answer;
  }
  const create = async (body: object) => (await api('POST', '/broadcasts', body)).body;

  it('creates with the defaults, turns html into entities, and gives times in UTC', async () => {
    const given = { ...request, content: { html: '<b>Hi</b>' }, sendAt: '2999-01-10T10:00:00+03:00' };
    const { status, body } = await api('POST', '/broadcasts', given);
    assert.equal(status, 201);
    assert.deepEqual(body, {
      ...body,
      status: 'scheduled',
      channel: 'telegram',
      category: 'marketing',
      onUnknown: 'resend',
      paid: false,
      priority: 0,
      sendAt: '2999-01-10T07:00:00.000Z',
      content: { text: 'Hi', entities: [{ type: 'bold', offset: 0, length: 2 }] },
      stats: { total: 3, sent: 0, failed: 0, skipped: 0, unknown: 0, pending: 3 },
    });
    assert.deepEqual((await api('GET', `/broadcasts/${body.id}`)).body, body);
  });

  const segment = (given: object) => ({ audience: { everyone: true, segment: given } });
  for (const [what, change, field, code = 'invalid-request'] of [
    ['no scope', { audience: { segment: {} } }, 'audience'],
    ['two scopes', { audience: { leaderId: 'lead', everyone: true } }, 'audience'],
    ['everyone: false', { audience: { everyone: false } }, 'audience.everyone'],
    ['no lists', { audience: { lists: [] } }, 'audience.lists'],
    ['a misspelt scope', { audience: { leader: 'lead' } }, 'audience.leader'],
    ['a misspelt condition', segment({ stage: 3 }), 'audience.segment.stage'],
    ['min above max', segment({ funnelStageMin: 5, funnelStageMax: 3 }), 'audience.segment.funnelStageMin'],
    ['a time without an offset', { sendAt: '2027-01-10T10:00:00' }, 'sendAt'],
    ['a day that does not exist', { sendAt: '2027-02-30T10:00:00Z' }, 'sendAt'],
    ['both html and text', { content: { html: 'a', text: 'a' } }, 'content.html'],
    ['media with no source', { content: { media: [{ type: 'photo' }] } }, 'content.media.0.fileId'],
    ['bad html', { content: { html: '<b>a' } }, 'content.html', 'html-invalid'],
    [
      'an unknown upload',
      { content: { media: [{ type: 'photo', assetId: 'a' }] } },
      'content.media.0.assetId',
      'asset-not-found',
    ],
    ['too long a text', { content: { text: 'a'.repeat(4097) } }, 'content.text', 'text-too-long'],
  ] as const) {
    it(`refuses ${what}`, async () => {
      const { status, body } = await api('POST', '/broadcasts', { ...draft, ...change });
      assert.deepEqual([status, body.code, body.field], [code === 'invalid-request' ? 400 : 422, code, field]);
    });
  }

  it('creates one broadcast for one Idempotency-Key, whatever the order of keys, and refuses another body', async () => {
    const post = (body: object) => api('POST', '/broadcasts', body, { 'idempotency-key': 'k-1' });
    const answers = await Promise.all([post(draft), post(draft)]);
    answers.push(await post({ draft: true, ...request }));
    for (const answer of answers) assert.deepEqual(answer, { status: 201, body: answers[0].body });
    const other = await post({ ...draft, priority: 1 });
    assert.deepEqual([other.status, other.body.code], [409, 'idempotency-key-reused']);
  });

  it('gives a broadcast a UUID that begins with its time', async () => {
    const before = Date.now();
    const { id } = await create(draft);
    assert.match(id, /^[\da-f]{8}-[\da-f]{4}-7[\da-f]{3}-[89ab][\da-f]{3}-[\da-f]{12}$/);
    const time = parseInt(id.replace('-', '').slice(0, 12), 16);
    assert.deepEqual([time >= before, time <= Date.now()], [true, true]);
  });

  it('changes a draft freely, and a scheduled broadcast only in part', async () => {
    const { id } = await create({ ...draft, sendAt: '2999-01-01T00:00:00Z', priority: 4 });
    const changed = await api('PATCH', `/broadcasts/${id}`, { category: 'digest' });
    assert.deepEqual([changed.body.category, changed.body.priority], ['digest', 4]);
    const statuses = [];
    for (const action of ['send', 'pause', 'resume'])
      statuses.push((await api('POST', `/broadcasts/${id}/${action}`)).body.status);
    assert.deepEqual(statuses, ['scheduled', 'paused', 'scheduled']);
    assert.equal((await api('PATCH', `/broadcasts/${id}`, { paid: true })).status, 409);
    assert.equal((await api('POST', `/broadcasts/${id}/cancel`)).body.stats.skipped, 3);
    assert.equal((await api('POST', `/broadcasts/${id}/resume`)).body.code, 'broadcast-cancelled');
    assert.equal((await api('GET', '/broadcasts/none')).status, 404);
  });

  it('lists newest first, by pages and filters, and notices a changed cursor', async () => {
    await create(draft);
    const { id } = await create(draft);
    const all = (await api('GET', '/broadcasts?status=draft')).body;
    assert.deepEqual([all.items[0].id, all.nextCursor], [id, null]);
    assert.deepEqual(new Set(all.items.map(({ status }: { status: string }) => status)), new Set(['draft']));
    const first = (await api('GET', '/broadcasts?status=draft&limit=1')).body;
    assert.match(first.nextCursor, /^[\w-]+$/);
    const rest = (await api('GET', `/broadcasts?status=draft&cursor=${first.nextCursor}`)).body;
    assert.deepEqual([...first.items, ...rest.items], all.items);
    assert.equal((await api('GET', `/broadcasts?cursor=${first.nextCursor.slice(0, -4)}`)).status, 400);
    assert.deepEqual((await api('GET', '/broadcasts?authorId=lead')).body.items, []);
  });

  it('counts an audience by category', async () => {
    await service.ok('POST', '/subscribers', { id: 'quiet', telegramId: 77, leaderId: 'other' });
    const count = async (more: object) =>
      (await api('POST', '/audiences/count', { audience: { leaderId: 'other' }, ...more })).body;
    const unlimited = { overCap: 0, overCapIsEstimate: false, waiting: null };
    assert.deepEqual(await count({}), { matching: 1, reachable: 0, ...unlimited });
    assert.deepEqual(await count({ channel: 'telegram', category: 'urgent' }), {
      matching: 1,
      reachable: 1,
      ...unlimited,
    });
  });

  it('sends at once for a time in the past, shows the ledger, and settles and retries recipients', async () => {
    service.sandbox.inject({ chatId: chatOf('u-1'), fault: { kind: 'reset', accepted: true } });
    service.sandbox.inject({
      chatId: chatOf('u-2'),
      fault: { kind: 'error', code: 400, description: 'Bad Request: CHAT_RESTRICTED' },
    });
    const { id } = await create({ ...request, onUnknown: 'hold', sendAt: '1960-01-01T00:00:00Z' });
    await service.reaches(id, 'done');
    const { items } = (await api('GET', `/broadcasts/${id}/recipients?status=unknown`)).body;
    assert.deepEqual(
      items.map(({ subscriberId }: { subscriberId: string }) => subscriberId),
      ['u-1'],
    );
    assert.equal(
      (await api('POST', `/broadcasts/${id}/recipients/u-1/resolve`, { outcome: 'sent' })).body.status,
      'sent',
    );
    await api('POST', `/broadcasts/${id}/retry-failed`);
    assert.equal((await service.reaches(id, 'done')).stats.sent, 3);
    assert.deepEqual(
      service.sandbox
        .delivered()
        .map(({ text }) => text)
        .sort(),
      ['Hi Person 1', 'Hi Person 2', 'Hi Person 3'],
    );
  });

  it('shows why a broadcast failed', async () => {
    const { id } = await create({ ...request, content: { media: [{ type: 'photo', fileId: 'nonsense' }] } });
    await service.reaches(id, 'failed');
    assert.match((await api('GET', `/broadcasts/${id}`)).body.reason, /file identifier/);
  });

  it('describes requests as strictly as it validates them', () => {
    const { post, get } = document.paths['/api/v1/broadcasts'];
    const declared = z.fromJSONSchema(
      withNamed(post.requestBody.content['application/json'].schema, document.components.schemas),
    );
    const verdicts = [draft, { ...draft, extra: 1 }, { content: {} }].map((body) => declared.safeParse(body).success);
    assert.deepEqual([document.openapi, verdicts], ['3.1.0', [true, false, false]]);
    assert.deepEqual(get.parameters[0], {
      name: 'limit',
      in: 'query',
      required: false,
      schema: { type: 'integer', minimum: 1, maximum: 1000, default: 100 },
    });
    assert.deepEqual(
      [post.security, document.paths['/healthz'].get.security],
      [[{ operatorToken: [] }, { consoleSession: [] }], []],
    );
  });

  it('has had an answer of every route checked against the document by the specs above', () => {
    assert.deepEqual(succeeded, new Set(broadcastRoutes().map((route) => `${route.method} ${fullPath(route)}`)));
  });
});
