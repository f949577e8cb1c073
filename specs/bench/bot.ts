import { setTimeout as sleep } from 'node:timers/promises';
import { type Sandbox, startSandbox } from '../../adapters/sandbox/sandbox.js';
import { createBroadcast } from '../../application/broadcasts/commands.js';
import { openApp } from '../../bin/container.js';
import { parseSettings } from '../../bin/settings.js';
import { peopleCsv } from '../support/api.js';
import { until } from '../support/until.js';
import { type Bench, median, paceOf, percentile, table, target, withBench } from './harness.js';

/** People act in the sandbox, so here it runs in the benchmark's own process; Vestnik still has one of its own. */
async function withPeopleActing(
  settings: Record<string, string>,
  body: (bench: Bench, sandbox: Sandbox) => Promise<void>,
) {
  const sandbox = await startSandbox({ latencyMs: 100 });
  const env = { ...settings, TELEGRAM_BOT_TOKEN: sandbox.token, TELEGRAM_API_ROOT: sandbox.url };
  await withBench('SQLite', {}, env, (bench) => body(bench, sandbox)).finally(sandbox.close);
}

/** From a person's message to the reply's arrival at Telegram, of which 100 ms is the simulated network. */
export async function replies() {
  const rows = [];
  for (const paid of [false, true]) {
    await withPeopleActing({}, async (bench, sandbox) => {
      await bench.addPeople(paid ? 45_000 : 1500);
      const service = await bench.serve();
      await service.start({ paid });
      await sleep(2000);
      const waits: number[] = [];
      for (let person = 1; person <= 100; person++) {
        const began = performance.now();
        sandbox.user({ id: person }).send('/start');
        await sandbox.waitFor(() => sandbox.chat(person).length > 1);
        waits.push(performance.now() - began);
        await sleep(120);
      }
      const worst = percentile(waits, 0.99);
      rows.push([
        paid ? 'Paid, 1000 a second' : 'Free, 30 a second',
        Math.round(median(waits)),
        Math.round(worst),
        target('300 ms', worst < 300),
      ]);
    });
  }
  table(["The bot's reply during a broadcast", 'Median, ms', '99th percentile, ms', 'Target'], rows);
}

export async function leaders() {
  const [count, each, seconds] = [1000, 20, 100];
  await withPeopleActing({}, async (bench, sandbox) => {
    const rows = Array.from({ length: count }, (_, leader) => [
      `l-${leader},Leader,${1_000_000 + leader},leader,,1,yes`,
      ...Array.from(
        { length: each },
        (_, n) => `m-${leader}-${n},Member,${2_000_000 + leader * each + n},member,l-${leader},1,yes`,
      ),
    ]);
    await bench.run(['import', '-'], [peopleCsv(0), ...rows.flat()].join('\n'));
    const projecting = await bench.serve(['--roles', 'projector']);
    // As the wizard's last step does it: a thousand leaders tapping through the wizard would take minutes of the lane.
    const { app, close } = await openApp(parseSettings(bench.env));
    await Promise.all(
      rows.map((_, leader) => {
        const request = { audience: { leaderId: `l-${leader}` }, content: { text: 'Hello' } };
        return createBroadcast(app, { kind: 'person', id: `l-${leader}`, admin: false }, `b-${leader}`, request);
      }),
    );
    await close();
    await projecting.stop();

    await bench.serve();
    await until(() => sandbox.delivered().length > 0);
    await sleep(seconds * 1000);
    const calls = sandbox.calls.filter(({ method, accepted }) => accepted && /^(send|edit)/.test(method));
    const toMembers = calls.filter(({ payload }) => Number(payload.chat_id) >= 2_000_000);
    const got = Array<number>(count).fill(0);
    for (const { payload } of toMembers) got[Math.floor((Number(payload.chat_id) - 2_000_000) / each)]++;
    const [pace, share] = [paceOf(calls), 1 - toMembers.length / calls.length];
    table(
      [`${count} leaders at once, for ${seconds} s`, 'Result', 'Target'],
      [
        [
          'Messages a second, progress included',
          pace.toFixed(1),
          target('29, no 429', pace >= 29 && sandbox.totals.tooManyRequests === 0),
        ],
        ['Share of progress messages', `${(share * 100).toFixed(1)}%`, target('3%', share < 0.0305)],
        [
          'Sent for each leader',
          `${Math.min(...got)} to ${Math.max(...got)}`,
          target('within 1', Math.max(...got) - Math.min(...got) <= 1),
        ],
      ],
    );
  });
}
