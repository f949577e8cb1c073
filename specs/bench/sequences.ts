import { setTimeout as sleep } from 'node:timers/promises';
import { noStream } from '../../application/ports/event-log.js';
import { enrolmentId } from '../../domain/sequences/enrolment.js';
import { chatOf } from '../support/api.js';
import { startApp } from '../support/app.js';
import { until } from '../support/until.js';
import {
  type Bench,
  cpuMs,
  median,
  observe,
  peakMb,
  percentOfCore,
  repeats,
  spread,
  table,
  target,
  timed,
  times,
  withBench,
} from './harness.js';
import { noLimits } from './pace.js';

type Service = Awaited<ReturnType<Bench['serve']>>;

const size = (usual: number) => Number(process.env.VESTNIK_BENCH_PEOPLE ?? usual);
const windowMs = 5000;
const maxSettleSeconds = 45;
const daySeconds = 86_400;

const hello = { send: { content: { text: 'Hello, {{name}}!' } } };
const day = { wait: { seconds: daySeconds } };

const create = async (service: Service, steps: object[]): Promise<string> => {
  const trigger = { type: 'event', name: 'ordered' };
  return (await service.ok('POST', '/sequences', { name: 'Bench', active: true, trigger, steps })).id;
};

/** From each request's start to its message's arrival, at uneven moments of the workers' beats. */
const triggerTimes = (bench: Bench, service: Service, count: number) =>
  times(count, async (run) => {
    await sleep(300 + ((run * 37) % 200));
    const [id, asked] = [`u-${run + 1}`, Date.now()];
    await service.ok('POST', `/subscribers/${id}/events`, { name: 'ordered' });
    const arrival = async () => (await bench.sandbox.report()).delivered.find(({ chatId }) => chatId === chatOf(id));
    return (await until(arrival))!.at - asked;
  });

/** Straight into the log, and without the people's own records, which nothing reads until they are due. */
async function addWaiting({ env }: Bench, sequenceId: string, count: number) {
  const { app, stop } = await startApp({ dir: env.VESTNIK_DATA_DIR });
  const at = Date.now();
  function add(number: number) {
    const stream = `enrolment-${enrolmentId({ sequenceId, entry: '', subscriberId: `waiting-${number}` })}`;
    const event = {
      type: 'Enrolled',
      place: { step: '2', status: 'waiting', dueAt: at + daySeconds * 1000 + number },
      at,
    };
    return app.log.append(stream, noStream, [{ id: app.random.uuid(), event }]);
  }
  for (let from = 0; from < count; from += 5000) {
    await Promise.all(Array.from({ length: Math.min(5000, count - from) }, (_, offset) => add(from + offset)));
  }
  await app.readModels.catchUpPatiently();
  await stop();
}

/** After a start the reactors read through the new events, and V8 compiles. None of these seconds is in the result. */
async function settle(pid: number) {
  for (let seconds = 0; seconds < maxSettleSeconds; seconds++) if ((await percentOfCore(pid, 1000)) < 2) return;
}

export async function waitingPeople() {
  const people = size(1_000_000);
  await withBench('SQLite', {}, {}, async (bench) => {
    await bench.addPeople(10);
    const first = await bench.serve();
    const id = await create(first, [hello, day, hello]);
    await first.stop();
    await addWaiting(bench, id, people);
    const service = await bench.serve();
    const pid = service.child.pid!;
    await settle(pid);
    const cpu = await times(repeats, () => percentOfCore(pid, windowMs));
    const page = await timed(() => service.ok('GET', `/sequences/${id}`));
    if (page.value.stats.underWay !== people) throw new Error(`${page.value.stats.underWay} wait, not ${people}`);
    const firstMs = await triggerTimes(bench, service, 10);
    const met = median(cpu) < 2 && peakMb(pid) < 300 && Math.max(...firstMs) < 1000;
    table(
      ['People who wait', '% of a core', 'Peak, MB', 'Its page, ms', "A newcomer's first message, ms", 'Target'],
      [
        [
          people,
          spread(cpu),
          Math.round(peakMb(pid)),
          Math.round(page.ms),
          spread(firstMs, 0),
          target('2%, 300 MB, 1 s', met),
        ],
      ],
    );
  });
}

export async function dueTogether() {
  const [people, rate] = [size(100_000), 1000];
  const sandbox = { latencyMs: 100, limits: { ...noLimits, perSecond: rate } };
  await withBench('SQLite', sandbox, { TELEGRAM_RATE: String(rate) }, async (bench) => {
    await bench.addPeople(people - 1);
    const service = await bench.serve();
    const route = `/sequences/${await create(service, [{ wait: { seconds: 2 } }, hello, day, hello])}`;
    // Seldom, so that asking does not take the CPU from sending.
    const reaches = (holds: (sequence) => boolean) =>
      until(async () => holds(await sleep(500).then(() => service.ok('GET', route))), holds.toString(), 600_000);

    // They enter during a pause, and so all fall due at the moment that it ends.
    const enrolling = await timed(async () => {
      await service.ok('POST', `${route}/enrol`, { audience: { everyone: true }, count: people });
      await service.ok('POST', `${route}/pause`);
      await reaches(({ stats }) => stats.entered === people);
    });
    await sleep(2000);
    const cpuBefore = cpuMs(service.child.pid!);
    const { delivered, pace, repeated, refused } = await observe(bench.sandbox, async () => {
      await service.ok('POST', `${route}/resume`);
      await reaches(({ stepStats }) => stepStats[3].waiting === people);
    });
    const cpu = (cpuMs(service.child.pid!) - cpuBefore) / people;
    const met = pace >= 0.95 * rate && delivered.length === people && repeated === 0;
    table(
      [
        'People',
        'Enrolled in, s',
        `Messages a second, of ${rate}`,
        '429s',
        'Repeats',
        'CPU for each, ms',
        'Peak, MB',
        'Target',
      ],
      [
        [
          people,
          (enrolling.ms / 1000).toFixed(1),
          pace.toFixed(1),
          refused,
          repeated,
          cpu.toFixed(2),
          Math.round(peakMb(service.child.pid!)),
          target('950, no repeats', met),
        ],
      ],
    );
  });
}

export async function firstMessage() {
  await withBench('SQLite', {}, {}, async (bench) => {
    await bench.addPeople(30);
    const service = await bench.serve();
    await create(service, [hello, day, hello]);
    const ms = await triggerTimes(bench, service, 30);
    table(
      ['From a trigger to its first message, ms', 'Target'],
      [[spread(ms, 0), target('all under 1 s', Math.max(...ms) < 1000)]],
    );
  });
}
