import { ContainerModule } from 'inversify';
import { runDeadLetterCopier } from '../../application/deals/dead-letter-copier.js';
import type { Desk } from '../../application/deals/desk.js';
import type { Reader } from '../../application/engagement/bounce-reader.js';
import { recordKinds } from '../../domain/deals/dead-letter.js';
import { DealDesk } from './deals.js';
import { HealthChecks, Settings, token, Workers } from './tokens.js';

/** How long a stopping process lets the broker take its last commits. */
const leaveGroupMs = 4000;

const Consumer = token<Reader | null>('Kafka consumer');

export const kafka = new ContainerModule(({ bind }) => {
  bind(Consumer).toResolvedValue(openConsumer, [Settings, DealDesk]);
  bind(Workers)
    .toResolvedValue((consumer: Reader | null) => (consumer ? [(_, signal) => consumer.run(signal)] : []), [Consumer])
    .whenNamed('crm');
  bind(HealthChecks)
    .toResolvedValue(
      (consumer: Reader | null) => (consumer ? [{ name: 'kafka', trouble: consumer.trouble }] : []),
      [Consumer],
    )
    .whenNamed('crm');
});

async function openConsumer({ crm }: Settings, desk: Desk): Promise<Reader | null> {
  const { app } = desk;
  const { topics, sessionTimeoutMs } = crm;
  if (!crm.kafka) {
    app.logger.warn({ channel: 'kafka' }, 'The Kafka consumer is off: KAFKA_BROKERS is not set');
    return null;
  }
  const { consumeTopic } = await import('../../adapters/inbound/kafka/consumer.js');
  const { createKafka } = await import('../../adapters/outbound/kafka/client.js');
  const { kafkaDeadLetterTopics } = await import('../../adapters/outbound/kafka/dead-letter-topics.js');
  const cut = new AbortController();
  const client = createKafka(crm.kafka, app.logger, cut.signal);
  const consumers = recordKinds.flatMap((kind) => {
    const source = topics[kind];
    return source ? consumeTopic(desk, client, { kind, ...source, sessionTimeoutMs }) : [];
  });
  return {
    async run(signal) {
      signal.addEventListener('abort', () => setTimeout(() => cut.abort(), leaveGroupMs).unref());
      await Promise.all([
        ...consumers.map(({ run }) => run(signal)),
        runDeadLetterCopier(app, kafkaDeadLetterTopics(client), signal),
      ]);
    },
    trouble: () => consumers.map(({ trouble }) => trouble()).find(Boolean),
  };
}
