import { setTimeout as sleep } from 'node:timers/promises';
import { noStream } from '../../application/ports/event-log.js';
import { execute } from '../../application/runtime/streams.js';
import { dayMs } from '../../domain/kernel/wall-clock.js';
import { create } from '../../domain/posts/post-rules.js';
import { post } from '../../domain/posts/post.js';
import { startApp } from '../support/app.js';
import { until } from '../support/until.js';
import { median, percentile, table, target, withBench } from './harness.js';

const waiting = Number(process.env.VESTNIK_BENCH_WAITING ?? 100_000);
const people = 3000;
const measured = 200;
const apartMs = 103;

/** Straight into the log, in a hundred chats: accepting them one by one would take most of the benchmark's time. */
async function addWaiting(dir: string) {
  const { app, stop } = await startApp({ dir });
  const options = {
    silent: false,
    pin: false,
    linkPreview: true,
    topicId: null,
    onUnknown: 'hold',
    expiresAt: null,
  } as const;
  for (let from = 0; from < waiting; from += 1000) {
    await Promise.all(
      Array.from({ length: Math.min(1000, waiting - from) }, (_, offset) => {
        const [number, id, at] = [from + offset, app.random.uuid(), Date.now()];
        const spec = { ...options, chatId: -1000 - (number % 100), content: { text: `Later ${number}` } };
        const sendAt = at + dayMs + number * 1000;
        const creation = { spec, sendAt, authorId: null, queue: String(spec.chatId), seriesId: null, at };
        const none = { state: undefined, revision: noStream };
        return execute(app, post, id, (state) => create(state, id, creation), none);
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

    // A channel for each post, so that no chat's own limit is what is measured.
    const channels = Array.from({ length: measured }, (_, index) => -900_000 - index);
    await bench.sandbox.addChats(channels.map((id) => ({ id, type: 'channel', title: 'News' })));
    const first = Date.now() + 5000;
    const due = new Map(channels.map((id, index) => [id, first + index * apartMs]));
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
