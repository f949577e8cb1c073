import { fork } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import nodemailer from 'nodemailer';
import { addressOf } from '../features/mail/support.js';
import { connections, content, measure, type Sender, vestnik } from './campaign.js';
import { median, repeats, spread, table, target, times } from './harness.js';

const count = Number(process.env.VESTNIK_BENCH_MAILS ?? 10_000);

/** The same mail with both parts, the same for everyone, and no record kept. */
async function runBarePool(port: number) {
  const pool = nodemailer.createTransport({
    host: '127.0.0.1',
    port,
    pool: true,
    maxConnections: connections,
    maxMessages: Infinity,
  });
  const mail = { ...content, from: 'news@example.org', text: content.html.replace(/<[^>]*>/g, '') };
  let next = 0;
  const feed = async () => {
    while (next < count) await pool.sendMail({ ...mail, to: addressOf(`bench-${++next}`) });
  };
  await Promise.all(Array.from({ length: 6 * connections }, feed));
  pool.close();
  // It stays until it has been measured.
  process.on('disconnect', () => process.exit()).send!('done');
}

const self = fileURLToPath(import.meta.url);

const barePool: Sender = async (port) => {
  let done = false;
  const child = fork(self, [String(port)], { execArgv: ['--import', 'tsx'] }).on('message', () => (done = true));
  return { pid: () => child.pid!, isDone: () => done, close: async () => void child.kill() };
};

export async function benchmark(): Promise<void> {
  const paceOf = async (sender: Sender) => (await measure(sender, count)).pace;
  const runs = await times(repeats, async () => [await paceOf(barePool), await paceOf(vestnik)]);
  const [bare, ours] = [0, 1].map((side) =>
    spread(
      runs.map((run) => run[side]),
      0,
    ),
  );
  const ratios = runs.map(([pool, campaign]) => campaign / pool);
  table(
    [`${count} mails, ${connections} connections`, 'Mails a second', 'Of the bare pool', 'Target'],
    [
      ['A bare nodemailer pool', bare, '', ''],
      ['Vestnik on SQLite, personalised and tracked', ours, spread(ratios, 2), target('0.8', median(ratios) >= 0.8)],
    ],
  );
}

if (process.argv[1] === self) await runBarePool(Number(process.argv[2]));
