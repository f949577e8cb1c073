import assert from 'node:assert/strict';
import { execFile, spawnSync } from 'node:child_process';
import { randomBytes, randomUUID } from 'node:crypto';
import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { partitioner } from '../../../adapters/outbound/kafka/client.js';
import { lagMetric } from '../../../application/deals/metrics.js';
import { kafkaCheck } from '../../../bin/doctor/kafka.js';
import { parseSettings } from '../../../bin/settings/settings.js';
import { apiToken } from '../../support/api.js';
import { tempDir } from '../../support/app.js';
import { type Broker, howToGetKafka, kafkaUser, startKafka } from '../../support/kafka.js';
import { missingService } from '../../support/needs.js';
import { serveVestnik } from '../../support/process.js';
import { until } from '../../support/until.js';
import { anna, boris, dealsAt, dealsForEachTest, members, range, requested } from './fixture.js';

describe('deal chats with a real Kafka broker', function () {
  this.timeout(240_000);
  let kafka: Broker;
  const start = dealsForEachTest();

  before(async function () {
    if (spawnSync('kcat', ['-V']).error) missingService(this, 'kcat', 'run .ci/kafka.sh');
    kafka = (await startKafka()) ?? missingService(this, 'Apache Kafka', howToGetKafka);
  });
  after(() => kafka?.dispose());

  async function kcat(args: string[], input: string | Buffer = '') {
    const running = promisify(execFile)('kcat', ['-b', kafka.addresses.plain, ...args], { maxBuffer: 1e8 });
    running.child.stdin!.end(input);
    return (await running).stdout;
  }
  const readTopic = async (topic) =>
    (await kcat(['-C', '-t', topic, '-e', '-q', '-J'])).split('\n').flatMap((line) => (line ? JSON.parse(line) : []));

  /** Fresh topics, with one deal created. */
  async function topicsWithDeal() {
    const topics = kafka.namespace();
    const dealId = randomUUID();
    await topics.create();
    await kafka.send(topics.created, [members(dealId, [anna, boris])]);
    const cards = (count, fields = {}) => range(count).map(() => requested(dealId, fields));
    return { ...topics, dealId, cards };
  }

  const committed = (topic, count) =>
    until(async () => (await kafka.committed(topic)) === count, `${count} committed`, 120_000);

  async function assertPostedOnce(deals, events) {
    const [{ DealId }] = events;
    // Polling the whole feed would slow the consumer, which shares this process.
    const lastSeq = async () => (await deals.api('GET', `/deals/${DealId}`)).body.lastSeq;
    await until(async () => (await lastSeq()) >= events.length, 'the cards', 120_000);
    const feed = await deals.feed(DealId);
    assert.deepEqual(feed.map((card) => card.sourceEventId).sort(), events.map((event) => event.MessageId).sort());
    assert.deepEqual(
      feed.map((card) => card.seq),
      range(events.length),
    );
  }

  it('takes custom events from a topic of their own, and copies the invalid to its dead-letter topic', async () => {
    const topics = kafka.namespace();
    const topic = `${topics.requests}.custom`;
    await kafka.createTopics([{ topic, numPartitions: 1 }]);
    const deals = await start({
      env: { ...topics.env, KAFKA_TOPIC_CUSTOM_EVENTS: topic, KAFKA_GROUP_CUSTOM_EVENTS: topic },
    });
    await deals.ok('POST', '/subscribers', { id: 'u-1', telegramId: 1 });
    const event = { messageId: 'order-1', subscriberId: 'u-1', name: 'ordered', data: { order: 1042 } };
    await kafka.send(topic, [event, event, { ...event, name: '' }]);
    await committed(topic, 3);
    const { events } = await deals.ok('GET', '/subscribers/u-1/data');
    assert.deepEqual(
      events.map(({ data }) => data),
      [event.data],
    );
    await until(async () => (await deals.letters())[0]?.copied);
    assert.equal((await readTopic(`${topic}.dlq`)).length, 1);
  });

  it('waits for topics that do not exist yet, then takes all three, and publishes nothing', async () => {
    const topics = kafka.namespace();
    const deals = await start({ env: topics.env });
    await until(() => deals.logged('the topic does not exist yet; waiting for it').length === 3);
    assert.equal((await deals.api('GET', '/readyz')).status, 200);
    await topics.create();

    const dealId = randomUUID();
    const { MessageId, ContractVersion, ...body } = requested(dealId);
    const headers = { MessageId, ContractVersion: String(ContractVersion) };
    await kafka.producer.send({ topic: topics.requests, messages: [{ value: JSON.stringify(body), headers }] });
    await committed(topics.requests, 1);
    await kafka.send(topics.created, [members(dealId, [anna])]);
    await assertPostedOnce(deals, [{ ...body, MessageId }]);
    await kafka.send(topics.changed, [members(dealId, [boris])]);
    await until(async () => (await deals.feed(dealId, boris)).length === 1);
    assert.equal(await deals.metric('messenger_document_requested_contract_mismatch_total'), 0);
    const prefix = topics.requests.split('.')[0];
    assert.equal((await kafka.admin.listTopics()).filter((topic) => topic.startsWith(prefix)).length, 3);
  });

  it('keeps the order of each document, and skips a replay of the whole topic', async () => {
    const { env, requests, cards, dealId } = await topicsWithDeal();
    const documents = range(5).map(() => randomUUID());
    const events = range(600).flatMap((n) => cards(1, { DocumentId: documents[n % 5], Title: String(n) }));
    await kafka.send(requests, events);
    const deals = await start({ env });
    await assertPostedOnce(deals, events);
    const payloads = (await deals.feed(dealId)).map(({ payload }) => payload);
    for (const id of documents) {
      assert.deepEqual(
        payloads.filter(({ documentId }) => documentId === id).map(({ title }) => title),
        events.filter(({ DocumentId }) => DocumentId === id).map(({ Title }) => Title),
      );
    }

    const again = await start({ dir: deals.dir, env: { ...env, KAFKA_GROUP_DOCUMENT_REQUESTED: randomUUID() } });
    await until(() => again.logged('skipped-duplicate').length === 600);
    await assertPostedOnce(again, events);
  });

  it('reads gzip, snappy, lz4 and zstd batches from kcat', async () => {
    const { env, requests, cards } = await topicsWithDeal();
    const log = join(kafka.files.logs, `${requests}-0`, '00000000000000000000.log');
    const events = [];
    for (const codec of ['gzip', 'snappy', 'lz4', 'zstd']) {
      // The noise makes blocks that do not compress, amid ones that do.
      const batch = [...cards(100), ...cards(1, { Noise: randomBytes(150_000).toString('base64') }), ...cards(100)];
      const lines = batch.map((event) => JSON.stringify(event)).join('\n');
      await kcat(['-P', '-t', requests, '-p', '0', '-X', `compression.codec=${codec}`, '-X', 'linger.ms=200'], lines);
      events.push(...batch);
    }
    const [bytes, codecs] = [readFileSync(log), new Set()];
    for (let at = 0; at < bytes.length; at += 12 + bytes.readInt32BE(at + 8)) codecs.add(bytes[at + 22] & 7);
    assert.deepEqual([...codecs].filter(Boolean), [1, 2, 3, 4], 'the codecs in the broker’s log');
    await assertPostedOnce(await start({ env }), events);
  });

  it('dead-letters poison amid good records, with its bytes, key and headers', async () => {
    const { env, requests, cards } = await topicsWithDeal();
    const events = cards(2);
    const send = (message) => kafka.producer.send({ topic: requests, messages: [{ partition: 1, ...message }] });
    await send({ value: JSON.stringify(events[0]) });
    await kcat(
      ['-P', '-t', requests, '-p', '1', '-k', 'k', '-H', 'a=1', '-H', 'a=2', '-H', 'constructor=3', '-H', 'null'],
      '{oops',
    );
    await send({ key: 'tombstone', value: null });
    const large = randomBytes(1_000_000);
    await send({ value: large });
    await send({ value: JSON.stringify(events[1]) });

    const deals = await start({ env });
    await assertPostedOnce(deals, events);
    await committed(requests, 5);
    await until(async () => (await deals.letters()).filter(({ copied }) => copied).length === 3);
    assert.equal(await deals.metric('messenger_document_requested_dlq_total'), 3);
    const letterAt = async (offset) => (await deals.letters()).find(({ origin }) => origin.offset === offset);
    const { original } = await deals.ok('GET', `/crm/dead-letters/${(await letterAt('3')).id}`);
    assert.ok(Buffer.from(original.value, 'base64').equals(large));

    const format = ['-C', '-t', `${requests}.dlq`, '-e', '-q', '-f', '%k|%S|%h\n'];
    const copies = (await kcat(format)).trim().split('\n').sort();
    assert.deepEqual(
      copies.map((line) => line.split('|', 2).join()),
      ['k,5', 'tombstone,-1', ',1000000'],
    );
    assert.equal(
      copies[0].replace(/\d+$/, ''),
      `k|5|a=1,a=2,constructor=3,null=,dlq-id=${(await letterAt('1')).id},dlq-code=MSG_DOCUMENT_CARD_INVALID,` +
        `dlq-reason=The record is not JSON,dlq-origin-topic=${requests},dlq-origin-partition=1,dlq-origin-offset=1,` +
        'dlq-origin-timestamp=',
    );
  });

  it('copies a request that was parked too long, and a note of one too large for the topic', async () => {
    const { env, requests } = await topicsWithDeal();
    const configEntries = [{ name: 'max.message.bytes', value: '5000' }];
    await kafka.createTopics([{ topic: `${requests}.dlq`, numPartitions: 1, configEntries }]);
    const [small, large] = [requested(randomUUID()), requested(randomUUID(), { N: randomBytes(9000).toString('hex') })];
    await kafka.send(requests, [small, large]);
    const deals = await start({ env: { ...env, VESTNIK_PARK_LIMIT_SECONDS: '0.1' } });
    await until(async () => (await deals.letters()).filter(({ copied }) => copied).length === 2);
    const copies = await readTopic(`${requests}.dlq`);
    assert.ok(copies.every(({ headers }) => headers.includes('MSG_CHAT_NOT_PROVISIONED')));
    assert.deepEqual(copies.map(({ payload, headers }) => [payload, headers.includes('dlq-omitted')]).sort(), [
      ['', true],
      [JSON.stringify(small), false],
    ]);
  });

  it('keeps its partitions and commits nothing while the store is down', async () => {
    const { env, requests, created, cards } = await topicsWithDeal();
    const deals = await start({ env: { ...env, KAFKA_SESSION_TIMEOUT_MS: '4000' } });
    await committed(created, 1);
    await until(() => deals.logged('consumer joined its group', { topic: requests })[0]);
    const memberIds = async () =>
      (await kafka.admin.describeGroups([requests])).groups[0].members.map((m) => m.memberId);
    const before = await memberIds();
    deals.faults.appends = true;
    const events = cards(9, { DocumentId: randomUUID() });
    await kafka.send(requests, events);
    await until(async () => (await deals.metric('messenger_document_requested_lag_seconds')) > 5.5);
    assert.deepEqual([await memberIds(), await kafka.committed(requests)], [before, 0]);
    const waits = deals.logged('records not stored; retrying').map(({ retryInMs }) => retryInMs);
    assert.deepEqual(waits.slice(0, 2), [1000, 2000]);

    deals.faults.appends = false;
    await assertPostedOnce(deals, events);
    assert.deepEqual(await deals.letters(), []);
    await until(async () => (await deals.metric('messenger_document_requested_lag_seconds')) === 0);
  });

  it('has no lag after a transaction, and ignores an aborted one', async () => {
    const { env, requests, cards } = await topicsWithDeal();
    let lagReports = 0;
    const counting =
      (metrics) =>
      (metric, ...rest) => {
        if (metric === lagMetric) lagReports++;
        metrics.set(metric, ...rest);
      };
    const wrap = (ports) => ({ ...ports, metrics: { ...ports.metrics, set: counting(ports.metrics) } });
    const deals = await start({ env, wrap });
    const producer = kafka.client.producer({
      transactionalId: requests,
      retry: { retries: 20 },
      createPartitioner: partitioner,
    });
    const [aborted, kept] = cards(2);
    await producer.connect();
    try {
      for (const event of [aborted, kept]) {
        const transaction = await producer.transaction();
        await transaction.send({
          topic: requests,
          messages: [{ partition: 0, value: JSON.stringify(event), timestamp: '1000' }],
        });
        await (event === kept ? transaction.commit() : transaction.abort());
      }
    } finally {
      await producer.disconnect();
    }
    await assertPostedOnce(deals, [kept]);
    // The gauge starts at zero, so only a value that was set after these records proves anything.
    const reported = lagReports;
    await until(() => lagReports > reported, 'the lag to be reported again');
    await until(async () => (await deals.metric('messenger_document_requested_lag_seconds')) === 0);
  });

  it('comes back after a crash of its own', async () => {
    const { env, requests, cards } = await topicsWithDeal();
    let crashes = 1;
    const buggy = (logger) => (fields, message) => {
      if (message === 'consumed' && fields.topic === requests && crashes-- > 0) throw new TypeError('a bug');
      logger.info(fields, message);
    };
    const wrap = (ports) => ({
      ...ports,
      logger: Object.assign(Object.create(ports.logger), { info: buggy(ports.logger) }),
    });
    const deals = await start({ env, wrap });
    const events = cards(1);
    await kafka.send(requests, events);
    await assertPostedOnce(deals, events);
    assert.ok(deals.logged('consumer failed; restarting', { cause: 'a bug' })[0]);
  });

  it('posts once across a kill between the append and the commit', async () => {
    const { env, requests, created, cards } = await topicsWithDeal();
    const dir = tempDir();
    const settings = { ...env, KAFKA_SESSION_TIMEOUT_MS: '4000', VESTNIK_LEASE_MS: '3000', VESTNIK_PORT: '0' };
    const serve = (more = {}) =>
      serveVestnik({ ...settings, VESTNIK_DATA_DIR: dir, VESTNIK_API_TOKEN: apiToken, ...more });
    let service = await serve({ NODE_OPTIONS: `--import=${new URL('die-after-append.mjs', import.meta.url)}` });
    try {
      await committed(created, 1);
      // The first append takes 25 of them.
      const events = cards(30, { DocumentId: randomUUID() });
      await kafka.send(requests, events);
      await until(() => service.child.signalCode === 'SIGKILL');
      assert.equal(await kafka.committed(requests), 0);

      service = await serve();
      await committed(requests, 30);
      await assertPostedOnce(dealsAt(service.url), events);
      assert.equal(service.output.stderr.match(/"msg":"skipped-duplicate"/g).length, 25);
      assert.equal(await service.stop(), 0);
    } finally {
      await service.kill();
      rmSync(dir, { recursive: true });
    }
  });

  it('posts once across rebalances between two consumers', async () => {
    const { env, requests, cards } = await topicsWithDeal();
    const events = [];
    const produceUntil = (done) =>
      until(async () => {
        const more = cards(3);
        await kafka.send(requests, more);
        events.push(...more);
        return done();
      }, done.toString());
    const one = await start({ env });
    await produceUntil(() => one.logged('card-posted').length > 0);
    const two = await start({ env, dir: one.dir });
    await produceUntil(() => two.logged('card-posted').length > 10);
    const held = (node) => node.logged('consumer joined its group', { topic: requests }).at(-1).partitions;
    assert.deepEqual(`${held(one)},${held(two)}`.split(',').sort(), ['0', '1', '2']);
    const leaving = two.stop();
    await produceUntil(() => held(one).length === '0,1,2'.length);
    await leaving;
    await committed(requests, events.length);
    await assertPostedOnce(one, events);
  });

  describe('over TLS', () => {
    const sasl = (mechanism, password = kafkaUser.password) => ({
      KAFKA_BROKERS: kafka.addresses.sasl,
      KAFKA_TLS_CA_FILE: kafka.files.certFile,
      KAFKA_SASL_MECHANISM: mechanism,
      KAFKA_SASL_USERNAME: kafkaUser.username,
      KAFKA_SASL_PASSWORD: password,
    });
    const mutual = () => ({
      KAFKA_BROKERS: kafka.addresses.mutual,
      KAFKA_TLS_CA_FILE: kafka.files.certFile,
      KAFKA_TLS_CERT_FILE: kafka.files.certFile,
      KAFKA_TLS_KEY_FILE: kafka.files.keyFile,
    });

    for (const way of ['PLAIN', 'SCRAM-SHA-256', 'SCRAM-SHA-512', 'a client certificate']) {
      it(`consumes with ${way}`, async () => {
        const { env, requests, cards } = await topicsWithDeal();
        const events = cards(1);
        await kafka.send(requests, events);
        await assertPostedOnce(await start({ env: { ...env, ...(way.includes(' ') ? mutual() : sasl(way)) } }), events);
      });
    }

    it('is not ready, and says why, with a wrong password or an unknown certificate', async () => {
      for (const [env, cause] of [
        [sasl('plain', 'wrong'), /authentication failed/i],
        [{ ...sasl('plain'), KAFKA_TLS_CA_FILE: '', KAFKA_TLS: 'true' }, /self.signed certificate/],
      ]) {
        const deals = await start({ env });
        assert.match(await until(async () => (await deals.api('GET', '/readyz')).body.detail), cause);
        const [finding] = await kafkaCheck.run({ app: deals.app, settings: parseSettings(env) });
        assert.equal(finding.level, 'problem');
        assert.match(finding.text, cause);
      }
    });
  });

  it('tells the doctor of a backlog and of a missing topic', async () => {
    const { env, requests, cards } = await topicsWithDeal();
    await kafka.send(requests, cards(4));
    const settings = parseSettings({ ...env, KAFKA_TOPIC_DEAL_MEMBERS_CHANGED: 'absent' });
    const findings = await kafkaCheck.run({ app: (await start()).app, settings });
    assert.deepEqual(
      findings.map(({ level }) => level),
      ['ok', 'ok', 'warning'],
    );
    assert.match(findings[0].text, /3 partitions, 4 records/);
  });

  it('outlives a restart of the broker, and then copies the dead letters made meanwhile', async () => {
    const { env, requests, cards } = await topicsWithDeal();
    const deals = await start({ env });
    const [before, after] = [cards(20), cards(20)];
    await kafka.send(requests, before);
    await assertPostedOnce(deals, before);

    await kafka.stop();
    await until(async () => (await deals.api('GET', '/readyz')).status === 503);
    await deals.api('POST', `/crm/events/${requests}`, {});
    await kafka.start();
    await kafka.send(requests, after);
    await assertPostedOnce(deals, [...before, ...after]);
    await until(async () => (await deals.letters())[0].copied, 'the copy', 120_000);
    await until(async () => (await deals.api('GET', '/readyz')).status === 200, 'readiness', 120_000);
  });
});
