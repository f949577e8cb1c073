import assert from 'node:assert/strict';
import { createHash, randomBytes } from 'node:crypto';
import { wholeLog } from '../../support/log.js';
import { headerOf, startSmtp } from '../../support/smtp.js';
import { until } from '../../support/until.js';
import { type MailService, startMailService } from '../mail/support.js';

describe('transactional messages', () => {
  let smtp: Awaited<ReturnType<typeof startSmtp>>;
  let service: MailService;
  before(async () => {
    smtp = await startSmtp();
    service = await startMailService(smtp.url);
  });
  after(async () => {
    await service.stop();
    await smtp.close();
  });

  const content = { subject: 'Order {{data.order}} has shipped', html: '<p>{{data.note|No note}}</p>' };
  const mailTo = (email: string, more = {}) => ({ to: { email }, content, data: { order: 1042 }, ...more });
  const settled = (id: string) =>
    until(async () => {
      const message = await service.ok('GET', `/messages/${id}`);
      return message.status !== 'pending' && message;
    }, 'the message to be settled');
  const send = async (body: object) => settled((await service.ok('POST', '/messages', body)).id);
  async function refusal(body: object) {
    const { status, body: problem } = await service.api('POST', '/messages', body);
    return `${status} ${problem.code} ${problem.field}`;
  }
  const upload = (bytes: Buffer, query = '?private=true', headers = {}) => service.upload(bytes, query, headers);
  const logText = async () => JSON.stringify(await wholeLog(service.app.log));

  it('reach a stranger in one call, once for one key, and give no consent to marketing', async () => {
    const body = mailTo('Vera@example.org', { data: { order: 1042, note: '<script>&' } });
    const post = () => service.ok('POST', '/messages', body, { 'idempotency-key': 'order-1042' });
    const [first, second] = await Promise.all([post(), post()]);
    assert.deepEqual([second.id, second.subscriberId], [first.id, first.subscriberId]);
    assert.equal((await settled(first.id)).status, 'sent');
    const mails = smtp.mails.filter(({ recipients }) => /^vera@/i.test(recipients[0]));
    assert.deepEqual(
      mails.map((mail) => [mail.subject, mail.html?.trim(), headerOf(mail, 'list-unsubscribe')]),
      [['Order 1042 has shipped', '<p>&lt;script&gt;&amp;</p>', undefined]],
    );
    const person = await service.ok('GET', `/subscribers/${first.subscriberId}`);
    assert.deepEqual([person.consent.marketing, person.source], [false, 'transactional']);
    const advert = await send(mailTo('vera@example.org', { category: 'marketing' }));
    assert.deepEqual([advert.subscriberId, advert.reasonCode], [person.id, 'no-consent']);
  });

  it('leave a suppressed address suppressed', async () => {
    await service.ok('POST', '/subscribers', { id: 'dead', email: 'dead@example.org', status: 'bounced' });
    assert.equal((await send(mailTo('DEAD@example.org'))).reasonCode, 'unreachable');
    await service.ok('POST', '/subscribers', { id: 'dead', email: 'moved@example.org' });
    assert.equal((await send(mailTo('dead@example.org'))).reasonCode, 'unreachable');
    await service.ok('POST', '/subscribers/dead/erase');
    assert.equal(await refusal(mailTo('moved@example.org')), '409 subscriber-erased to.email');
    assert.deepEqual([...smtp.to('dead@example.org'), ...smtp.to('moved@example.org')], []);
  });

  it('go to a Telegram id only if it has started the bot', async () => {
    await service.ok('POST', '/subscribers', { id: 'tg', telegramId: 77 });
    const body = { content: { html: '<b>{{data.order}}</b>' }, data: { order: '<i>1</i>' } };
    assert.equal((await send({ ...body, to: { telegramId: 77 } })).subscriberId, 'tg');
    const [{ text, entities }] = service.sandbox.chat(77);
    assert.deepEqual([text, entities], ['<i>1</i>', [{ type: 'bold', offset: 0, length: 8 }]]);
    assert.equal(await refusal({ ...body, to: { telegramId: 78 } }), '422 bot-not-started to.telegramId');
  });

  it('are refused with the cause, and then make no subscriber', async () => {
    const attaching = (assetId: string, fileName = 'a.pdf') => ({ attachments: [{ assetId, fileName }] });
    const refusals = {
      '400 invalid-request subscriberId': { subscriberId: 'tg' },
      '400 invalid-request data.order': { data: { order: { id: 1 } } },
      '400 invalid-request attachments.0.fileName': attaching('x', 'a\r\nBcc: b'),
      '422 data-missing data': { data: { odrer: 1 } },
      '422 asset-not-found attachments.0.assetId': attaching('x'),
      '422 invalid-subscriber to.email': { to: { email: 'never@example.org, b@example.org' } },
    };
    for (const [expected, more] of Object.entries(refusals))
      assert.equal(await refusal(mailTo('never@example.org', more)), expected);
    assert.equal(await refusal({ content: { text: 'Hi' } }), '400 invalid-request subscriberId');
    const { id } = await upload(Buffer.alloc(800_000));
    const attachments = Array(20).fill({ assetId: id, fileName: 'a.bin' });
    assert.equal(await refusal(mailTo('never@example.org', { attachments })), '422 attachments-too-large attachments');
    assert.doesNotMatch(await logText(), /never@/);
  });

  it('carry attachments byte for byte, under their own names', async () => {
    const files = {
      'Счёт №1042 от 26 декабря, за очень длинный перечень товаров.pdf': Buffer.from(`%PDF-${randomBytes(999)}`),
      'lines.csv': Buffer.from('a,b\n.\n1,2\r\n'),
    };
    const attachments = [];
    for (const [fileName, bytes] of Object.entries(files))
      attachments.push({ assetId: (await upload(bytes)).id, fileName });
    await send(mailTo('files@example.org', { attachments }));
    await send(mailTo('files@example.org', { content: { subject: 'Счёт', text: 'Вот\nон', attachments } }));
    const mails = smtp.to('files@example.org');
    assert.deepEqual(
      mails.map(({ subject, text }) => [subject, text?.trim()]),
      [
        ['Order 1042 has shipped', 'No note'],
        ['Счёт', 'Вот\nон'],
      ],
    );
    for (const mail of mails) {
      const got = mail.attachments.map(({ filename, content }) => [filename, Buffer.from(content as ArrayBuffer)]);
      assert.deepEqual(Object.fromEntries(got), files);
      assert.deepEqual(
        mail.attachments.map(({ mimeType }) => mimeType),
        ['application/pdf', 'text/csv'],
      );
      const names = mail.headers.map(({ key }) => key);
      assert.equal(new Set(names).size, names.length, 'no header stands twice');
      assert.match(mail.messageId!, /@example\.org>$/);
      assert.doesNotMatch(mail.raw, /[^\r]\n/);
    }
  });

  it('keep a private file from every public address', async () => {
    const bytes = Buffer.from('a private invoice');
    const key = { 'idempotency-key': 'invoice' };
    const file = await upload(bytes, '?private=true', key);
    assert.deepEqual([file.url, file.private, (await upload(bytes, '?private=true', key)).id], ['', true, file.id]);
    assert.equal((await upload(bytes, '?privat=true')).status, 400);
    for (const id of [file.id, createHash('sha256').update(bytes).digest('hex')])
      assert.equal((await fetch(`${service.url}/assets/${id}`)).status, 404);
    const open = await upload(bytes, '');
    assert.equal((await fetch(`${service.url}/assets/${file.id}`)).status, 404);
    const listed = (await service.ok('GET', '/assets')).items.map(({ id }) => id);
    assert.deepEqual(listed, [open.id]);
  });

  it('lose their data, and the private files that nobody else got, when the person is erased', async () => {
    const bytes = { own: Buffer.from('only for Olga'), shared: Buffer.from('for both'), open: Buffer.from('terms') };
    const attach = async (name: keyof typeof bytes, query?: string) => ({
      assetId: (await upload(bytes[name], query)).id,
      fileName: `${name}.txt`,
    });
    const [own, shared, open] = [await attach('own'), await attach('shared'), await attach('open', '')];
    const olga = await send(mailTo('olga@example.org', { data: { order: 'hers' }, attachments: [own, shared, open] }));
    const ivan = await send(mailTo('ivan@example.org', { attachments: [shared] }));
    const stored = async () => {
      const text = await logText();
      return [...Object.values(bytes).map((each) => each.toString('base64')), '"hers"', 'own.txt', 'olga@'].map(
        (trace) => text.includes(trace),
      );
    };
    assert.deepEqual(await stored(), [true, true, true, true, true, true]);
    await service.ok('POST', `/subscribers/${olga.subscriberId}/erase`);
    assert.deepEqual(await stored(), [false, true, true, false, false, false]);
    const { status, data, attachments } = await service.ok('GET', `/messages/${olga.id}`);
    assert.deepEqual([status, data, attachments], ['sent', {}, []]);
    const again = mailTo('ivan@example.org', { attachments: [own] });
    assert.equal(await refusal(again), '422 asset-not-found attachments.0.assetId');
    await service.ok('POST', `/subscribers/${ivan.subscriberId}/erase`);
    assert.deepEqual(await stored(), [false, false, true, false, false, false]);
  });

  it('are listed by status', async () => {
    const later = mailTo('later@example.org', { sendAt: '2099-01-01T00:00:00Z' });
    const post = () => service.ok('POST', '/messages', later);
    const [waiting, cancelled] = [await post(), await post()];
    await service.ok('POST', `/messages/${cancelled.id}/cancel`);
    await send(mailTo('later@example.org'));
    await send(mailTo('later@example.org', { category: 'marketing' }));
    const all = (await service.ok('GET', '/messages')).items;
    const idsOf = async (query: string) => (await service.ok('GET', `/messages?${query}`)).items.map(({ id }) => id);
    for (const status of ['pending', 'sent', 'skipped', 'cancelled']) {
      const expected = all.filter((message) => message.status === status).map(({ id }) => id);
      assert.notDeepEqual(expected, []);
      assert.deepEqual(await idsOf(`status=${status}`), expected);
    }
    assert.equal((await idsOf(`status=sent&subscriberId=${waiting.subscriberId}`)).length, 1);
    assert.deepEqual(await idsOf('status=failed'), []);
  });
});
