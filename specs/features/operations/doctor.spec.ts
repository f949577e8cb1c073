import assert from 'node:assert/strict';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { startSandbox } from '../../../adapters/sandbox/sandbox.js';
import { examine } from '../../../bin/doctor/examine.js';
import { unknownNames } from '../../../bin/doctor/setting-names.js';
import { startDouble } from '../../contracts/eventstoredb/double/double.js';
import { reservePort } from '../../support/ports.js';
import { runVestnik, spawnVestnik } from '../../support/process.js';
import { environmentFor, startService } from '../../support/service.js';
import { until } from '../../support/until.js';
import { cleanUp, folder, restoredSite } from './support.js';

describe('doctor', () => {
  const later = cleanUp();

  async function setUp() {
    const [sandbox, dir] = [await startSandbox({ port: await reservePort() }), folder(later)];
    later(() => sandbox.close());
    const env = environmentFor(sandbox, dir);
    async function doctor(changes = {}) {
      let report = '';
      const code = await examine({ ...env, ...changes }, (subject, { level, text, fix }) => {
        report += `${level} ${subject}: ${text} -> ${fix}\n`;
      });
      return { code, report };
    }
    const setWebhook = (url: string) =>
      fetch(`${sandbox.url}/bot${sandbox.token}/setWebhook`, {
        method: 'POST',
        headers: { 'content-type': 'application/json' },
        body: JSON.stringify({ url }),
      });
    return { sandbox, dir, env, doctor, setWebhook };
  }

  it('changes nothing on a fresh machine', async () => {
    const { sandbox, dir, env } = await setUp();
    const { code, stdout } = await runVestnik(['doctor'], env);
    assert.equal(code, 0, stdout);
    assert.match(stdout, new RegExp(`@${sandbox.botUsername}`));
    assert.match(stdout, /warning +Lanes: .*\n +Fix: start `vestnik serve`/);
    assert.deepEqual(readdirSync(dir), []);
    assert.deepEqual(
      sandbox.calls.map(({ method }) => method),
      ['getMe', 'getWebhookInfo'],
    );
  });

  it('finishes quietly when its reader has left, as `head` does', async () => {
    const { child, output, exited } = spawnVestnik(['doctor'], (await setUp()).env);
    child.stdout.destroy();
    assert.deepEqual([await exited, output.stderr], [0, '']);
  });

  it("leaves an older release's files for that release to open", async () => {
    const { dir, doctor } = await setUp();
    const names = ['events.sqlite', 'read-models.sqlite', 'working-state.sqlite'];
    const released = (name: string) => gunzipSync(readFileSync(`specs/system/fixtures/format-1/${name}.gz`));
    for (const name of names) writeFileSync(join(dir, name), released(name));
    const { code, report } = await doctor();
    assert.equal(code, 0, report);
    assert.match(report, /warning Format: the data is of an older format[^]*ok Telegram/);
    assert.deepEqual(readdirSync(dir).sort(), names);
    for (const name of names) assert.ok(readFileSync(join(dir, name)).equals(released(name)), name);
  });

  it("warns of near misses outside its own prefixes, and passes over other programs' settings", () => {
    const advice = (name: string) =>
      unknownNames({ [name]: 'x' })
        .map(({ level, fix }) => `${level}: ${fix}`)
        .join();
    assert.match(advice('MAIL_FORM'), /^warning: rename it to MAIL_FROM,/);
    assert.match(advice('SMTP_ULR__ORDERS'), /^warning: rename it to SMTP_URL__ORDERS,/);
    assert.match(advice('ADMIN_TELEGRAM_ID'), /^warning: rename it to ADMIN_TELEGRAM_IDS,/);
    assert.match(advice('TELEGRAM_BOT_TOKEN_SHOP'), /^warning: .* TELEGRAM_BOT_TOKEN__SHOP, with two underscores/);
    assert.match(advice('ADMIN_TELEGRAM_IDS__SHOP'), /^warning: .* all senders share ADMIN_TELEGRAM_IDS$/);
    for (const name of ['PATH', 'MAIL', 'SMTP_USER', 'KAFKA_OPTS', 'OTEL_TRACES_SAMPLER'])
      assert.equal(advice(name), '');
  });

  it('finds a running service well', async () => {
    const { sandbox, dir, doctor } = await setUp();
    const { api, stop } = await startService({ sandbox, dir });
    later(stop);
    await until(async () => (await api('GET', '/readyz')).status === 200);
    const { code, report } = await doctor();
    assert.equal(code, 0, report);
    assert.match(report, /ok Lag[^]*ok Lanes[^]*ok Webhook/);
  });

  it('names bad and misspelt settings, and exits with 2', async () => {
    const { doctor } = await setUp();
    const bad = await doctor({ VESTNIK_PORT: 'x', TELEGRAM_RATE: '-1' });
    assert.equal(bad.code, 2);
    assert.match(bad.report, /VESTNIK_PORT must be[^]*TELEGRAM_RATE must be/);
    const misspelt = await doctor({ TELEGRAM_RAET: '5', TELEGRAM_TOKEN: 'secret' });
    assert.equal(misspelt.code, 2);
    assert.match(misspelt.report, /RAET .* rename it to TELEGRAM_RATE\n.*TOKEN .* rename it to TELEGRAM_BOT_TOKEN/);
    const strange = await doctor({ VESTNIK_SERVICE_NAME: 'x' });
    assert.deepEqual([strange.code, /warning Settings: VESTNIK_SERVICE_NAME/.test(strange.report)], [0, true]);
  });

  it('tells a rejected token from no network, and shows the token in neither', async () => {
    const { sandbox, doctor } = await setUp();
    const rejected = await doctor({ TELEGRAM_BOT_TOKEN: '1:wrong-token' });
    assert.match(rejected.report, /problem Telegram: the token is rejected.*@BotFather/);
    await sandbox.goOffline();
    const offline = await doctor();
    assert.match(offline.report, /problem Telegram: it cannot be reached/);
    assert.deepEqual([rejected.code, offline.code], [1, 1]);
    assert.ok(!rejected.report.includes('wrong-token') && !offline.report.includes(sandbox.token));
  });

  it('holds the webhook against the update mode', async () => {
    const { sandbox, doctor, setWebhook } = await setUp();
    const webhook = { TELEGRAM_UPDATES: 'webhook', VESTNIK_PUBLIC_URL: sandbox.url };
    assert.match((await doctor(webhook)).report, /warning Webhook: none is set yet/);
    await setWebhook(`${sandbox.url}/their-secret`);
    const { report } = await doctor();
    assert.match(report, /problem Webhook: another program's .* forwarded or off/);
    assert.doesNotMatch(report, /their-secret/);
    assert.match((await doctor(webhook)).report, /problem Webhook: it points to/);
    assert.match((await doctor({ TELEGRAM_UPDATES: 'forwarded' })).report, /ok Webhook/);
    await setWebhook(`${sandbox.url}/telegram/webhook`);
    assert.match((await doctor(webhook)).report, /ok Webhook/);
  });

  it('names a store that is down or damaged, and goes on to the rest', async () => {
    const { dir, env } = await setUp();
    const double = await startDouble();
    await double.close();
    writeFileSync(join(dir, 'read-models.sqlite'), 'Not a database. '.repeat(100));
    const { code, stdout } = await runVestnik(['doctor'], { ...env, EVENTSTORE_URL: double.url });
    assert.equal(code, 1);
    assert.match(stdout, /PROBLEM +Event log: .*\n.*EVENTSTORE_URL\nPROBLEM +Read models: .*damaged[^]*ok +Telegram/);
  });

  it('sees read models that lag, and a lane that is down', async () => {
    const [{ doctor }, { app, env, append }] = [await setUp(), await restoredSite(later)];
    await append('subscriber-u-1', { type: 'SubscriberSeen', at: 1 });
    assert.match((await doctor(env)).report, /warning Lag: .* behind the log, and no projector runs/);
    await app.leases.acquire('projector', 'stuck', 600_000, '');
    await app.leases.acquire('lane-telegram', 'other', 600_000, JSON.stringify({ state: 'down', detail: 'No route' }));
    assert.match(
      (await doctor(env)).report,
      /problem Lag: .* do not advance[^]*problem Lanes: telegram is down: No route/,
    );
  });
});
