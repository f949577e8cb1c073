import assert from 'node:assert/strict';
import { finishTimes } from '../../../domain/delivery/queue-estimate.js';
import { chatOf, peopleCsv } from '../../support/api.js';
import { startService } from '../../support/service.js';
import { until } from '../../support/until.js';

describe('single messages and the queue', () => {
  let service: Awaited<ReturnType<typeof startService>>;
  beforeEach(async () => {
    service = await startService({ env: { TELEGRAM_RATE: '10' } });
    await service.ok('POST', '/subscribers/import', peopleCsv(300));
    await service.ok('POST', '/subscribers', { id: 'new', name: 'Vera', telegramId: 77 });
  });
  afterEach(() => service.stop());

  const hello = { subscriberId: 'new', content: { text: 'Hello, {{name}}' } };
  const send = (changes = {}, headers = {}) => service.ok('POST', '/messages', { ...hello, ...changes }, headers);
  const reaches = (id: string, status: string) =>
    until(async () => {
      const message = await service.ok('GET', `/messages/${id}`);
      return message.status === status && message;
    }, `the message to be ${status}`);
  const broadcast = (changes = {}) =>
    service.ok('POST', '/broadcasts', { audience: { leaderId: 'lead' }, content: { text: 'News' }, ...changes });

  it('goes ahead of any broadcast, needs no marketing consent, and goes once for one key', async () => {
    const { id: running } = await broadcast({ priority: 100 });
    await service.reaches(running, 'sending');
    const [first, second] = await Promise.all([1, 2].map(() => send({}, { 'idempotency-key': 'k' })));
    assert.equal(first.id, second.id);
    await reaches(first.id, 'sent');
    assert.deepEqual(
      service.sandbox.chat(77).map(({ text, reply_markup }) => [text, reply_markup]),
      [['Hello, Vera', undefined]],
    );
    assert.equal((await service.ok('GET', `/broadcasts/${running}`)).status, 'sending');
    assert.equal((await service.ok('GET', '/messages?subscriberId=new')).items.length, 1);
  });

  it('obeys consent when it is given a category', async () => {
    assert.equal(
      (await reaches((await send({ category: 'marketing' })).id, 'skipped')).reason,
      'No consent to marketing',
    );
  });

  it('is refused for an unknown person, a missing address or bad content', async () => {
    const refusals = [
      { subscriberId: 'nobody' },
      { channel: 'email', content: { subject: 'Hi', text: 'Hi' } },
      { content: { text: '{{nope}}' } },
    ];
    const answers = await Promise.all(
      refusals.map((changes) => service.api('POST', '/messages', { ...hello, ...changes })),
    );
    assert.deepEqual(
      answers.map(({ status, body }) => [status, body.code]),
      [
        [422, 'subscriber-not-found'],
        [422, 'no-address'],
        [422, 'placeholder-unknown'],
      ],
    );
  });

  it('shows a failure, and can be retried', async () => {
    for (const [subscriberId, description] of [
      ['u-1', 'CHAT_RESTRICTED'],
      ['u-2', 'wrong file identifier/HTTP URL specified'],
    ]) {
      service.sandbox.inject({
        chatId: chatOf(subscriberId),
        fault: { kind: 'error', code: 400, description: `Bad Request: ${description}` },
      });
      const { id } = await send({ subscriberId });
      assert.ok((await reaches(id, 'failed')).reason.includes(description));
      await service.ok('POST', `/messages/${id}/retry`);
      await reaches(id, 'sent');
      assert.deepEqual(await actsOn(id), ['message.retried', 'message.sent']);
    }
  });

  const actsOn = async (id: string) =>
    (await service.ok('GET', `/audit?subjectId=${id}`)).items.map(({ action }) => action).sort();

  it('can be held in doubt and resolved, and cancelled while it waits', async () => {
    service.sandbox.inject({ chatId: 77, fault: { kind: 'reset', accepted: true } });
    const { id } = await send({ onUnknown: 'hold' });
    await reaches(id, 'unknown');
    assert.equal((await service.ok('POST', `/messages/${id}/resolve`, { outcome: 'sent' })).status, 'sent');
    assert.deepEqual(await actsOn(id), ['message.resolved', 'message.sent']);
    assert.equal((await service.api('POST', `/messages/${id}/cancel`)).status, 409);
    const later = await send({ sendAt: '2099-01-01T00:00:00Z' });
    assert.equal((await service.ok('POST', `/messages/${later.id}/cancel`)).status, 'cancelled');
    assert.deepEqual((await service.ok('GET', '/queue')).items, []);
  });

  it("names a queued post by the post's own id", async () => {
    const { id } = await service.ok('POST', '/publications', {
      chatId: -100,
      content: { text: 'Soon' },
      sendAt: '2099-01-01T00:00:00Z',
    });
    assert.deepEqual(
      (await service.ok('GET', '/queue')).items.map(({ kind, sourceId }) => [kind, sourceId]),
      [['publication', id]],
    );
  });

  it('lists the queue in order, with estimates, and follows a change of priority', async () => {
    const [low, high, later] = [
      await broadcast(),
      await broadcast({ priority: 1 }),
      await broadcast({ priority: 9, sendAt: '2099-01-01T00:00:00Z' }),
    ];
    await service.reaches(high.id, 'sending');
    const { items } = await service.ok('GET', '/queue');
    assert.deepEqual(
      items.map(({ id, position }) => [id, position]),
      [
        [high.id, 1],
        [low.id, 2],
        [later.id, 3],
      ],
    );
    assert.equal(
      Math.round((Date.parse(items[1].estimatedFinishAt) - Date.parse(items[0].estimatedFinishAt)) / 100),
      items[1].pending,
    );
    assert.equal(items[2].estimatedFinishAt, '2099-01-01T00:00:30.000Z');
    await service.ok('PATCH', `/broadcasts/${low.id}`, { priority: 2 });
    assert.equal((await service.ok('GET', '/queue?limit=1')).items[0].id, low.id);
  });
});

describe('the estimate of finish times', () => {
  it('lets equals share, and a later job of a better level cut in', () => {
    const queue = [
      { level: 1, dueAt: 0, left: 10 },
      { level: 1, dueAt: 0, left: 30 },
      { level: 0, dueAt: 3000, left: 10 },
      { level: 2, dueAt: 0, left: 0 },
    ];
    assert.deepEqual(finishTimes(queue, 0, 10), [2000, 5000, 4000, 5000]);
  });
});
