import assert from 'node:assert/strict';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { wordReason } from '../../../adapters/inbound/wording/reasons.js';
import { examine } from '../../../bin/doctor/examine.js';
import { openApp } from '../../../bin/modules/container.js';
import { BotLines } from '../../../bin/modules/telegram.js';
import { parseSettings } from '../../../bin/settings/settings.js';
import { reservePort } from '../../support/ports.js';
import { runVestnik } from '../../support/process.js';
import { startService } from '../../support/service.js';
import { until } from '../../support/until.js';
import { startBots } from './support.js';

describe("a further sender's fault", () => {
  let bots: Awaited<ReturnType<typeof startBots>>;
  let closed: string;
  beforeEach(async () => {
    bots = await startBots('shop');
    closed = `127.0.0.1:${await reservePort()}`;
  });
  afterEach(() => bots.close());

  const settingsIn = (text: string) => text.match(/\b(TELEGRAM|MAIL)_\w+/g);

  async function problems(env: Record<string, string>, of: string): Promise<string> {
    const texts: string[] = [];
    await examine(env, (subject, { level, text }) => level === 'problem' && subject === of && texts.push(text));
    return texts.join();
  }

  async function assertBlames(setting: string, changes: Record<string, string>) {
    const env = { ...bots.env, TELEGRAM_UPDATES: 'off', ...changes };
    const { ok, stop } = await startService({ sandbox: bots.sandboxes[0], dir: bots.dir, env });
    try {
      const shop = async () => (await ok('GET', '/overview')).channels.find(({ sender }) => sender === 'shop');
      await until(async () => (await shop()).reason !== null, 'the lane to be down');
      const { reason, reasonParts } = await shop();
      const worded = [wordReason(reasonParts.at(-1), (ru) => ru), wordReason(reasonParts.at(-1), (_, en) => en)];
      const said = [reason, ...worded, await problems(env, 'Telegram (shop)')];
      assert.deepEqual(said.map(settingsIn), Array(4).fill([setting]));
    } finally {
      await stop();
    }
  }

  it('names its own proxy', () => assertBlames('TELEGRAM_PROXY__SHOP', { TELEGRAM_PROXY__SHOP: `http://${closed}` }));

  it('names the plain proxy, if it has none of its own', () =>
    assertBlames('TELEGRAM_PROXY', { TELEGRAM_PROXY: `http://${closed}` }));

  it('names its own API root', async () => {
    const root = createServer((_, reply) => reply.writeHead(308, { location: '/' }).end()).listen(0, '127.0.0.1');
    await once(root, 'listening');
    const TELEGRAM_API_ROOT__SHOP = `http://127.0.0.1:${(root.address() as AddressInfo).port}`;
    await assertBlames('TELEGRAM_API_ROOT__SHOP', { TELEGRAM_API_ROOT__SHOP }).finally(() => root.close());
  });

  it('names it in a lookup too', async () => {
    const env = { ...bots.env, VESTNIK_LOG_LEVEL: 'silent', TELEGRAM_PROXY__SHOP: `http://${closed}` };
    const { container, close } = await openApp(parseSettings(env));
    try {
      const [, { chats, download }] = await container.getAsync(BotLines);
      for (const lookup of [await chats.resolve(-100), await download('file')]) {
        assert.deepEqual(settingsIn(JSON.stringify(lookup)), ['TELEGRAM_PROXY__SHOP']);
      }
    } finally {
      await close();
    }
  });

  it('names its own DKIM key', async () => {
    const env = {
      ...bots.env,
      VESTNIK_LOG_LEVEL: 'silent',
      SMTP_URL__ORDERS: `smtp://${closed}`,
      MAIL_FROM: 'news@example.org',
      MAIL_DKIM_SELECTOR: 'mail',
      MAIL_DKIM_KEY_FILE__ORDERS: join(bots.dir, 'absent.pem'),
    };
    assert.match(await problems(env, 'Email (orders)'), /^MAIL_DKIM_KEY_FILE__ORDERS must/);
    assert.match((await runVestnik(['serve'], env)).stderr, /^MAIL_DKIM_KEY_FILE__ORDERS must/);
  });
});
