import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { SMTPServer } from 'smtp-server';
import { repeats, median, spread, table, target, times, withBench } from './harness.js';

/** User and system time of all threads. Linux counts it in hundredths of a second. */
const cpuMs = (pid: number) =>
  readFileSync(`/proc/${pid}/stat`, 'utf8')
    .split(' ')
    .slice(13, 15)
    .reduce((sum, ticks) => sum + Number(ticks) * 10, 0);

export async function benchmark() {
  const relay = new SMTPServer({ authOptional: true, hideSTARTTLS: true });
  await new Promise<void>((resolve) => relay.listen(0, '127.0.0.1', resolve));
  const { port } = relay.server.address() as { port: number };
  const mail = {
    SMTP_URL: `smtp://127.0.0.1:${port}`,
    MAIL_FROM: 'news@example.org',
    VESTNIK_PUBLIC_URL: 'https://example.org',
  };
  await withBench('SQLite', {}, mail, async (bench) => {
    const log = join(bench.env.VESTNIK_DATA_DIR, 'mail.log');
    writeFileSync(log, '');
    Object.assign(bench.env, { POSTFIX_LOG: log });
    await bench.addPeople(1000);
    const { child } = await bench.serve();
    await sleep(15_000);
    const shares = await times(repeats, async () => {
      const before = cpuMs(child.pid!);
      await sleep(10_000);
      return (cpuMs(child.pid!) - before) / 100;
    });
    table(
      ['Idle', '% of a core', 'Target'],
      [['Telegram polling, email and the Postfix log on; no Kafka', spread(shares), target('2%', median(shares) < 2)]],
    );
  });
  await new Promise<void>((resolve) => relay.close(resolve));
}
