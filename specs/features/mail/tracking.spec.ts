import { parse } from 'csv-parse/sync';
import assert from 'node:assert/strict';
import { randomBytes } from 'node:crypto';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { resetReadModels } from '../../../application/operations/checkpoints.js';
import { StoreUnavailable } from '../../../application/ports/store-unavailable.js';
import { tempDir } from '../../support/app.js';
import { runVestnik } from '../../support/process.js';
import { startSmtp } from '../../support/smtp.js';
import { until } from '../../support/until.js';
import {
  addressOf,
  imagesOf,
  linksOf,
  type MailService,
  publicUrl,
  startMailService,
  unsubscribeLinkOf,
} from './support.js';

const shop = `https://shop.example/a?x=1&city=${encodeURIComponent('Казань')}#top`;
const png = (size: number) => Buffer.concat([Buffer.from('89504e470d0a1a0a', 'hex'), randomBytes(size)]);

describe('the links in a campaign', () => {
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

  async function campaign(list: string, count = 1, request = {}, on = service) {
    await on.addReaders(list, count);
    const { id } = await on.send(list, request);
    return { id, mails: Array.from({ length: count }, (_, i) => smtp.to(addressOf(`${list}-${i + 1}`))[0]) };
  }

  const landing = async (link: string, on = service) => (await on.visit(link)).headers.get('location');

  const totalsReach = (id: string, wanted: Record<string, number>) =>
    until(
      async () => {
        const statistics = await service.ok('GET', `/broadcasts/${id}/statistics`);
        return Object.entries(wanted).every(([name, count]) => statistics.totals[name] === count) && statistics;
      },
      JSON.stringify(wanted),
      10_000,
    );

  const upload = (body: Buffer, type: string) => service.upload(body, '', { 'content-type': type });

  it('land where the originals would, with the values they were sent with', async () => {
    const html =
      '<a href=" https://пример.example/путь?a=%2F+b&amp;c=[1]#x ">1</a><a href="mailto:a@example.org">2</a><a href="https://shop.example/{{city}}">3</a>';
    const { mails } = await campaign('exact', 1, {
      content: { subject: 'x', html, text: 'See https://shop.example/t?a=1&b=2.' },
    });
    await service.ok('POST', '/subscribers', { id: 'exact-1', fields: { city: 'Уфа' } });
    const [first, mailto, personal] = linksOf(mails[0]);
    assert.equal(await landing(`${first}?fbclid=1`), new URL('https://пример.example/путь?a=%2F+b&c=[1]#x').href);
    assert.equal(mailto, 'mailto:a@example.org');
    assert.equal(await landing(personal), `https://shop.example/${encodeURIComponent('Казань')}`);
    assert.equal(await landing(/See (\S+)\./.exec(mails[0].text!)![1]), 'https://shop.example/t?a=1&b=2');
  });

  it('redirect nowhere once changed', async () => {
    const html = '<a href="https://shop.example/{{city}}">Near you</a> <a href="https://shop.example/">All</a>';
    const { mails } = await campaign('forged', 1, { content: { subject: 'Hi', html } });
    const [personal, plain] = linksOf(mails[0]);
    assert.equal(await landing(plain), 'https://shop.example/');
    const other = await campaign('forged-other', 1, { content: { subject: 'Hi', html } });
    const [[, linkPart], [, , otherCopy]] = [plain, linksOf(other.mails[0])[1]].map((link) =>
      /\/l\/(.{24})(.+)/.exec(link)!,
    );
    for (const forged of [
      personal.slice(0, -1),
      personal.replace('/l/W', '/l/X'),
      plain.slice(0, -1),
      plain.replace(/(?<=\/l\/.{23})./, (digit) => (digit === '0' ? '1' : '0')),
      `${publicUrl}/l/${linkPart}${otherCopy}`,
      imagesOf(mails[0])[0].replace('/o/', `/l/${linkPart}`),
      imagesOf(mails[0])[0].replace('/o/', '/l/'),
      `${publicUrl}/l/я`,
    ]) {
      const { status, headers } = await service.visit(forged);
      assert.deepEqual([status, headers.get('location')], [404, null]);
    }
  });

  it('count people, clicks by link and hours, with machines apart', async () => {
    const {
      id,
      mails: [anna, boris, vera],
    } = await campaign('counted', 3);
    for (const link of [
      imagesOf(anna)[0],
      imagesOf(anna)[0],
      linksOf(anna)[0],
      linksOf(anna)[0],
      linksOf(anna)[1],
      linksOf(boris)[0],
    ]) {
      await service.visit(link);
    }
    await service.visit(imagesOf(vera)[0], { headers: { 'user-agent': 'Mozilla/5.0' } });
    await service.visit(linksOf(vera)[1], { method: 'HEAD' });
    const { links, timeline } = await totalsReach(id, {
      opened: 1,
      clicked: 2,
      clicks: 4,
      machineOpened: 1,
      machineClicks: 1,
    });
    assert.deepEqual(links, [
      { url: 'https://shop.example/a?x=1&city={{city}}#top', clicked: 2, clicks: 3, machineClicks: 0 },
      { url: 'https://shop.example/b', clicked: 1, clicks: 1, machineClicks: 1 },
    ]);
    assert.deepEqual(
      ['sent', 'opened', 'clicked'].map((name) => timeline.reduce((sum, hour) => sum + hour[name], 0)),
      [3, 1, 2],
    );

    const who = async (query: string) =>
      (await service.ok('GET', `/broadcasts/${id}/recipients?${query}`)).items
        .map(({ subscriberId }) => subscriberId.at(-1))
        .join('');
    const queries = [
      'openedAt=true',
      'openedAt=false',
      'clicks=true',
      'opened=false&clicked=true',
      'bounce=false&status=sent',
      'bounce=dead',
    ];
    assert.deepEqual(await Promise.all(queries.map(who)), ['1', '23', '12', '2', '123', '']);

    await service.ok('POST', '/subscribers', { id: 'counted-1', name: '=1+1' });
    await service.ok('POST', '/subscribers', { id: 'counted-2', name: 'Boris;=1+1' });
    const file = await service.ok('GET', `/broadcasts/${id}/recipients/export?clicks=true`);
    assert.match(file, /,"Boris;=1\+1",/);
    const rows = parse(file, { columns: true, bom: true });
    assert.deepEqual(
      rows.map(({ name, email, clicks }) => [name, email, clicks]),
      [
        ["'=1+1", addressOf('counted-1'), '3'],
        ['Boris;=1+1', addressOf('counted-2'), '1'],
      ],
    );
  });

  it('stop growing the log however often they are fetched', async () => {
    const {
      id,
      mails: [mail],
    } = await campaign('hammered');
    const hammer = async () => {
      for (let hit = 0; hit < 12; hit++)
        await Promise.all([linksOf(mail)[0], imagesOf(mail)[0]].map((link) => service.visit(link)));
    };
    await hammer();
    await totalsReach(id, { opened: 1, clicks: 10 });
    const head = await service.app.log.head();
    await hammer();
    assert.equal(await service.app.log.head(), head);
  });

  it('redirect while nothing can be recorded', async () => {
    const { id, mails } = await campaign('unrecorded');
    const { log } = service.app;
    const { append } = log;
    log.append = () => Promise.reject(new StoreUnavailable('The event log', 'the disk is full'));
    assert.equal(await landing(linksOf(mails[0])[0]).finally(() => (log.append = append)), shop);
    assert.equal((await service.stats(id)).sent, 1);
  });

  it('unsubscribe, and count that, while the read models are away', async () => {
    const { id, mails } = await campaign('outage');
    const { documents } = service.app;
    const { find } = documents;
    documents.find = () => Promise.reject(new StoreUnavailable('MongoDB', 'connect ECONNREFUSED 10.0.0.7'));
    const left = service.visit(unsubscribeLinkOf(mails[0]), { method: 'POST' });
    assert.equal((await left.finally(() => (documents.find = find))).status, 200);
    assert.equal((await service.stats(id)).unsubscribed, 1);
  });

  it('keep the cause of an outage from their reader', async () => {
    const { mails } = await campaign('no-log');
    const { log } = service.app;
    const { read } = log;
    log.read = () => Promise.reject(new StoreUnavailable('EventStoreDB', 'connect ECONNREFUSED 10.0.0.7'));
    const answer = await service.visit(unsubscribeLinkOf(mails[0])).finally(() => (log.read = read));
    assert.deepEqual(
      [answer.status, (await answer.json()).detail],
      [503, 'The service is unavailable; try again soon'],
    );
  });

  it('are left alone when tracking is off', async () => {
    const {
      mails: [mail],
    } = await campaign('untracked', 1, { tracking: false });
    assert.deepEqual(
      [linksOf(mail), imagesOf(mail)],
      [[shop.replace('&', '&amp;'), 'https://shop.example/b', unsubscribeLinkOf(mail)], []],
    );
  });

  it('count an open through an uploaded logo, and then need no pixel', async () => {
    const logo = png(600_000);
    const { status, url } = await upload(logo, 'image/png');
    assert.deepEqual([status, (await upload(logo, 'application/octet-stream')).url], [201, url]);
    const {
      id,
      mails: [mail],
    } = await campaign('logo', 1, { content: { subject: 'x', html: `<img src="${url}">` } });
    assert.equal(imagesOf(mail).length, 1);
    const response = await service.visit(imagesOf(mail)[0]);
    assert.deepEqual(
      [response.headers.get('content-type'), response.headers.get('cache-control')],
      ['image/png', 'no-store'],
    );
    assert.ok(logo.equals(Buffer.from(await response.arrayBuffer())));
    await totalsReach(id, { opened: 1 });
  });

  it('never serve an upload as a page', async () => {
    const { url } = await upload(
      Buffer.from('<svg xmlns="http://www.w3.org/2000/svg"><script/></svg>'),
      'image/svg+xml',
    );
    const { headers } = await service.visit(url);
    assert.deepEqual(
      [headers.get('content-type'), headers.get('content-disposition')],
      ['application/octet-stream', 'attachment'],
    );
    assert.equal((await upload(Buffer.alloc(0), 'image/png')).code, 'asset-empty');
    assert.equal((await fetch(`${service.url}/api/v1/assets`, { method: 'POST', body: 'x' })).status, 401);
  });

  it('can be tracked in Telegram too', async () => {
    await service.ok('POST', '/subscribers', {
      id: 'tg',
      name: 'Анна',
      telegramId: 77,
      lists: ['tg'],
      optinMarketing: true,
    });
    const content = {
      text: '{{name}}: https://shop.example/t',
      buttons: [[{ text: 'Go', url: 'https://shop.example/b?n={{name}}' }]],
    };
    const { id } = await service.send('tg', { channel: 'telegram', content, tracking: true });
    const [message] = service.sandbox.chat(77);
    const [text, button] = JSON.stringify(message).match(/https:\/\/vestnik\.invalid[^"]+/g)!;
    assert.deepEqual(
      new Set([await landing(text), await landing(button)]),
      new Set(['https://shop.example/t', `https://shop.example/b?n=${encodeURIComponent('Анна')}`]),
    );
    await totalsReach(id, { clicked: 1, clicks: 2 });
  });

  describe('to unsubscribe', () => {
    const person = (id: string) => service.ok('GET', `/subscribers/${id}`);

    it("change nothing when fetched, and speak the reader's language", async () => {
      const {
        mails: [mail],
      } = await campaign('scanned');
      const link = unsubscribeLinkOf(mail);
      const head = await service.app.log.head();
      assert.equal((await service.visit(`${link}?scope=category`, { method: 'HEAD' })).status, 200);
      const page = async (language: string) =>
        (await service.visit(link, { headers: { 'accept-language': language } })).text();
      assert.match(await page('ru-RU,ru;q=0.9,en;q=0.8'), /Отписаться\?/);
      assert.match(await page('de'), /Leave only this mailing list/);
      assert.equal(await service.app.log.head(), head);
      assert.equal((await service.visit(link.slice(0, -1), { method: 'POST' })).status, 404);
    });

    it("withdraw the mail's category with one click, in either encoding, once", async () => {
      const { id, mails } = await campaign('leaving', 3, { category: 'digest' });
      const multipart = new FormData();
      multipart.set('List-Unsubscribe', 'One-Click');
      const encoded = new URLSearchParams({ 'List-Unsubscribe': 'One-Click' });
      for (const [mail, body] of [
        [mails[0], encoded],
        [mails[0], encoded],
        [mails[1], multipart],
      ] as const) {
        assert.equal((await service.visit(unsubscribeLinkOf(mail), { method: 'POST', body })).status, 200);
      }
      const { consent } = await person('leaving-1');
      assert.deepEqual([consent.digest, consent.marketing, (await service.stats(id)).unsubscribed], [false, true, 2]);
      assert.equal((await service.send('leaving', { category: 'digest' })).stats.total, 1);
    });

    it("can leave only the campaign's lists", async () => {
      const {
        id,
        mails: [mail],
      } = await campaign('picky');
      await service.ok('POST', '/subscribers', { id: 'picky-1', lists: ['picky', 'other'] });
      await service.visit(`${unsubscribeLinkOf(mail)}?scope=lists`, { method: 'POST' });
      const { lists, optinMarketing } = await person('picky-1');
      assert.deepEqual([lists, optinMarketing, (await service.stats(id)).unsubscribed], [['other'], true, 1]);
    });

    it('answer someone who was erased', async () => {
      const {
        mails: [mail],
      } = await campaign('erased');
      await service.ok('POST', '/subscribers/erased-1/erase');
      assert.equal((await service.visit(unsubscribeLinkOf(mail), { method: 'POST' })).status, 200);
    });
  });

  it('outlive a change of content, a rebuild, and a restore with email turned off', async () => {
    const [dir, late, early] = [tempDir(), tempDir(), tempDir()];
    const vestnik = async (VESTNIK_DATA_DIR: string, ...args: string[]) => {
      const { code, stderr, stdout } = await runVestnik(args, { VESTNIK_DATA_DIR });
      assert.equal(code, 0, stderr + stdout);
    };
    let running = await startMailService(smtp.url, { dir, env: { SMTP_RATE: '0.05' } });
    try {
      await running.addReaders('lasting', 2);
      await vestnik(dir, 'backup', join(dir, 'early.backup'));
      const { id } = await running.start('lasting');
      const mail = await until(() => smtp.to(addressOf('lasting-1'))[0]);
      await running.ok('PATCH', `/broadcasts/${id}`, {
        content: { subject: 'x', html: '<a href="https://shop.example/new">x</a>' },
      });
      await resetReadModels(running.app);
      assert.equal(await landing(linksOf(mail)[0], running), shop);
      await running.stop();

      await vestnik(dir, 'backup', join(dir, 'late.backup'));
      await Promise.all([
        vestnik(late, 'restore', join(dir, 'late.backup')),
        vestnik(early, 'restore', join(dir, 'early.backup')),
      ]);
      running = await startMailService('', { dir: late });
      assert.equal(await landing(linksOf(mail)[0], running), shop);
      assert.equal((await running.stats(id)).clicked, 1);
      await Promise.all([vestnik(late, 'verify'), running.stop()]);

      // This backup knows nothing of the campaign, and its reader can still leave.
      running = await startMailService('', { dir: early });
      assert.equal((await running.visit(unsubscribeLinkOf(mail), { method: 'POST' })).status, 200);
      assert.equal((await running.ok('GET', '/subscribers/lasting-1')).status, 'unsubscribed');
    } finally {
      await running.stop();
      for (const folder of [dir, late, early]) rmSync(folder, { recursive: true });
    }
  });
});
