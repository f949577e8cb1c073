import { setTimeout as sleep } from 'node:timers/promises';
import { createPublication } from '../../application/publications/commands.js';
import { operator } from '../../domain/actor.js';
import { startApp } from '../support/app.js';
import { until } from '../support/until.js';
import { median, percentile, table, target, withBench } from './harness.js';

const waiting = 100_000;
const people = 10_000;
const measured = 200;
const apartMs = 203;
const dayMs = 86_400_000;

/** Through the use case, in a hundred chats, and not over HTTP, which would take most of the benchmark's time. */
async function addWaiting(dir: string) {
  const { app, stop } = await startApp({ dir });
  for (let from = 0; from < waiting; from += 500) {
    await Promise.all(
      Array.from({ length: 500 }, async (_, offset) => {
        const number = from + offset;
        const sendAt = Date.now() + dayMs + number * 1000;
        const request = { chatId: -1000 - (number % 100), content: { text: `Later ${number}` }, sendAt };
        const created = await createPublication(app, operator, app.random.uuid(), request);
        if (!created.ok) throw new Error(created.refusal.message);
      }),
    );
  }
  await app.readModels.catchUpPatiently();
  await stop();
}

export async function benchmark(): Promise<void> {
  await withBench('SQLite', { latencyMs: 100 }, {}, async (bench) => {
    await bench.addPeople(people);
    await addWaiting(bench.env.VESTNIK_DATA_DIR);
    const service = await bench.serve();
    const broadcast = await service.start();

    // A forked sandbox has private chats only. One for each post, so that no chat's own limit is what is measured.
    const first = Date.now() + 15_000;
    const due = new Map(Array.from({ length: measured }, (_, index) => [900_000 + index, first + index * apartMs]));
    for (const [chatId, at] of due) {
      await service.ok('POST', '/publications', { chatId, content: { text: 'Now' }, sendAt: new Date(at) });
    }
    await sleep(first + measured * apartMs + 2000 - Date.now());
    const report = await until(async () => {
      const { delivered, tooManyRequests } = await bench.sandbox.report();
      const posts = delivered.filter(({ chatId }) => due.has(chatId));
      return posts.length >= measured && { posts, tooManyRequests };
    });
    if ((await service.ok('GET', `/broadcasts/${broadcast}`)).status !== 'sending') {
      throw new Error('The broadcast did not last for the whole measurement');
    }

    const { posts, tooManyRequests } = report || { posts: [], tooManyRequests: 0 };
    const lateMs = posts.map(({ chatId, at }) => at - due.get(chatId)!);
    const p99 = percentile(lateMs, 0.99);
    const met = p99 <= 1000 && Math.min(...lateMs) >= 0 && posts.length === measured;
    console.log(`Lateness in ms, during a broadcast to ${people} people, with ${waiting} other posts waiting.`);
    table(
      ['Posts', 'Median', '99th percentile', 'Worst', '429s', 'Target'],
      [
        [
          posts.length,
          ...[median(lateMs), p99, Math.max(...lateMs)].map(Math.round),
          tooManyRequests,
          target('1000 at the 99th percentile, none early or repeated', met),
        ],
      ],
    );
  });
}
