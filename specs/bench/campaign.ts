import { rmSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { startSink } from '../../adapters/sandbox/inbox/sink.js';
import { mailEnvironment, readersCsv } from '../features/mail/support.js';
import { apiToken } from '../support/api.js';
import { tempDir } from '../support/app.js';
import { runVestnik, serveVestnik } from '../support/process.js';
import { cpuMs, peakMb } from './harness.js';

// What the mail benchmarks share: one mail, one sink, and one way to measure whatever sends to it.

export const connections = 10;

const paragraph = (n: number) =>
  `<p style="margin:0 0 12px">Story ${n}. ${'A few words about what is new this month. '.repeat(8)}<a href="https://shop.example/story/${n}">Read on</a></p>`;
export const content = {
  subject: 'News for {{name}}',
  html: `<html><body><h1>Hello, {{name}} from {{city}}</h1>\n${[1, 2, 3, 4, 5].map(paragraph).join('\n')}</body></html>`,
};

/** A program that has been told to mail `bench-1` to `bench-<count>`. */
export interface Sending {
  pid: () => number;
  isDone: () => unknown;
  /** SIGKILL, and then a new process on the same data. */
  crash?: () => Promise<void>;
  /** The memory of its database server, if it has one. */
  databaseMb?: () => number;
  /** How many people it says may have got two copies. */
  flagged?: () => Promise<number>;
  close: () => Promise<void>;
}

export type Sender = (port: number, count: number) => Promise<Sending>;

/** The pace is the sink's, from the first mail to the last. With `crashAt`, the sender is killed at that mail. */
export async function measure(sender: Sender, count: number, crashAt?: number) {
  const copies = new Uint8Array(count + 1);
  let [mails, bytes, first, last, cpuAtFirst, databaseMb] = [0, 0, 0, 0, 0, 0];
  let sending: Sending | undefined;
  let crashed: Promise<void> | undefined;
  const sink = await startSink((mail) => {
    last = performance.now();
    first ||= last;
    if (sending) cpuAtFirst ||= cpuMs(sending.pid());
    bytes += mail.length;
    copies[Number(/bench-(\d+)@/.exec(mail.toString('latin1', 0, 1500))![1])]++;
    if (++mails === crashAt) crashed = sending!.crash!();
  });
  try {
    sending = await sender(sink.port, count);
    // Seldom, so that asking does not take the CPU from sending. A question that the kill cuts off is asked again.
    for (let polls = 0; ; polls++) {
      if (polls === 1200) throw new Error('The campaign did not end within ten minutes');
      await sleep(500);
      const before = crashed;
      await before;
      databaseMb = Math.max(databaseMb, sending.databaseMb?.() ?? 0);
      try {
        if (await sending.isDone()) break;
      } catch (error) {
        if (crashed === before) throw error;
      }
    }
    const skipped = copies.filter((got) => got === 0).length - 1;
    const repeated = copies.filter((got) => got > 1).length;
    if (!crashed && skipped + repeated > 0)
      throw new Error(`With no kill, ${skipped} skipped and ${repeated} repeated`);
    return {
      pace: ((mails - 1) * 1000) / (last - first),
      cpuUs: ((cpuMs(sending.pid()) - cpuAtFirst) * 1000) / mails,
      bytes: bytes / mails,
      peakMb: peakMb(sending.pid()),
      databaseMb,
      skipped,
      repeated,
      flagged: await sending.flagged?.(),
    };
  } finally {
    await sending?.close();
    await sink.close();
  }
}

/** On SQLite, with its usual settings but for the rate. */
export const vestnik: Sender = async (port, count) => {
  const env = {
    ...mailEnvironment(`smtp://127.0.0.1:${port}`),
    SMTP_RATE: '100000',
    SMTP_CONNECTIONS: String(connections),
    VESTNIK_DATA_DIR: tempDir(),
    VESTNIK_PORT: '0',
    VESTNIK_API_TOKEN: apiToken,
  };
  const imported = await runVestnik(['import', '-'], env, readersCsv('bench', count));
  if (imported.code !== 0) throw new Error(`vestnik import failed: ${imported.stderr.slice(-2000)}`);
  let service = await serveVestnik(env);
  const { id } = await service.ok('POST', '/broadcasts', { channel: 'email', audience: { lists: ['bench'] }, content });
  // After a kill it answers 503 until the dead process's leases have run out.
  const read = async () => (await service.api('GET', `/broadcasts/${id}`)).body;
  return {
    pid: () => service.child.pid!,
    isDone: async () => (await read()).status === 'done',
    async crash() {
      await service.kill();
      service = await serveVestnik(env);
    },
    flagged: async () => (await read()).possibleDuplicates,
    async close() {
      await service.kill();
      rmSync(env.VESTNIK_DATA_DIR, { recursive: true, force: true });
    },
  };
};
