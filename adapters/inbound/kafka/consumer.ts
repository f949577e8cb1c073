import type { Consumer, Kafka } from 'kafkajs';
import { once } from 'node:events';
import { backoffMs } from '../../../application/deals/backoff.js';
import type { Desk } from '../../../application/deals/desk.js';
import { consumerUpMetric, lagMetric } from '../../../application/deals/metrics.js';
import { asError } from '../../../application/ports/observability.js';
import { childOf, repeat, type Worker } from '../../../application/runtime/workers.js';
import type { RecordKind } from '../../../domain/deals/dead-letter.js';
import { handleBatch } from './batch.js';

interface Subscription {
  kind: RecordKind;
  topic: string;
  group: string;
  sessionTimeoutMs: number;
}

interface TopicConsumer {
  run: Worker;
  /** For health. A topic that does not exist yet is no trouble: its events may come over HTTP. */
  trouble: () => string | undefined;
}

const missingTopicMs = 3000;
/** Longer would save idle CPU, and make a stop or a rebalance wait for as long. */
const maxBeatMs = 2000;

const isMissingTopic = (error: unknown): boolean =>
  error instanceof Error &&
  (('type' in error && error.type === 'UNKNOWN_TOPIC_OR_PARTITION') || isMissingTopic(error.cause));

/** Starts a new kafkajs consumer whenever one crashes, without end: kafkajs itself gives up on some errors for good. */
export function consumeTopic(desk: Desk, kafka: Kafka, subscription: Subscription): TopicConsumer {
  const { clock, logger, metrics } = desk.app;
  const { kind, topic, group, sessionTimeoutMs } = subscription;
  const beatMs = Math.ceil(Math.min(maxBeatMs, sessionTimeoutMs / 5));
  /** By partition, the time of the oldest record that waits. */
  const waitingSince = new Map<number, number>();
  let trouble: string | undefined;
  let failures = 0;

  function observe(consumer: Consumer): void {
    consumer.on('consumer.group_join', ({ payload }) => {
      const partitions = payload.memberAssignment[topic] ?? [];
      // What waited may have been committed meanwhile. The next fetch tells of whatever was not.
      waitingSince.clear();
      trouble = undefined;
      metrics.set(consumerUpMetric, 1, { topic });
      logger.info({ topic, group, partitions: partitions.join() }, 'consumer joined its group');
    });
    // A partition may end in a transaction's marker, which never reaches the handler.
    consumer.on('consumer.end_batch_process', ({ payload }) => {
      if (payload.batchSize === 0 && payload.offsetLag === '0') waitingSince.delete(payload.partition);
    });
    // Joining proves too little: a batch that cannot be decoded crashes every consumer right after it.
    consumer.on('consumer.fetch', () => (failures = 0));
  }

  /** Ends when `signal` aborts, or throws what the consumer crashed on. */
  async function consume(signal: AbortSignal): Promise<void> {
    const consumer = kafka.consumer({
      groupId: group,
      sessionTimeout: sessionTimeoutMs,
      heartbeatInterval: beatMs * 0.9,
      // A fetch returns as soon as there is a record. Heartbeats go between fetches, so one follows each empty fetch.
      maxWaitTimeInMs: beatMs,
      // A topic made here would get the broker's default partitions instead of its producer's.
      allowAutoTopicCreation: false,
      retry: { retries: 3, restartOnFailure: () => Promise.resolve(false) },
    });
    const running = childOf(signal);
    let crash: Error | undefined;
    observe(consumer);
    consumer.on('consumer.crash', ({ payload }) => {
      crash = payload.error;
      running.abort();
    });

    async function start(): Promise<void> {
      await consumer.connect();
      await consumer.subscribe({ topic, fromBeginning: true });
      if (running.signal.aborted) return;
      await consumer.run({
        autoCommit: false,
        eachBatchAutoResolve: false,
        partitionsConsumedConcurrently: 4,
        eachBatch(payload) {
          const { partition } = payload.batch;
          const reached = (time: number | undefined): void => {
            if (time === undefined) waitingSince.delete(partition);
            else waitingSince.set(partition, time);
          };
          return handleBatch(desk, kind, payload, { signal: running.signal, reached });
        },
      });
    }

    try {
      await start();
      if (!running.signal.aborted) await once(running.signal, 'abort');
      if (crash) throw crash;
    } finally {
      running.abort();
      metrics.set(consumerUpMetric, 0, { topic });
      await consumer.disconnect();
    }
  }

  async function supervise(signal: AbortSignal): Promise<void> {
    let announcedMissing = false;
    metrics.set(consumerUpMetric, 0, { topic });
    const stopping = (): boolean => signal.aborted;
    while (!stopping()) {
      const error = await consume(signal).then(() => undefined, asError);
      // One that was cut off while stopping has lost nothing: what it did not commit is delivered again.
      if (!error || stopping()) return;
      if (isMissingTopic(error)) {
        if (!announcedMissing) logger.warn({ topic }, 'the topic does not exist yet; waiting for it');
        [announcedMissing, trouble, failures] = [true, undefined, 0];
        await clock.sleep(missingTopicMs, signal);
      } else {
        const retryInMs = backoffMs(++failures);
        trouble = `cannot consume ${topic}: ${error.message}`;
        logger.error({ topic, cause: error.message, retryInMs }, 'consumer failed; restarting');
        await clock.sleep(retryInMs, signal);
      }
    }
  }

  // On a timer, so that the lag grows while a batch waits for a store.
  const reportLag: Worker = (signal) =>
    repeat(desk.app, 'consumer lag', 1000, signal, () => {
      const now = clock.now();
      metrics.set(lagMetric, (now - Math.min(now, ...waitingSince.values())) / 1000);
      return Promise.resolve();
    });

  return {
    async run(signal) {
      await Promise.all([supervise(signal), kind === 'document-requested' ? reportLag(signal) : undefined]);
    },
    trouble: () => trouble,
  };
}
