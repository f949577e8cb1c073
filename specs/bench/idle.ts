import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { SMTPServer } from 'smtp-server';
import { howToGetKafka, startKafka } from '../support/kafka.js';
import { median, percentOfCore, repeats, settleMs, spread, table, target, times, withBench } from './harness.js';

const windowMs = 15_000;

async function idleRow(name: string, settings: Record<string, string>) {
  let shares: number[] = [];
  await withBench('SQLite', {}, settings, async (bench) => {
    const log = join(bench.env.VESTNIK_DATA_DIR, 'mail.log');
    writeFileSync(log, '');
    Object.assign(bench.env, { POSTFIX_LOG: log });
    await bench.addPeople(1000);
    const { child } = await bench.serve();
    await sleep(settleMs);
    shares = await times(repeats, () => percentOfCore(child.pid!, windowMs));
  });
  return [name, spread(shares), target('2%', median(shares) < 2)];
}

export async function benchmark() {
  const relay = new SMTPServer({ authOptional: true, hideSTARTTLS: true });
  await new Promise<void>((resolve) => relay.listen(0, '127.0.0.1', resolve));
  const { port } = relay.server.address() as { port: number };
  const mail = {
    SMTP_URL: `smtp://127.0.0.1:${port}`,
    MAIL_FROM: 'news@example.org',
    VESTNIK_PUBLIC_URL: 'https://example.org',
  };
  const rows = [await idleRow('Telegram polling, email and the Postfix log on', mail)];
  const kafka = await startKafka();
  if (kafka) {
    try {
      const topics = kafka.namespace();
      await topics.create();
      rows.push(await idleRow('The same, and Kafka', { ...mail, ...topics.env }));
    } finally {
      await kafka.dispose();
    }
  } else console.warn(`\n!!! SKIPPED the row with Kafka: ${howToGetKafka}`);
  table(['Idle', '% of a core', 'Target'], rows);
  await new Promise<void>((resolve) => relay.close(resolve));
}
