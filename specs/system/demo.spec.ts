import assert from 'node:assert/strict';
import { mkdirSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import type { Browser, Locator, Page } from 'playwright-core';
import { tempDir } from '../support/app.js';
import { launchBrowser } from '../support/browser.js';
import { reservePort } from '../support/ports.js';
import { spawnVestnik } from '../support/process.js';
import { until } from '../support/until.js';

describe('the demo, as a newcomer meets it', () => {
  let browser: Browser;
  let page: Page;
  let demo: ReturnType<typeof spawnVestnik>;
  let home: string;
  const pageErrors: string[] = [];

  before(async function () {
    browser = await launchBrowser(this);
    home = tempDir();
    const [real, temp] = [join(home, 'real'), join(home, 'temp')];
    for (const dir of [real, temp]) mkdirSync(dir);
    // Start-up would stop at any of the last three if it read them.
    demo = spawnVestnik(['demo'], {
      TMPDIR: temp,
      VESTNIK_DATA_DIR: real,
      VESTNIK_PORT: String(await reservePort()),
      TELEGRAM_BOT_TOKEN: 'not a token',
      MONGODB_URL: 'not an address',
      EVENTSTORE_URL: 'not an address',
    });
    const [url] = await until(() => {
      assert.equal(demo.child.exitCode, null, demo.output.stderr);
      return /http\S+(?=\n)/.exec(demo.output.stdout);
    });
    page = await browser.newPage({ viewport: { width: 1366, height: 768 } });
    page.on('pageerror', ({ message }) => pageErrors.push(message));
    await page.goto(url);
  });

  after(async () => {
    await browser?.close();
    demo?.child.kill('SIGKILL');
    await demo?.exited;
    if (home) rmSync(home, { recursive: true });
  });

  const chat = (name: string) => page.getByRole('region', { name, exact: true });
  const leader = () => chat("Leader's chat");
  const tap = (name: string) => leader().getByRole('button', { name }).last().click();
  const shows = (where: Locator, text: string | RegExp) => where.getByText(text).first().waitFor();
  const linkTo = async (name: string) =>
    new URL((await page.getByRole('link', { name }).first().getAttribute('href'))!);
  async function read(path: string) {
    const { origin, hash } = await linkTo('Console');
    const headers = { authorization: `Bearer ${hash.replace('#token=', '')}` };
    return (await fetch(`${origin}/api/v1${path}`, { headers })).json();
  }
  async function type(text: string) {
    await leader().getByRole('textbox').fill(text);
    await leader().getByRole('textbox').press('Enter');
  }

  it('sends a first broadcast to those who should get it, and nobody else', async () => {
    await shows(leader(), 'Здравствуйте, Ольга');
    await page.getByRole('button', { name: 'Send /broadcast' }).click();
    await tap('Вся структура');
    await shows(leader(), 'В сегменте: 200 чел.');
    await type('Привет, {{name}}!');
    await tap('Предпросмотр');
    await shows(leader(), 'Привет, Ольга!');
    await tap('Отправить сейчас');
    await tap('Да, отправить');
    await shows(leader(), /✅ Готово · 📤 Доставлено 184 · ⚠️ Не доставлено 0/);
    for (const name of ['Анна', 'Борис']) await shows(chat(`${name}'s chat`), `Привет, ${name}!`);
    // One has not consented, and the other is in another leader's structure.
    for (const name of ['Вера', 'Глеб']) assert.equal(await chat(`${name}'s chat`).getByRole('article').count(), 0);
  });

  it('publishes a post in the channel', async () => {
    await page.getByRole('button', { name: 'Send /post' }).click();
    await tap('Новости клуба');
    await shows(leader(), /Новости клуба \(@club_news\)/);
    await type('Встречаемся в пятницу');
    // The broadcast's panel is still on the page, with a button of the same name.
    await leader().getByText('Сообщение принято').nth(1).waitFor();
    await tap('Предпросмотр');
    await tap('Опубликовать сейчас');
    await tap('Да, отправить');
    await shows(chat('Channel'), 'Встречаемся в пятницу');
    assert.equal(await chat('Channel').getByRole('article').count(), 1);
  });

  it("asks for approval of the other leader's broadcast, and only then sends it", async () => {
    await tap('Одобрить');
    await shows(chat("Глеб's chat"), /^Глеб, гарантированная/);
  });

  it("brings a reply to the leader, the Inbox and the webhooks' receiver", async () => {
    await chat("Анна's chat").getByRole('textbox').fill('Во сколько начало?');
    await chat("Анна's chat").getByRole('textbox').press('Enter');
    await shows(leader(), 'Во сколько начало?');
    const receiver = await linkTo('Webhook receiver');
    const { items, unread } = await read('/conversations');
    assert.deepEqual([items[0].last.text, items.length, unread], ['Во сколько начало?', 4, 3]);
    await until(async () => (await (await fetch(new URL('/list', receiver))).text()).includes(items[0].last.id));
  });

  it('has one old letter that keeps its counts and has lost its ledger', async () => {
    const expired = async () => (await read('/broadcasts')).items.filter(({ ledgerExpiredAt }) => ledgerExpiredAt);
    await until(async () => (await expired()).length > 0);
    const [{ id, name, stats }, ...others] = await expired();
    assert.deepEqual([name, others], ['Архив: первое письмо клуба', []]);
    assert.ok(stats.sent > stats.clicked && stats.clicked > 0);
    assert.equal((await read(`/broadcasts/${id}/recipients`)).code, 'ledger-expired');
  });

  it('links only to pages of its own, which open', async () => {
    const links = page.getByRole('navigation').getByRole('link');
    for (const title of ['Email inbox', 'Deal chat']) await shows(page.getByRole('navigation'), title);
    for (const link of await links.all()) {
      const url = new URL((await link.getAttribute('href'))!);
      assert.equal(url.hostname, '127.0.0.1');
      assert.equal((await fetch(url)).status, 200);
    }
    assert.deepEqual(pageErrors, []);
  });

  it('prints one address, touches no real data, and leaves nothing behind', async () => {
    demo.child.kill('SIGINT');
    assert.equal(await demo.exited, 0, demo.output.stderr);
    assert.equal(demo.output.stdout.match(/http/g)?.length, 1);
    assert.deepEqual(readdirSync(home, { recursive: true }).sort(), ['real', 'temp']);
  });
});
