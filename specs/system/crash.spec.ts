import assert from 'node:assert/strict';
import { rmSync } from 'node:fs';
import { type Sandbox, startSandbox } from '../../adapters/sandbox/sandbox.js';
import { chatOf, peopleCsv } from '../support/api.js';
import { tempDir } from '../support/app.js';
import { runVestnik, serveVestnik } from '../support/process.js';
import { environmentFor } from '../support/service.js';
import { onBothStacks } from '../support/stacks.js';

const people = 150;

onBothStacks('a real process stopped in the middle of a broadcast', (stack) => {
  let sandbox: Sandbox;
  let env: Record<string, string>;
  let running: Awaited<ReturnType<typeof serveVestnik>>;

  beforeEach(async () => {
    sandbox = await startSandbox({ latencyMs: 100, limits: { perSecond: Infinity } });
    env = {
      ...environmentFor(sandbox, tempDir()),
      ...(await stack.fresh()),
      TELEGRAM_RATE: '100',
      VESTNIK_LEASE_MS: '3000',
    };
    const imported = await runVestnik(['import', '-'], env, peopleCsv(people));
    assert.equal(imported.code, 0, imported.stderr);
    running = await serveVestnik(env);
  });

  afterEach(async () => {
    await running.kill();
    await sandbox.close();
    rmSync(env.VESTNIK_DATA_DIR, { recursive: true });
  });

  /** What the sandbox received is the truth; the ledger is only compared with it. */
  async function interrupt(how: 'kill' | 'stop', onUnknown: string) {
    const request = { audience: { leaderId: 'lead' }, content: { text: 'Hello, {{name}}' }, onUnknown };
    const { id } = await running.ok('POST', '/broadcasts', request);
    // One answer is held back, so that an attempt is certainly in flight.
    sandbox.inject({ method: 'sendMessage', chatId: chatOf('u-40'), fault: { kind: 'delay', ms: 1500 } });
    await sandbox.waitFor(() => sandbox.chat(chatOf('u-40')).length > 0, 90_000);
    const exitCode = await running[how]();
    const log = running.output.stderr;
    assert.ok(sandbox.delivered().length < people, 'it was interrupted');
    running = await serveVestnik(env);
    const { stats } = await running.reaches(id, 'done');
    const rows = (await running.ledger(id)).map((row) => ({
      ...row,
      copies: sandbox.chat(chatOf(row.subscriberId)).length,
    }));
    assert.equal(rows.length, people);
    for (const secret of [sandbox.token, 'Hello', 'Person '])
      assert.ok(!(log + running.output.stderr).includes(secret));
    return { exitCode, stats, rows };
  }

  it('reaches everyone after SIGKILL, and flags each repeat', async () => {
    const { stats, rows } = await interrupt('kill', 'resend');
    assert.equal(stats.sent, people);
    assert.deepEqual(
      rows.filter(({ copies }) => copies === 0),
      [],
    );
    const repeats = rows.filter(({ copies }) => copies > 1);
    assert.ok(repeats.some(({ subscriberId }) => subscriberId === 'u-40'));
    assert.ok(repeats.every(({ copies, possibleDuplicate }) => copies === 2 && possibleDuplicate));
  });

  it('repeats nothing after SIGKILL with hold, and names those in doubt', async () => {
    const { stats, rows } = await interrupt('kill', 'hold');
    assert.ok(stats.unknown >= 1);
    assert.equal(stats.sent + stats.unknown, people);
    assert.ok(rows.every(({ copies, status }) => copies === 1 || (copies === 0 && status === 'unknown')));
  });

  it('finishes what is in flight on SIGTERM, and repeats nothing', async () => {
    const { exitCode, rows } = await interrupt('stop', 'resend');
    assert.equal(exitCode, 0);
    assert.ok(
      rows.every(({ copies, status, possibleDuplicate }) => copies === 1 && status === 'sent' && !possibleDuplicate),
    );
  });
});
