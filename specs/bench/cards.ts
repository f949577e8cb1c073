import assert from 'node:assert/strict';
import { randomUUID } from 'node:crypto';
import { rmSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { anna, boris, dealsAt, members, range, requested } from '../features/deals/fixture.js';
import { apiToken } from '../support/api.js';
import { tempDir } from '../support/app.js';
import { type Broker, howToGetKafka, startKafka } from '../support/kafka.js';
import { serveVestnik } from '../support/process.js';
import { until } from '../support/until.js';
import { percentile, table, target } from './harness.js';

const [dealCount, backlogSize, longChat, watchedDeals] = [1000, 30_000, 10_000, 100];
const [pace, pacedSeconds] = [100, 20];

const whole = (value: number) => Math.round(value).toLocaleString('en');

/** The service as a real process on SQLite, logging at its usual level, beside a real broker. */
export async function benchmark(): Promise<void> {
  const kafka = await startKafka();
  if (!kafka) return console.log(`Skipped, since Apache Kafka is missing: ${howToGetKafka}`);
  const dir = tempDir();
  const topics = kafka.namespace();
  const env = { ...topics.env, VESTNIK_DATA_DIR: dir, VESTNIK_PORT: '0', VESTNIK_API_TOKEN: apiToken };
  let service;
  async function restart() {
    await service?.stop();
    service = await serveVestnik(env);
    return dealsAt(service.url);
  }
  async function committed(topic: string, count: number) {
    const reached = async () => (await kafka.committed(topic)) >= count || sleep(100, false);
    await until(reached, `${count} records of ${topic}`, 600_000);
  }

  try {
    await topics.create();
    const dealIds = range(dealCount + 1).map(() => randomUUID());
    await kafka.send(
      topics.created,
      dealIds.map((id) => members(id, [anna, boris])),
    );
    const longId = dealIds.pop()!;
    await restart();
    await committed(topics.created, dealCount + 1);
    await service.stop();

    await kafka.send(
      topics.requests,
      range(backlogSize).map((n) => requested(dealIds[n % dealCount])),
    );
    const bare = await bareRate(kafka, topics.requests);
    let deals = await restart();
    const joined = await until(() =>
      new RegExp(`^.*"topic":"${topics.requests}".*joined.*$`, 'm').exec(service.output.stderr),
    );
    await committed(topics.requests, backlogSize);
    // A read waits for the read models, so the time covers them too.
    assert.equal((await deals.feed(dealIds[0])).length, backlogSize / dealCount);
    const rate = backlogSize / ((Date.now() - Date.parse(JSON.parse(joined[0]).time)) / 1000);
    assert.equal(
      await deals.metric('messenger_document_cards_posted_total{card_type="UploadBookingDocuments"}'),
      backlogSize,
    );

    const delays = await pushDelays(kafka, topics.requests, deals, dealIds.slice(0, watchedDeals));

    await kafka.send(
      topics.requests,
      range(longChat).map(() => requested(longId)),
    );
    await committed(topics.requests, backlogSize + delays.length + longChat);
    assert.equal((await deals.ok('GET', `/deals/${longId}`)).lastSeq, longChat);
    deals = await restart();
    const timeCard = async (dealId: string) => {
      const started = performance.now();
      await deals.ok('POST', `/crm/events/${topics.requests}`, requested(dealId));
      return performance.now() - started;
    };
    const emptyIds = range(250).map(() => randomUUID());
    for (const id of emptyIds) await deals.ok('POST', `/crm/events/${topics.created}`, members(id, [anna, boris]));
    for (const id of emptyIds.splice(0, 50)) await timeCard(id);
    const [empty, long] = [[], []];
    for (const id of emptyIds) {
      empty.push(await timeCard(id));
      long.push(await timeCard(longId));
    }

    const ms = (value: number) => `${value.toFixed(1)} ms`;
    const rows = [
      [
        `Cards from a backlog of ${whole(backlogSize)} over ${whole(dealCount)} deals`,
        `${whole(rate)} a second`,
        target('4,000', rate >= 4000),
      ],
      ['A bare kafkajs consumer that only parses the same backlog', `${whole(bare)} a second`, ''],
      [`Produce to push at ${pace} a second, median`, ms(percentile(delays, 0.5)), ''],
      [
        `Produce to push at ${pace} a second, 99th percentile`,
        ms(percentile(delays, 0.99)),
        target('1 s', percentile(delays, 0.99) < 1000),
      ],
      ['A card into an empty chat over HTTP, median', ms(percentile(empty, 0.5)), ''],
      [
        `A card into a chat of ${whole(longChat)}, median`,
        ms(percentile(long, 0.5)),
        target('Under twice that', percentile(long, 0.5) < 2 * percentile(empty, 0.5)),
      ],
      ['The first card into that chat after a restart', ms(long[0]), ''],
    ];
    table(['Measure', 'Result', 'Target'], rows);
  } finally {
    await service?.kill();
    await kafka.dispose();
    rmSync(dir, { recursive: true, force: true });
  }
}

/** From joining the group to the last record. */
async function bareRate(kafka: Broker, topic: string) {
  const consumer = kafka.client.consumer({ groupId: randomUUID(), maxWaitTimeInMs: 500 });
  let [count, started, ended] = [0, 0, 0];
  consumer.on('consumer.group_join', () => (started = performance.now()));
  try {
    await consumer.connect();
    await consumer.subscribe({ topic, fromBeginning: true });
    await consumer.run({
      async eachBatch({ batch }) {
        count += batch.messages.map(({ value }) => JSON.parse(String(value))).length;
        ended = performance.now();
      },
    });
    await until(() => count >= backlogSize);
    return count / ((ended - started) / 1000);
  } finally {
    await consumer.disconnect();
  }
}

/** Counted from when each record was due to be produced, so a stall of the producer hides nothing. */
async function pushDelays(kafka: Broker, topic: string, deals: ReturnType<typeof dealsAt>, dealIds: string[]) {
  const dueAt = new Map<string, number>();
  const streams = await Promise.all(dealIds.map((id) => deals.listen(id)));
  const sends = [];
  const started = performance.now();
  for (const n of range(pace * pacedSeconds)) {
    const event = requested(dealIds[n % dealIds.length]);
    const due = started + (n * 1000) / pace;
    dueAt.set(event.MessageId, due);
    if (due > performance.now()) await sleep(due - performance.now());
    sends.push(kafka.send(topic, [event]));
  }
  await Promise.all(sends);
  await Promise.all(streams.map((stream) => stream.has(dueAt.size / streams.length)));
  for (const stream of streams) stream.close();
  return streams.flatMap(({ messages, times }) =>
    messages.map((message, at) => times[at] - dueAt.get(message.sourceEventId)!),
  );
}
