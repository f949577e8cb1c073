import assert from 'node:assert/strict';
import { randomUUID } from 'node:crypto';
import { type ShownReason, showReason } from '../../../domain/kernel/reason.js';
import { apiToken, chatOf, peopleCsv } from '../../support/api.js';
import { startService } from '../../support/service.js';
import { anna, boris, dealsAt, requested } from '../deals/fixture.js';
import { answerOf } from '../posts/support.js';

const noReason = { reason: null, reasonCode: null, reasonParts: [] };
const reasonIn = ({ reason, reasonCode, reasonParts }: ShownReason) => ({ reason, reasonCode, reasonParts });

describe('the routes behind the console', () => {
  let service: Awaited<ReturnType<typeof startService>>;
  afterEach(() => service.stop());

  async function start(people?: number, options: Parameters<typeof startService>[0] = {}) {
    service = await startService(options);
    if (people) await service.ok('POST', '/subscribers/import', peopleCsv(people));
    return service;
  }

  const broadcast = async (text: string, more = {}) =>
    (await service.ok('POST', '/broadcasts', { audience: { leaderId: 'lead' }, content: { text }, ...more })).id;
  const refuseFor = (person: string, description: string, code = 400) =>
    service.sandbox.inject({ chatId: chatOf(person), fault: { kind: 'error', code, description } });
  const decisions = async () => (await service.ok('GET', '/overview')).decisions;

  it('lead a new installation through its set-up', async () => {
    const bare = await start(0, { env: { TELEGRAM_BOT_TOKEN: '' } });
    const off = {
      sender: 'default',
      state: 'off',
      detail: null,
      ...noReason,
      waitUntil: null,
      rate: null,
      paidRate: null,
      stall: null,
    };
    assert.deepEqual(await bare.ok('GET', '/overview'), {
      channels: [
        { channel: 'telegram', ...off },
        { channel: 'email', ...off },
      ],
      decisions: [],
      nextStep: 'connect-channel',
    });
    await bare.stop();

    const { ok } = await start();
    const step = async () => (await ok('GET', '/overview')).nextStep;
    const ready = await answerOf(service, '/overview', ({ channels }) => channels[0].state === 'ready');
    assert.ok(ready.channels[0].rate > 0);
    assert.equal(await step(), 'add-people');
    await ok('POST', '/subscribers/import', peopleCsv(1));
    await broadcast('Only a draft', { draft: true });
    assert.equal(await step(), 'first-broadcast');
    await broadcast('Hello');
    assert.equal(await step(), null);
  });

  it('tell a channel that nobody drives from one that is off', async () => {
    const { ok } = await start(0, { roles: ['api', 'projector'] });
    const { channels } = await ok('GET', '/overview');
    assert.deepEqual([channels[0].state, channels[1].state], ['undriven', 'off']);
  });

  it('count failures by reason, through retries and resolutions', async () => {
    const { ok, api, reaches, sandbox } = await start(6);
    const [blocked, restricted] = ['Forbidden: bot was blocked by the user', 'Bad Request: CHAT_RESTRICTED'];
    refuseFor('u-1', blocked, 403);
    refuseFor('u-2', restricted);
    refuseFor('u-3', restricted);
    sandbox.inject({ chatId: chatOf('u-5'), fault: { kind: 'html-502' } });
    const id = await broadcast('Hello', { onUnknown: 'hold' });
    await reaches(id, 'done');
    const failures = async () => (await ok('GET', `/broadcasts/${id}/failures`)).items;
    const doubted = await ok('GET', `/broadcasts/${id}/recipients/u-5`);
    assert.deepEqual(await failures(), [
      { status: 'failed', ...showReason({ code: 'telegram-refused', detail: restricted }), count: 2 },
      { status: 'failed', ...showReason({ code: 'blocked-bot', detail: blocked }), count: 1 },
      { status: 'unknown', ...reasonIn(doubted), count: 1 },
    ]);
    assert.deepEqual(await decisions(), [{ kind: 'recipients-unknown', id, count: 1, ...noReason }]);

    refuseFor('u-3', 'Bad Request: TOPIC_CLOSED');
    await answerOf(service, '/subscribers/u-1', ({ reachability }) => !reachability.telegram);
    await ok('POST', `/broadcasts/${id}/retry-failed`);
    await reaches(id, 'done');
    await ok('POST', `/broadcasts/${id}/recipients/u-5/resolve`, { outcome: 'discard' });
    assert.deepEqual(await failures(), [
      { status: 'failed', ...showReason({ code: 'blocked-bot', detail: blocked }), count: 1 },
      { status: 'failed', ...showReason({ code: 'topic-closed', detail: 'Bad Request: TOPIC_CLOSED' }), count: 1 },
      { status: 'skipped', ...showReason({ code: 'resolved-by-discarding' }), count: 1 },
    ]);
    assert.deepEqual(await decisions(), []);

    const { items } = await ok('GET', `/broadcasts/${id}/progress`);
    assert.equal(
      items.reduce((sum: number, { sent }: { sent: number }) => sum + sent, 0),
      3,
    );
    assert.match(await ok('GET', `/broadcasts/${id}/recipients/export`), /u-6/);
    assert.equal((await api('GET', `/broadcasts/${id}/recipients/lead`)).body.code, 'recipient-not-found');
    for (const part of ['failures', 'progress', 'recipients/u-1']) {
      assert.equal((await api('GET', `/broadcasts/nothing/${part}`)).status, 404);
    }
  });

  it('list what waits for a decision', async () => {
    const { ok, api, reaches, sandbox } = await start(2);
    const failed = await broadcast('', { content: { media: [{ type: 'photo', fileId: 'nothing' }] } });
    const reason = reasonIn(await reaches(failed, 'failed'));
    const paused = await broadcast('Later', { sendAt: '2999-01-01T00:00:00Z' });
    await ok('POST', `/broadcasts/${paused}/pause`);
    sandbox.addChat({ id: -1001, type: 'channel', title: 'News' });
    sandbox.inject({ chatId: -1001, fault: { kind: 'html-502' } });
    const post = async (chatId: number, status: string) => {
      const { id } = await ok('POST', '/publications', { chatId, content: { text: 'News' } });
      return answerOf(service, `/publications/${id}`, (body) => body.status === status);
    };
    const [doubted, lost] = [await post(-1001, 'unknown'), await post(-1002, 'failed')];
    await api('POST', '/crm/events/pin.crm.document-requested.v1', { nonsense: true });
    assert.deepEqual(await decisions(), [
      { kind: 'broadcast-failed', id: failed, count: 2, ...reason },
      { kind: 'broadcast-paused', id: paused, count: 2, ...noReason },
      { kind: 'publication-unknown', id: doubted.id, count: 1, ...reasonIn(doubted) },
      { kind: 'publication-failed', id: lost.id, count: 1, ...reasonIn(lost) },
      { kind: 'dead-letters', id: null, count: 1, ...noReason },
    ]);
  });

  it('preview exactly the copy that is then sent', async () => {
    const { ok, api, reaches, sandbox } = await start(1);
    const content = { html: 'Hi, <b>{{name}}</b>' };
    const preview = await ok('POST', '/previews', { subscriberId: 'u-1', content });
    await reaches(await broadcast('', { content }), 'done');
    const [{ text, entities, reply_markup }] = sandbox.chat(chatOf('u-1'));
    assert.equal(text, 'Hi, Person 1');
    assert.deepEqual(preview, {
      content: { text, entities },
      unsubscribeLabel: reply_markup!.inline_keyboard[0][0].text,
    });
    const asked = async (more: object) =>
      (await api('POST', '/previews', { subscriberId: 'u-1', content, ...more })).body;
    assert.equal((await asked({ category: 'urgent' })).unsubscribeLabel, null);
    assert.equal((await asked({ subscriberId: 'nobody' })).code, 'subscriber-not-found');
    assert.equal((await asked({ content: { text: '{{nmae}}' } })).code, 'placeholder-unknown');
  });

  it('look people up in the order asked for', async () => {
    const { ok, api } = await start(2);
    assert.deepEqual((await ok('POST', '/subscribers/lookup', { ids: ['u-2', 'nobody', 'u-1', 'u-2'] })).items, [
      await ok('GET', '/subscribers/u-2'),
      await ok('GET', '/subscribers/u-1'),
    ]);
    const ids = Array.from({ length: 1001 }, (_, n) => `u-${n}`);
    assert.equal((await ok('POST', '/subscribers/lookup', { ids: ids.slice(1) })).items.length, 2);
    assert.equal((await api('POST', '/subscribers/lookup', { ids })).body.field, 'ids');
  });

  it("page through one person's broadcasts and single messages, newest first", async () => {
    const { ok, api, reaches } = await start(2);
    const single = async (text: string) => {
      const { id } = await ok('POST', '/messages', { subscriberId: 'u-1', content: { text } });
      await answerOf(service, `/messages/${id}`, ({ status }) => status === 'sent');
    };
    await reaches(await broadcast('First'), 'done');
    await single('Second');
    await single('Third');
    const others = { leaderId: 'lead', segment: { funnelStageMin: 2 } };
    await reaches(await broadcast('Not theirs', { audience: others }), 'done');
    const { id } = await reaches(await broadcast('Fourth,\n{{name}}'), 'done');

    for (const limit of [1, 2, 3, 100]) {
      const items = [];
      for (let cursor: string | null = ''; cursor !== null;) {
        const page: { items: Record<string, unknown>[]; nextCursor: string | null } = await ok(
          'GET',
          `/subscribers/u-1/deliveries?limit=${limit}${cursor}`,
        );
        assert.ok(page.items.length <= limit);
        items.push(...page.items);
        cursor = page.nextCursor && `&cursor=${page.nextCursor}`;
      }
      assert.deepEqual(
        items.map(({ kind, summary }) => `${kind} ${summary}`),
        ['broadcast Fourth, {{name}}', 'message Third', 'message Second', 'broadcast First'],
      );
      const { sentAt } = await ok('GET', `/broadcasts/${id}/recipients/u-1`);
      const outcome = { status: 'sent', ...noReason, sentAt, possibleDuplicate: false, recalled: false };
      assert.deepEqual(items[0], {
        job: id,
        kind: 'broadcast',
        channel: 'telegram',
        ...outcome,
        summary: items[0].summary,
      });
    }
    assert.equal((await api('GET', '/subscribers/nobody/deliveries')).status, 404);
  });

  it('preview an import from the start of a file, cut anywhere, and import nobody', async () => {
    const { ok, url } = await start();
    async function preview(body: Buffer) {
      const headers = { authorization: `Bearer ${apiToken}`, 'content-type': 'text/csv' };
      const path = '/api/v1/subscribers/import/preview';
      return (await fetch(url + path, { method: 'POST', headers, body: new Uint8Array(body) })).json();
    }
    const file = (note: string) =>
      'Выгрузка\r\nФИО;Телеграм ID;Заметка\r\n' +
      Array.from({ length: 40 }, (_, n) => `Анна;${n + 1};${note}\r\n`).join('');
    const columns = [
      { header: 'ФИО', becomes: 'name' },
      { header: 'Телеграм ID', becomes: 'telegram_id' },
      { header: 'Заметка', becomes: 'fields.Заметка' },
    ];
    const rows = (length: number, note: string) => Array.from({ length }, (_, n) => ['Анна', String(n + 1), note]);
    const shown = async (body: Buffer) => {
      const { columns, rows } = await preview(body);
      return { columns: columns.map(({ header, becomes }) => ({ header, becomes })), rows };
    };
    assert.deepEqual(await shown(Buffer.from(file('да'))), { columns, rows: rows(10, 'да') });
    const long = 'я'.repeat(10_000);
    for (const whole of [Buffer.from(file(long)), Buffer.from(`\ufeff${file(long)}`, 'utf16le')]) {
      for (const cut of [65_535, 65_536, 65_537]) {
        assert.deepEqual(await shown(whole.subarray(0, cut)), { columns, rows: rows(3, long) });
      }
    }
    assert.equal((await preview(Buffer.from('PK\x03\x04'))).code, 'unreadable-csv');
    assert.deepEqual((await ok('GET', '/subscribers')).items, []);
  });

  it('list the deals that have a chat, the most recently active first', async () => {
    const { ok, url } = await start();
    const { newDeal } = dealsAt(url);
    const request = (dealId: string) => ok('POST', '/crm/events/pin.crm.document-requested.v1', requested(dealId));
    const [older, newer] = [await newDeal([anna]), await newDeal([boris])];
    await request(randomUUID());
    await request(older);
    const first = await ok('GET', '/deals?limit=1');
    assert.deepEqual(first.items, [await ok('GET', `/deals/${older}`)]);
    assert.deepEqual(await ok('GET', `/deals?cursor=${first.nextCursor}`), {
      items: [{ dealId: newer, members: [{ userId: boris, role: null }], lastSeq: 0 }],
      nextCursor: null,
    });
  });
});
