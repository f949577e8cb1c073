import { setTimeout as sleep } from 'node:timers/promises';
import { Pool } from 'undici';
import { until } from '../support/until.js';
import { cpuMs, median, percentile, repeats, spread, table, target, times, withBench } from './harness.js';
import { noLimits } from './pace.js';

const count = Number(process.env.VESTNIK_BENCH_MESSAGES ?? 20_000);
const callers = 16;

/** Each caller posts its next message as soon as the last is accepted, and each message is to another person. */
async function post(url: string, token: string) {
  const pool = new Pool(url, { connections: callers });
  const headers = { authorization: `Bearer ${token}`, 'content-type': 'application/json' };
  const answerMs: number[] = [];
  let next = 0;
  async function call() {
    while (next < count) {
      const body = JSON.stringify({ subscriberId: `u-${++next}`, content: { text: 'Hello, {{name}}!' } });
      const asked = performance.now();
      const answer = await pool.request({ method: 'POST', path: '/api/v1/messages', headers, body });
      const text = await answer.body.text();
      if (answer.statusCode >= 300) throw new Error(text);
      answerMs.push(performance.now() - asked);
    }
  }
  await Promise.all(Array.from({ length: callers }, call));
  await pool.close();
  return answerMs;
}

async function run() {
  const measured = { pace: 0, answerMs: 0, cpuMs: 0 };
  await withBench('SQLite', { limits: noLimits }, { TELEGRAM_RATE: '1000000' }, async (bench) => {
    await bench.addPeople(count);
    const service = await bench.serve();
    const [began, cpuBefore] = [Date.now(), cpuMs(service.child.pid!)];
    measured.answerMs = percentile(await post(service.url, bench.env.VESTNIK_API_TOKEN), 0.99);
    const arrived = async () => {
      // Seldom, so that asking does not take the CPU from sending.
      await sleep(500);
      const { delivered } = await bench.sandbox.report();
      return delivered.length >= count ? delivered : undefined;
    };
    const delivered = await until(arrived, 'every message', 600_000);
    if (new Set(delivered.map(({ chatId }) => chatId)).size !== delivered.length) throw new Error('One was repeated');
    measured.pace = (count * 1000) / (delivered.at(-1)!.at - began);
    measured.cpuMs = (cpuMs(service.child.pid!) - cpuBefore) / count;
    await service.stop();
  });
  return measured;
}

/** The pace counts from the first POST to the last arrival at the provider. */
export async function benchmark() {
  const runs = await times(repeats, run);
  const of = (key: keyof (typeof runs)[0]) => runs.map((found) => found[key]);
  table(
    ['Messages a second', "A POST's answer, 99th percentile, ms", 'CPU for each, ms', 'Target'],
    [
      [
        spread(of('pace'), 0),
        spread(of('answerMs'), 0),
        spread(of('cpuMs'), 2),
        target('1000', median(of('pace')) >= 1000),
      ],
    ],
  );
}
