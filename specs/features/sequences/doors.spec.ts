import assert from 'node:assert/strict';
import { openDesk } from '../../../application/deals/desk.js';
import { receiveAll } from '../../../application/deals/intake.js';
import { startSink } from '../../../adapters/sandbox/inbox/sink.js';
import { startService } from '../../support/service.js';
import { until } from '../../support/until.js';
import { cleanUp, emptySite, rowsOf, textOf } from '../operations/support.js';
import { onNews, say, wait } from './support.js';

describe('sequences, through the API', () => {
  let service: Awaited<ReturnType<typeof startService>>;
  let sink: Awaited<ReturnType<typeof startSink>>;
  const mails: string[] = [];
  const later = cleanUp();

  before(async () => {
    sink = await startSink((mail) => mails.push(mail.toString().replace(/=\r\n/g, '')));
    const env = {
      SMTP_URL: `smtp://127.0.0.1:${sink.port}`,
      MAIL_FROM: 'news@example.org',
      VESTNIK_PUBLIC_URL: 'https://v.example',
    };
    service = await startService({ env });
  });
  after(async () => {
    await service?.stop();
    await sink?.close();
  });

  const create = (more: object) =>
    service.ok('POST', '/sequences', { name: 'Orders', active: true, trigger: onNews, steps: [say('Hi')], ...more });
  const person = (id: string) =>
    service.ok('POST', '/subscribers', { id, email: `${id}@example.org`, optinMarketing: true });
  const stats = async (id: string) => (await service.ok('GET', `/sequences/${id}`)).stepStats;

  it('names the step at fault in what it refuses', async () => {
    const refusalOf = async (more: object) => {
      const { status, body } = await service.api('POST', '/sequences', {
        name: 'Bad',
        trigger: onNews,
        steps: [say('Hi')],
        ...more,
      });
      return [status, body.code, body.field];
    };
    const cases: [object, unknown[]][] = [
      [{ steps: [] }, [400, 'invalid-request', 'steps']],
      [{ steps: [{ ...say('Hi'), ...wait(1) }] }, [400, 'invalid-request', 'steps.0']],
      [{ steps: [{ wait: { until: '25:00' } }] }, [400, 'invalid-request', 'steps.0.wait.until']],
      [{ steps: [wait(1), say('{{data.order}}')] }, [422, 'placeholder-unknown', 'steps.1.send.content.text']],
      [{ steps: [{ set: { fields: { a: '{{nmae}}' } } }] }, [422, 'placeholder-unknown', 'steps.0.set.fields.a']],
      [{ steps: [say('Hi', { sender: 'shop' })] }, [422, 'sender-not-found', 'steps.0.send.sender']],
      [{ steps: [{ ...say('Hi'), if: { saved: 'none' } }] }, [422, 'segment-not-found', 'steps.0.if.saved']],
      [{ trigger: { type: 'started', tag: 'два слова' } }, [400, 'invalid-request', 'trigger.tag']],
      [{ exitWhen: {} }, [400, 'invalid-request', 'exitWhen']],
    ];
    for (const [more, expected] of cases) assert.deepEqual(await refusalOf(more), expected);
  });

  it('takes back what it shows, refuses a stale change, and keeps its list from being deleted', async () => {
    const made = await create({
      active: false,
      steps: [say('Hi'), wait(60), { set: { lists: ['old'] } }],
      exitWhen: { funnelStageMin: 5 },
    });
    const { name, trigger, steps, exitWhen, version } = made;
    const change = (body: object) =>
      service.api('PATCH', `/sequences/${made.id}`, body, { 'if-match': `"${version}"` });
    assert.equal((await change({ name, trigger, steps, exitWhen })).body.version, version);
    assert.equal((await change({ exitWhen: null })).body.exitWhen, null);
    assert.equal((await change({ name: 'Late' })).status, 412);
    assert.equal((await service.api('DELETE', '/lists/old')).body.code, 'list-in-sequence');
    await service.ok('DELETE', `/sequences/${made.id}`);
    assert.equal((await service.api('GET', `/sequences/${made.id}`)).status, 404);
  });

  it("mails an event's data once for its key, counts the click, and forgets the data with the person", async () => {
    const content = { subject: 'Order {{data.order}}', markdown: '[Track it](https://shop.example/track)' };
    const { id } = await create({
      trigger: { type: 'event', name: 'ordered', repeat: true },
      steps: [{ send: { channel: 'email', content } }, wait(3600)],
    });
    await person('anna');
    const tell = () =>
      service.ok(
        'POST',
        '/subscribers/anna/events',
        { name: 'ordered', data: { order: 'Secret-1042' } },
        { 'idempotency-key': 'k' },
      );
    assert.deepEqual(await tell(), await tell());
    const mail = await until(() => mails.find((each) => each.includes('Subject: Order Secret-1042')));
    const link = /https:\/\/v\.example(\/l\/[\w-]+)/.exec(mail!)![1];
    await fetch(service.url + link, { redirect: 'manual', headers: { 'user-agent': 'Mozilla/5.0 Firefox/130' } });
    await until(async () => (await stats(id))[1].clicked === 1 && (await stats(id))[2].waiting === 1);
    assert.notEqual((await service.ok('GET', '/subscribers/anna')).lastActiveAt, null);

    const held = await service.ok('GET', '/subscribers/anna/data');
    assert.deepEqual(
      [held.events[0].data, held.steps[0].clicked.length, held.sequences[0].waitsFor],
      [{ order: 'Secret-1042' }, 1, 'time'],
    );
    const [delivery] = (await service.ok('GET', '/subscribers/anna/deliveries')).items;
    assert.deepEqual([delivery.kind, delivery.sequenceId, delivery.status], ['sequence-step', id, 'sent']);

    const audited = async () => (await service.ok('GET', '/audit?action=subscriber.event-sent')).items;
    assert.deepEqual(
      (await audited()).map(({ subject }) => subject),
      [{ type: 'subscriber', id: 'anna' }],
    );

    await service.ok('POST', '/subscribers/anna/erase');
    assert.deepEqual(await audited(), []);
    await until(async () => (await stats(id))[2].left === 1);
    assert.doesNotMatch(JSON.stringify(await rowsOf(service.app)), /Secret-1042/);
    assert.equal((await service.api('POST', '/subscribers/anna/events', { name: 'ordered' })).status, 404);
    assert.equal(mails.length, 1);
  });

  it("takes a topic's records, and keeps those that it cannot as dead letters to replay", async () => {
    const { id } = await create({ trigger: { type: 'event', name: 'paid', repeat: true }, steps: [wait(3600)] });
    await person('boris');
    const records = [
      { messageId: 1, subscriberId: 'boris', name: 'paid' },
      { MessageId: 1, SubscriberId: 'boris', Name: 'paid' },
      { subscriberId: 'anna', name: 'paid' },
      { messageId: 1042, subscriberId: 'vera', name: 'paid' },
      { subscriberId: 'boris', name: 'paid', data: { 'private@example.org': [] } },
    ].map((body, offset) => ({
      origin: { kind: 'custom-event' as const, topic: 'events', partition: 0, offset: String(offset) },
      ...{ key: null, headers: [], value: Buffer.from(JSON.stringify(body)) },
    }));
    const receipts = await receiveAll(openDesk(service.app), records);
    assert.deepEqual(
      receipts.map((receipt) => ('value' in receipt ? receipt.value : receipt['refusal'].message)),
      [
        'applied',
        'skipped-duplicate',
        'dropped',
        'subscriberId: there is no such subscriber',
        'data: expected text, a number, true, false or null',
      ],
    );
    const { items } = await service.ok('GET', '/crm/dead-letters');
    const unknown = items.find(({ origin }) => origin.offset === '3');
    assert.deepEqual([items.length, unknown.code], [2, 'CUSTOM_EVENT_INVALID']);
    const one = await service.ok('GET', `/crm/dead-letters/${unknown.id}`);
    assert.deepEqual([unknown.messageId, one.messageId], ['1042', '1042']);
    await person('vera');
    for (const outcome of ['applied', 'skipped-duplicate'])
      assert.deepEqual(await service.ok('POST', `/crm/dead-letters/${unknown.id}/replay`), { outcome });
    await until(async () => (await stats(id))[1].waiting === 2);
  });

  it('exports and erases the records of dead letters with the person whom they name', async () => {
    const take = (bodies: object[]) =>
      receiveAll(
        openDesk(service.app),
        bodies.map((body, offset) => ({
          origin: { kind: 'custom-event' as const, topic: 'erased', partition: 0, offset: String(offset) },
          key: Buffer.from('olga'),
          headers: [['message-id', Buffer.from(`olga-${offset}`)]],
          value: Buffer.from(JSON.stringify({ subscriberId: 'olga', ...body })),
        })),
      );
    const bodies = [{ name: 'paid', data: { order: 1 } }, { data: { note: 'long '.repeat(60_000) } }];
    await take(bodies);
    const { items } = await service.ok('GET', '/crm/dead-letters');
    const letters = items.filter(({ origin }) => origin.topic === 'erased').map(({ id }) => `/crm/dead-letters/${id}`);
    const values = () => Promise.all(letters.map(async (path) => (await service.ok('GET', path)).original.value));
    assert.deepEqual(
      (await values()).map((value) => JSON.parse(Buffer.from(value, 'base64').toString()).data),
      bodies.map(({ data }) => data),
    );
    const messageIds = () => Promise.all(letters.map(async (path) => (await service.ok('GET', path)).messageId));
    assert.deepEqual(await messageIds(), ['olga-0', 'olga-1']);
    await person('olga');
    const held = await service.ok('GET', '/subscribers/olga/data');
    assert.deepEqual(held.events, []);
    assert.deepEqual(
      held.deadLetters.map(({ key, value }) => `${key} ${value}`).sort(),
      bodies.map((body) => `olga ${JSON.stringify({ subscriberId: 'olga', ...body })}`).sort(),
    );
    const site = await emptySite(later);
    const inRecord = new RegExp(Buffer.from('olga').toString('base64'));
    assert.match(textOf(await site.backUp(service.app)), inRecord);

    await service.ok('POST', '/subscribers/olga/erase');
    assert.deepEqual(await values(), [null, null]);
    assert.deepEqual(await messageIds(), [null, null]);
    assert.deepEqual(await service.ok('POST', `${letters[0]}/replay`), { outcome: 'dropped' });
    assert.deepEqual(await take(bodies), Array(2).fill({ ok: true, value: 'dropped' }));
    assert.doesNotMatch(JSON.stringify(await rowsOf(service.app)), inRecord);
    assert.doesNotMatch(textOf(await site.backUp(service.app)), inRecord);
  });

  it('comes back from a backup stopped, with everyone in their place, and goes on when it is resumed', async () => {
    const steps = [wait(3600), { set: { funnelStage: 1 } }];
    const { id } = await create({ trigger: { type: 'stage-reached', stage: 7 }, steps });
    await service.ok('POST', '/subscribers', { id: 'gleb', email: 'gleb@example.org', funnelStage: 7 });
    await until(async () => (await stats(id))[1].waiting === 1);
    const site = await emptySite(later);
    const file = await site.backUp(service.app);
    assert.doesNotMatch(textOf(file), /Secret-1042/);
    assert.ok((await site.restore(file)).includes(id));
    assert.deepEqual(await site.problems(), []);

    const restored = await startService({ dir: site.dir });
    later(restored.stop);
    const read = () => restored.ok('GET', `/sequences/${id}`);
    const { status, reasonCode, stats: before } = await read();
    assert.deepEqual([status, reasonCode, before.entered], ['stopped', 'held-after-restore', 1]);
    await restored.ok('POST', `/sequences/${id}/resume`);
    await restored.ok('POST', '/subscribers', { id: 'dina', email: 'dina@example.org', funnelStage: 7 });
    await until(async () => (await read()).stats.underWay === 2);
    const others = (await restored.ok('GET', '/sequences')).items.filter((each) => each.id !== id);
    assert.deepEqual(
      others.map((each) => each.status),
      ['stopped', 'stopped'],
    );
  });
});
