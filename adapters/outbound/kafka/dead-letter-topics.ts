import kafkajs, { type Kafka, type Message } from 'kafkajs';
import type { DeadLetterTopics, RawRecord } from '../../../application/ports/dead-letter-topic.js';
import { partitioner } from './client.js';

const isType = (error: unknown, ...types: string[]): boolean =>
  error instanceof Error && (('type' in error && types.includes(String(error.type))) || isType(error.cause, ...types));

function messageOf({ key, value, headers }: RawRecord): Message {
  const byName = new Map<string, Buffer[]>();
  // kafkajs cannot write a header that is null.
  for (const [name, bytes] of headers) byName.set(name, [...(byName.get(name) ?? []), bytes ?? Buffer.alloc(0)]);
  return { key, value, headers: Object.fromEntries(byName) };
}

/** All that fits of a record that the topic will not take: the log keeps the rest. */
const stubOf = ({ headers }: RawRecord): RawRecord => ({
  key: null,
  value: Buffer.alloc(0),
  headers: [
    ...new Map(headers.filter(([name, bytes]) => name.startsWith('dlq-') && (bytes?.length ?? 0) < 1000)),
    ['dlq-omitted', Buffer.from('too large for this topic')],
  ],
});

/** Connects for each call: dead letters are rare. */
export function kafkaDeadLetterTopics(kafka: Kafka): DeadLetterTopics {
  async function publish(topic: string, records: readonly RawRecord[]): Promise<void> {
    const producer = kafka.producer({ createPartitioner: partitioner, allowAutoTopicCreation: false });
    const send = (record: RawRecord, compression = kafkajs.CompressionTypes.None): Promise<boolean> =>
      producer.send({ topic, acks: -1, compression, messages: [messageOf(record)] }).then(
        () => true,
        (error: unknown) => {
          if (isType(error, 'MESSAGE_TOO_LARGE', 'RECORD_LIST_TOO_LARGE')) return false;
          throw error;
        },
      );
    try {
      await producer.connect();
      // One at a time, so that a record that is too large repeats none of the others.
      for (const record of records) {
        const sent =
          (await send(record)) || (await send(record, kafkajs.CompressionTypes.GZIP)) || (await send(stubOf(record)));
        if (!sent) throw new Error(`${topic} refuses even a record without a value as too large`);
      }
    } finally {
      await producer.disconnect();
    }
  }

  const known = new Set<string>();
  async function ensure(topic: string): Promise<void> {
    if (known.has(topic)) return;
    const admin = kafka.admin();
    try {
      await admin.connect();
      // With the broker's default partitions and replicas. Creating needs a right that writing does not, so look first.
      const exists = (await admin.listTopics()).includes(topic);
      if (!exists) await admin.createTopics({ topics: [{ topic }], waitForLeaders: false });
      known.add(topic);
    } finally {
      await admin.disconnect();
    }
  }

  return {
    async publish(topic, records) {
      await ensure(topic);
      await publish(topic, records).catch((error: unknown) => {
        known.delete(topic);
        throw error;
      });
    },
  };
}
