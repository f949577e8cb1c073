import type { Admin } from 'kafkajs';
import { asError } from '../../application/ports/observability.js';
import { type Check, type Finding, fine, problem, warning } from './check.js';

const timeoutMs = 10_000;

export const kafkaCheck: Check = {
  subject: 'Kafka',
  async run({ app, settings: { crm } }) {
    if (!crm.kafka) return [];
    const { createKafka } = await import('../../adapters/outbound/kafka/client.js');
    const admin = createKafka(crm.kafka, app.logger, AbortSignal.timeout(timeoutMs)).admin({ retry: { retries: 0 } });
    try {
      await admin.connect();
      const existing = await admin.listTopics();
      const findings: Finding[] = [];
      for (const { topic, group } of Object.values(crm.topics)) {
        const fix = 'Create it, or correct the KAFKA_TOPIC_* setting. The consumer waits for it.';
        const missing = warning(`The topic ${topic} does not exist, or this user may not see it`, fix);
        findings.push(existing.includes(topic) ? await backlog(admin, topic, group) : missing);
      }
      return findings;
    } catch (error) {
      const fix = 'Check KAFKA_BROKERS, the KAFKA_TLS* and KAFKA_SASL_* settings, and the advertised listeners.';
      return [problem(`Cannot use the broker: ${asError(error).message}`, fix)];
    } finally {
      await admin.disconnect();
    }
  },
};

async function backlog(admin: Admin, topic: string, groupId: string): Promise<Finding> {
  const ends = await admin.fetchTopicOffsets(topic);
  const [committed] = await admin.fetchOffsets({ groupId, topics: [topic] });
  let waiting = 0;
  for (const { partition, low, high } of ends) {
    const offset = committed?.partitions.find((each) => each.partition === partition)?.offset;
    waiting += Number(high) - Math.max(Number(low), Number(offset ?? low));
  }
  return fine(`${topic}: ${ends.length} partitions, ${waiting} records not yet committed by ${groupId}`);
}
