import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { peopleCsv } from '../../support/api.js';
import { runVestnik, serveVestnik } from '../../support/process.js';
import { until } from '../../support/until.js';
import { startBots } from './support.js';

describe('processes with several senders', () => {
  const names = ['default', 'b', 'c', 'd'];
  let bots: Awaited<ReturnType<typeof startBots>>;
  let copies: Awaited<ReturnType<typeof serveVestnik>>[];
  let env: Record<string, string>;

  beforeEach(async () => {
    bots = await startBots(...names.slice(1));
    env = { ...bots.env, TELEGRAM_RATE: '20', TELEGRAM_UPDATES: 'off', VESTNIK_LEASE_MS: '3000' };
    copies = [];
  });
  afterEach(async () => {
    await Promise.all(copies.map((copy) => copy.kill()));
    await bots.close();
  });

  const serve = async (...args: string[]) => copies[copies.push(await serveVestnik(env, args)) - 1];

  it('share the lanes out in mid-broadcast without a repeat, and take over those of one that dies', async () => {
    const first = await serve();
    for (const sender of names) await first.ok('POST', `/subscribers/import?sender=${sender}`, peopleCsv(120));
    const request = { audience: { leaderId: 'lead' }, content: { text: 'Hello' } };
    const started = await Promise.all(names.map((sender) => first.ok('POST', '/broadcasts', { ...request, sender })));
    const second = await serve();
    const taken = () => second.output.stderr.match(/driving the lane/g)?.length ?? 0;
    await until(() => taken() >= 2, 'two lanes to change hands');
    for (const { id } of started) assert.equal((await first.reaches(id, 'done')).stats.sent, 120);
    assert.equal(taken(), 2);
    assert.deepEqual(
      bots.sandboxes.map((sandbox) => sandbox.delivered().length),
      [120, 120, 120, 120],
    );

    await first.kill();
    await until(() => taken() === 4, "the dead process's lanes to be taken");
  });

  it("take a sender's name in any case for an import, as they do for serving", async () => {
    const file = join(bots.dir, 'people.csv');
    writeFileSync(file, 'telegram_id\n5001\n');
    const { code, stderr } = await runVestnik(['import', file, '--sender', 'C'], env);
    assert.equal(code, 0, stderr);
    const again = await runVestnik(['import', file, '--sender', 'c'], env);
    assert.match(again.stdout, /0 created, 0 updated, 1 unchanged/);
  });

  it('keep to the senders that they are given', async () => {
    const { ok, api } = await serve('--senders', 'b,C');
    await until(async () => (await api('GET', '/readyz')).status === 200);
    const { items } = await ok('GET', '/senders');
    assert.deepEqual(
      items.map(({ state }) => state),
      ['undriven', 'ready', 'ready', 'undriven'],
    );
    const { code, stderr } = await runVestnik(['serve', '--senders', 'shop'], env);
    assert.deepEqual([code, stderr], [2, '--senders: "shop" is not a sender; the settings declare default, b, c, d\n']);
  });
});
