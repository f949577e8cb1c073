import assert from 'node:assert/strict';
import { muteBot } from '../../../application/people/telegram-people.js';
import type { App } from '../../../application/runtime/app.js';
import { startApp } from '../../support/app.js';
import { operate, person, value } from '../people/support.js';

describe('an export with several bots', () => {
  const started: Awaited<ReturnType<typeof startApp>>[] = [];
  afterEach(() => Promise.all(started.splice(0).map(({ stop }) => stop())));

  async function installation(...bots: string[]) {
    const node = await startApp();
    started.push(node);
    return operate({ ...node.app, senders: bots.map((name) => ({ channel: 'telegram', name })) } as App);
  }
  const cells = (csv: string) =>
    csv
      .trim()
      .split('\r\n')
      .map((line) => line.split(',').slice(-2).join(' ').replaceAll('"', ''));

  async function exported() {
    const source = await installation('default', 'shop');
    await source.import('id,telegram_id\nboth,1\nplain,2\n', { consent: true });
    await source.import('id,telegram_id\nboth,1\nshopper,3\n', { consent: true, sender: 'shop' });
    await source.import('id,telegram_id,blocked\ngone,4,yes\n', { sender: 'shop', map: ['blocked=blocked_bot'] });
    await source.import('id,email\nreader,a@example.org\n');
    value(await muteBot(source.app, { ...person('both'), bot: 'shop' }, { muted: true }));
    return { source, csv: await source.export() };
  }

  it('carries who started, muted and blocked each bot into an empty installation', async () => {
    const { source, csv } = await exported();
    assert.deepEqual(cells(csv), [
      'vestnik_bot_default vestnik_bot_shop',
      'started started;muted',
      'started not-started',
      'not-started started',
      'not-started started;blocked',
      ' ',
    ]);
    const target = await installation('default', 'shop');
    await target.import(csv);
    assert.equal(await target.export(), csv);
    assert.equal((await source.import(csv)).unchanged, 5);
  });

  it('lifts no mute and forgets no bot when an older file comes back', async () => {
    const { source, csv } = await exported();
    await source.import('id,telegram_id,vestnik_bot_default,vestnik_bot_shop\nboth,1,Not started,started\n');
    assert.equal(await source.export(), csv);
  });

  it('refuses the column of a bot that is not declared, and rejects a row with an unknown word', async () => {
    const target = await installation('default');
    const refused = await target.tryImport((await exported()).csv);
    assert.match(refused.ok ? '' : refused.refusal.message, /Set TELEGRAM_BOT_TOKEN__SHOP/);
    const { rejected } = await target.import('telegram_id,vestnik_bot_default\n5,mute\n');
    assert.match(rejected[0].reason, /must be started, not-started, muted or blocked/);
    assert.deepEqual(await target.all(), []);
  });
});
