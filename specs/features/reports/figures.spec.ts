import assert from 'node:assert/strict';
import { parse } from 'csv-parse/sync';
import { rebuild } from '../../../application/operations/rebuild.js';
import { reportCsv } from '../../../application/reports/csv.js';
import { totals } from '../../../projections/reports/totals.js';
import { startSmtp } from '../../support/smtp.js';
import { onBothStacks } from '../../support/stacks.js';
import { until } from '../../support/until.js';
import {
  addressOf,
  imagesOf,
  linksOf,
  type MailService,
  startMailService,
  unsubscribeLinkOf,
} from '../mail/support.js';

const nothing = { sent: 0, failed: 0, opened: 0, clicked: 0, unsubscribed: 0, replied: 0 };

onBothStacks('the reports of a period', (stack) => {
  let smtp: Awaited<ReturnType<typeof startSmtp>>;
  let service: MailService;
  beforeEach(async () => {
    smtp = await startSmtp({ disabledCommands: ['STARTTLS'] });
    const orders = { SMTP_URL__ORDERS: smtp.url, MAIL_FROM__ORDERS: 'orders@example.org' };
    service = await startMailService(smtp.url, { env: { ...(await stack.fresh()), ...orders } });
  });
  afterEach(async () => {
    await service.stop();
    await smtp.close();
  });

  const items = async (query: string) => (await service.ok('GET', `/reports${query}`)).items;
  const csvOf = async (query: string) => parse(await service.ok('GET', `/reports${query}`), { bom: true });

  it('count by channel, sender and author, rank the broadcasts, and outlast an erasure and a rebuild', async () => {
    const { ok, visit } = service;
    await service.addReaders('a', 3);
    await ok('POST', '/subscribers', { id: 'a-3', telegramId: 77 });
    const key = await ok('POST', '/keys', { name: '=Shop', scopes: ['messages'] });
    const first = await service.send('a');
    const between = new Date().toISOString();
    const [second] = [
      await service.send('a'),
      await service.send('a', { channel: 'telegram', content: { text: 'Hi' } }),
    ];
    for (const subscriberId of ['a-1', 'a-2', 'a-3']) {
      const message = {
        channel: 'email',
        sender: 'orders',
        subscriberId,
        content: { subject: 'Paid', text: 'Thanks' },
      };
      const { id } = await ok('POST', '/messages', message, { authorization: `Bearer ${key.token}` });
      await until(async () => (await ok('GET', `/messages/${id}`)).status === 'sent');
    }
    const [mail] = smtp.to(addressOf('a-1'));
    for (const link of [imagesOf(mail)[0], linksOf(mail)[0], linksOf(mail)[1]]) await visit(link);
    await visit(unsubscribeLinkOf(mail), {
      method: 'POST',
      body: new URLSearchParams({ 'List-Unsubscribe': 'One-Click' }),
    });
    await until(async () => (await service.stats(first.id)).clicked === 1);

    const responses = { ...nothing, opened: 1, clicked: 1, unsubscribed: 1 };
    async function check() {
      assert.deepEqual(await items('?by=channel'), [
        { key: 'email', ...responses, sent: 9 },
        { key: 'telegram', ...nothing, sent: 1 },
      ]);
      assert.deepEqual(await items('?by=sender'), [
        { key: 'default', ...responses, sent: 7 },
        { key: 'orders', ...nothing, sent: 3 },
      ]);
      assert.deepEqual(
        (await csvOf('/export?by=author')).map((row) => row.join()),
        [
          'author,name,sent,failed,opened,clicked,unsubscribed,replied',
          'operator,Operator,7,0,1,1,1,0',
          `${key.id},'=Shop,3,0,0,0,0,0`,
        ],
      );
      const { best, worst } = await ok('GET', '/reports/broadcasts?by=clicked');
      assert.deepEqual(
        [best, worst].map((some) => some.map(({ id, rate }) => [id, rate])),
        [[[first.id, 1 / 3]], [[second.id, 0]]],
      );
    }
    await check();
    const byReplies = await ok('GET', '/reports/broadcasts?by=replied');
    assert.deepEqual([byReplies.best.map(({ channel }) => channel), byReplies.worst], [['telegram'], []]);
    const page = await ok('GET', '/reports?by=channel&limit=1');
    const next = await ok('GET', `/reports?by=channel&limit=1&cursor=${page.nextCursor}`);
    assert.deepEqual([...page.items, ...next.items, next.nextCursor], [...(await items('?by=channel')), null]);
    assert.equal((await ok('GET', '/reports/broadcasts?by=unsubscribed')).worst[0].id, first.id);
    assert.deepEqual(
      (await items(`?by=channel&to=${between}`)).map(({ key, sent }) => [key, sent]),
      [['email', 3]],
    );
    // Three broadcasts, and one account for all the single messages.
    const rows = await service.app.documents.find(totals, { where: [], orderBy: 'id', limit: 100 });
    assert.equal(new Set(rows.map(({ owner }) => owner).filter(Boolean)).size, 4);

    await ok('POST', '/subscribers/a-1/erase');
    await rebuild(service.app);
    await check();
  });

  it('quote a cell with ; or a tab, where a spreadsheet might split it and find a formula', async () => {
    const joinedAt = '2026-03-01T10:00:00Z';
    await service.ok('POST', '/subscribers', { email: addressOf('a'), source: 'fair;=1+1', joinedAt });
    assert.equal(
      await service.ok('GET', '/reports/growth/export?from=2026-02-28T21:00:00Z&to=2026-03-01T21:00:00Z'),
      'source,joined,lost,2026-03-01\r\n"fair;=1+1",1,0,1\r\n',
    );
    for (const key of ['shop;=1+1', 'shop\t=1+1'])
      assert.equal(reportCsv('sender', [{ ...nothing, key, sent: 1 }]).split('\r\n')[1], `"${key}",1,0,0,0,0,0`);
  });

  it("count growth by source in the service's days, without the erased", async () => {
    const people = [
      ['before', 'fair', '2026-02-28T20:59:00Z'],
      ['first', 'fair', '2026-02-28T21:00:00Z'],
      ['left', 'fair', '2026-03-02T10:00:00Z', 'unsubscribed'],
      ['last', '@site', '2026-03-02T20:59:00Z'],
      ['erased', 'secret', '2026-03-01T10:00:00Z'],
      ['after', 'fair', '2026-03-02T21:00:00Z'],
    ];
    for (const [id, source, joinedAt, status] of people)
      await service.ok('POST', '/subscribers', { id, email: addressOf(id), source, joinedAt, status });
    await service.ok('POST', '/subscribers/erased/erase');
    const period = '?from=2026-02-28T21:00:00Z&to=2026-03-02T21:00:00Z';
    assert.deepEqual(await csvOf(`/growth/export${period}`), [
      ['source', 'joined', 'lost', '2026-03-01', '2026-03-02'],
      ['fair', '2', '1', '1', '1'],
      ["'@site", '1', '0', '0', '1'],
    ]);
    const ever = await service.ok('GET', '/reports/growth?from=0001-01-01T00:00:00Z&to=9999-12-31T00:00:00Z');
    assert.deepEqual(
      ever.items.map(({ joined }) => joined),
      [4, 1],
    );
    const backwards = await service.api('GET', '/reports?from=2026-03-02T00:00:00Z&to=2026-03-01T00:00:00Z');
    assert.deepEqual([backwards.status, backwards.body.code], [422, 'period-invalid']);
  });
});
