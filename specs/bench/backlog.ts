import { setTimeout as sleep } from 'node:timers/promises';
import { noStream } from '../../application/ports/event-log.js';
import { dayMs } from '../../domain/kernel/wall-clock.js';
import { chatOf } from '../support/api.js';
import { startApp } from '../support/app.js';
import { until } from '../support/until.js';
import {
  type Bench,
  cpuMs,
  median,
  percentOfCore,
  repeats,
  residentMb,
  settleMs,
  spread,
  table,
  target,
  times,
  withBench,
} from './harness.js';
import { noLimits } from './pace.js';

const waiting = Number(process.env.VESTNIK_BENCH_WAITING ?? 100_000);
const windowMs = 15_000;

/** The streams of one job, by name. */
type Job = (id: string, number: number) => Record<string, object[]>;

const accepted = (id: string, subscriberId: string, sendAt: number | null = null) => {
  const spec = { channel: 'telegram', content: { text: 'Hello, {{name}}!' }, category: null, onUnknown: 'resend' };
  return { [`message-${id}`]: [{ type: 'MessageAccepted', spec: { ...spec, subscriberId, sendAt }, at: Date.now() }] };
};

const backingOff: Job = (id, number) => {
  const [target, at] = [`away-${number}`, Date.now()];
  const until = at + dayMs + number;
  return {
    ...accepted(id, target),
    [`delivery-${id}-0`]: [
      { type: 'TargetsPlanned', targets: [target], cursor: null },
      { type: 'AttemptsStarted', targets: [target], contentVersion: 1, at },
      { type: 'AttemptRefused', target, reason: { code: 'too-many-requests', detail: 'Wait' }, notBefore: until, at },
    ],
    [`deferral-${id}`]: [{ type: 'JobDeferred', until, requeues: 0 }],
  };
};

/** Straight into the log: accepting them one by one would take most of the benchmark's time. */
async function addJobs({ env }: Bench, count: number, job: Job) {
  const { app, stop } = await startApp({ dir: env.VESTNIK_DATA_DIR });
  async function add(number: number) {
    for (const [stream, events] of Object.entries(job(app.random.uuid(), number))) {
      await app.log.append(stream, noStream, events.map((event) => ({ id: app.random.uuid(), event })) as never);
    }
  }
  for (let from = 0; from < count; from += 1000) {
    await Promise.all(Array.from({ length: Math.min(1000, count - from) }, (_, offset) => add(from + offset)));
  }
  await app.readModels.catchUpPatiently();
  await stop();
}

async function besideBacklog(job?: Job) {
  const measured = { freshMs: [] as number[], cpu: [] as number[], mb: 0 };
  await withBench('SQLite', {}, {}, async (bench) => {
    await bench.addPeople(20);
    if (job) await addJobs(bench, waiting, job);
    const service = await bench.serve();
    const pid = service.child.pid!;
    let person = 1;
    async function sendFresh() {
      const [subscriberId, asked] = [`u-${++person}`, Date.now()];
      await service.ok('POST', '/messages', { subscriberId, content: { text: 'Fresh' } });
      const arrival = () =>
        bench.sandbox.report().then(({ delivered }) => delivered.find(({ chatId }) => chatId === chatOf(subscriberId)));
      measured.freshMs.push((await until(arrival))!.at - asked);
    }
    // The first comes while the sender is still finding the front of its queue.
    await sendFresh();
    await sleep(settleMs);
    measured.cpu = await times(repeats, () => percentOfCore(pid, windowMs));
    measured.mb = residentMb(pid);
    await times(10, async (run) => (await sleep(run * 20), sendFresh()));
  });
  return measured;
}

/** Of the same 1,500 messages at the head of the backlog, each to another person. */
async function cpuPerMessage(backlog: number) {
  let ms = 0;
  await withBench('SQLite', { latencyMs: 100, limits: noLimits }, { TELEGRAM_RATE: '100' }, async (bench) => {
    await bench.addPeople(2000);
    await addJobs(bench, backlog, (id, number) => accepted(id, `u-${(number % 2000) + 1}`));
    const { child } = await bench.serve();
    async function after(count: number) {
      // Seldom, so that asking does not take the CPU from sending.
      const sent = await until(
        async () => {
          await sleep(500);
          const { length } = (await bench.sandbox.report()).delivered;
          return length >= count && length;
        },
        `${count} messages`,
        600_000,
      );
      return { sent: Number(sent), cpu: cpuMs(child.pid!) };
    }
    const [from, to] = [await after(300), await after(1800)];
    ms = (to.cpu - from.cpu) / (to.sent - from.sent);
  });
  return ms;
}

export async function waitingJobs() {
  const backlogs: [name: string, job: Job, idle: boolean][] = [
    ['scheduled for tomorrow', (id, number) => accepted(id, 'u-1', Date.now() + dayMs + number), true],
    ['backing off', backingOff, true],
    ['for one chat, which gets one a second', (id) => accepted(id, 'u-1'), false],
  ];
  const empty = await besideBacklog();
  const cells = ({ freshMs, cpu, mb }: typeof empty) => [spread(freshMs, 0), spread(cpu), Math.round(mb)];
  const rows = [['None', ...cells(empty), '']];
  for (const [name, job, idle] of backlogs) {
    const found = await besideBacklog(job);
    const met = Math.max(...found.freshMs) < 1000 && found.mb - empty.mb <= 50 && (!idle || median(found.cpu) < 2);
    rows.push([`${waiting} ${name}`, ...cells(found), target(`1 s, ${idle ? '2%, ' : ''}50 MB more`, met)]);
  }
  table(['Messages that wait', 'A fresh one, ms', '% of a core', 'Resident, MB', 'Target'], rows);
}

export async function queuedMessages() {
  const [small, large] = [
    await times(repeats, () => cpuPerMessage(2000)),
    await times(repeats, () => cpuPerMessage(20_000)),
  ];
  const verdict = target('within a tenth of that at 2,000', median(large) <= median(small) * 1.1);
  table(
    ['Messages queued', 'CPU for each, ms', 'Target'],
    [
      ['2,000', spread(small), ''],
      ['20,000', spread(large), verdict],
    ],
  );
}
