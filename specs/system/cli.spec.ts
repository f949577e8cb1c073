import assert from 'node:assert/strict';
import { once } from 'node:events';
import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { environmentSchema, parseSettings } from '../../bin/settings/settings.js';
import { tempDir } from '../support/app.js';
import { runVestnik, serveVestnik } from '../support/process.js';
import { until } from '../support/until.js';

describe('settings', () => {
  const bad = {
    VESTNIK_PORT: '80a',
    VESTNIK_TIMEZONE: 'Kazan',
    VESTNIK_PUBLIC_URL: 'news.test',
    TELEGRAM_BOT_TOKEN: 'secret-without-a-colon',
    TELEGRAM_UPDATES: 'push',
    TELEGRAM_RATE: '0',
    TELEGRAM_MAX_IN_FLIGHT: '1.5',
    TELEGRAM_SEGMENTS: '[{',
    ADMIN_TELEGRAM_IDS: '12,@anna',
    MONGODB_URL: 'postgres://user:hunter2@host',
  };
  for (const [name, value] of Object.entries(bad)) {
    it(`refuses a bad ${name} by name, without quoting it`, () => {
      assert.throws(
        () => parseSettings({ [name]: value }),
        ({ message }) => message.startsWith(`${name} must be `) && !message.includes(value),
      );
    });
  }

  it('takes an empty value as unset, and any positive rate', () => {
    const { port, bots } = parseSettings({
      VESTNIK_PORT: '',
      TELEGRAM_BOT_TOKEN: '1:a',
      TELEGRAM_RATE: '0.5',
      ADMIN_TELEGRAM_IDS: '1, 2,',
    });
    assert.deepEqual([port, bots[0].rate, bots[0].adminTelegramIds], [8080, 0.5, [1, 2]]);
  });

  it('needs a public address for a webhook', () => {
    assert.throws(
      () => parseSettings({ TELEGRAM_BOT_TOKEN: '1:a', TELEGRAM_UPDATES: 'webhook' }),
      /VESTNIK_PUBLIC_URL/,
    );
  });

  it('have the defaults that the docs give', () => {
    const defaults = environmentSchema.parse({});
    for (const [, name, documented] of readFileSync('docs/settings.md', 'utf8').matchAll(/^\|`(\w+)`\|`?(.*?)`?\|/gm)) {
      assert.equal(documented, String(defaults[name] ?? ''), name);
    }
  });

  for (const [file, pattern] of [
    ['docs/settings.md', /^\|`(\w+)`\|/gm],
    ['.env.example', /^#? ?([A-Z_]+)=/gm],
  ] as const) {
    it(`are all in ${file}, and no others`, () => {
      const documented = [...readFileSync(file, 'utf8').matchAll(pattern)].map(([, name]) => name);
      assert.deepEqual(documented.sort(), Object.keys(environmentSchema.shape).sort());
    });
  }
});

describe('the command line', () => {
  let env: Record<string, string>;
  beforeEach(() => void (env = { VESTNIK_DATA_DIR: tempDir(), VESTNIK_PORT: '0' }));
  afterEach(() => rmSync(env.VESTNIK_DATA_DIR, { recursive: true }));

  it('exits with 2 on wrong usage, and says why', async () => {
    for (const [args, said] of [
      [['launch'], /unknown command/],
      [['serve', '--roles', 'api,mailer'], /"mailer" is not a role/],
    ] as const) {
      const { code, stderr } = await runVestnik([...args], env);
      assert.equal(code, 2);
      assert.match(stderr, said);
    }
  });

  it('reads .env, under the environment', async () => {
    writeFileSync(join(env.VESTNIK_DATA_DIR, '.env'), 'VESTNIK_PORT=none\nTELEGRAM_RATE=fast\n');
    const { code, stderr } = await runVestnik(['serve'], env);
    assert.deepEqual([code, stderr], [2, 'TELEGRAM_RATE must be a positive number of messages a second\n']);
  });

  it('refuses a .env in UTF-16, and reads one in UTF-8 with a BOM', async () => {
    const text = '\ufeffTELEGRAM_RATE=fast\r\n';
    const wide = Buffer.from(text, 'utf16le');
    for (const [bytes, command, said] of [
      [wide, 'start', /^\.env .* UTF-16.* save it as UTF-8\n$/],
      [wide.subarray(2), 'doctor', /UTF-16/],
      [Buffer.from(wide).swap16(), 'token', /UTF-16/],
      [Buffer.from(text), 'serve', /^TELEGRAM_RATE must be/],
    ] as const) {
      writeFileSync(join(env.VESTNIK_DATA_DIR, '.env'), bytes);
      const { code, stderr } = await runVestnik([command], env);
      assert.equal(code, 2);
      assert.match(stderr, said);
    }
  });

  it('exits on SIGTERM although a reply from Telegram never ended', async () => {
    let polls = 0;
    const telegram = createServer((request, reply) => {
      if (request.url?.endsWith('/getUpdates')) polls++;
      reply.write('{"ok":');
    });
    await once(telegram.listen(0, '127.0.0.1'), 'listening');
    const TELEGRAM_API_ROOT = `http://127.0.0.1:${(telegram.address() as AddressInfo).port}`;
    const service = await serveVestnik({ ...env, TELEGRAM_BOT_TOKEN: '1:a', TELEGRAM_API_ROOT });
    try {
      await until(() => polls > 0);
      await service.api('GET', '/broadcasts');
      void service.stop();
      await until(() => service.child.exitCode === 0, 'a clean exit');
    } finally {
      await service.kill();
      telegram.close().closeAllConnections();
    }
  });

  const missing = /no installation in \/.*\n.*`vestnik restore`.*`vestnik serve`/;
  for (const [command, status, said] of [
    ['token', 1, missing],
    ['dead-letters', 0, /^No open dead letters/],
    ['dead-letters replay --all', 1, missing],
    ['export', 0, /telegram_id/],
    ['import - --dry-run', 0, /1 created/],
    ['verify', 0, /0 events/],
    ['backup b.gz', 1, /nothing to back up/],
  ] as const) {
    it(`creates nothing with \`${command}\` where there is no installation`, async () => {
      const input = command.startsWith('import') ? 'telegram_id\n1017\n' : undefined;
      const { code, stdout, stderr } = await runVestnik(command.split(' '), env, input);
      assert.match(stdout + stderr, said);
      assert.deepEqual([code, readdirSync(env.VESTNIK_DATA_DIR)], [status, []]);
    });
  }

  it('generates the API token once, keeps it out of the log, and says that Telegram is off', async () => {
    await (await serveVestnik(env)).stop();
    const token = (await runVestnik(['token'], env)).stdout.trim();
    const service = await serveVestnik(env);
    try {
      assert.equal((await service.api('GET', '/broadcasts')).status, 401);
      assert.equal(
        (await service.api('GET', '/broadcasts', undefined, { authorization: `Bearer ${token}` })).status,
        200,
      );
    } finally {
      assert.equal(await service.stop(), 0);
    }
    assert.match(service.output.stderr, /Telegram is off/);
    assert.ok(!service.output.stderr.includes(token));
  });
});
