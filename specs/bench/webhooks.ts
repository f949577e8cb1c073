import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { Webhook } from 'standardwebhooks';
import { startReceiver } from '../support/receiver.js';
import { until } from '../support/until.js';
import { cpuMs, paceOf, peakMb, table, target, withBench } from './harness.js';

const count = Number(process.env.VESTNIK_BENCH_PEOPLE ?? 30_000);

/** The events wait in the log, so the time covers reading, queueing, signing, sending and recording them. */
export async function benchmark() {
  const rows: (string | number)[][] = [];
  for (const troubled of [[], ['/hangs', '/refuses']]) {
    const receiver = await startReceiver();
    const arrivals: { at: number }[] = [];
    receiver.answers['/live'] = () => (arrivals.push({ at: performance.now() }), 204);
    receiver.answers['/hangs'] = () => {};
    receiver.answers['/refuses'] = () => 500;
    await withBench('SQLite', {}, {}, async ({ serve, addPeople }) => {
      const first = await serve();
      const add = (path: string) =>
        first.ok('POST', '/webhooks', { url: receiver.url + path, events: ['subscriber.joined'] });
      for (const path of troubled) await add(path);
      const { id, secret } = await add('/live');
      await first.stop();
      // The file has a leader too.
      await addPeople(count - 1);

      const { ok, child } = await serve();
      const cpuBefore = cpuMs(child.pid!);
      await until(() => arrivals.length >= count || sleep(100, false), 'every webhook', 600_000);
      const [cpu, pace] = [(cpuMs(child.pid!) - cpuBefore) / count, paceOf(arrivals)];
      await until(async () => (await ok('GET', `/webhooks/${id}`)).counts.delivered === count);
      const requests = receiver.at('/live');
      assert.deepEqual([requests.length, new Set(requests.map((request) => request.id)).size], [count, count]);
      for (const { body, headers } of requests) new Webhook(secret).verify(body, headers);
      const work = troubled.length > 0 ? 'Beside one that hangs and one that refuses' : `${count} to one endpoint`;
      rows.push([work, pace.toFixed(0), cpu.toFixed(2), peakMb(child.pid!).toFixed(0), target('1000', pace >= 1000)]);
    }).finally(receiver.close);
  }
  table(['Work', 'Webhooks a second', 'CPU for each, ms', 'Peak resident, MB', 'Target'], rows);
}
