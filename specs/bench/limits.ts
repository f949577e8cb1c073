import { setTimeout as sleep } from 'node:timers/promises';
import { hourMs } from '../../domain/kernel/wall-clock.js';
import { formatWall, wallOf } from '../../domain/kernel/wall-clock.js';
import {
  type Bench,
  cpuMs,
  median,
  observe,
  peakMb,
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

/** Their clocks are within four hours of Moscow's, and ahead of it. */
const zones = ['Europe/Moscow', 'Europe/Samara', 'Asia/Yekaterinburg', 'Asia/Omsk', 'Asia/Krasnoyarsk'];
const inMoscow = (hours: number) => formatWall(wallOf(Date.now() + hours * hourMs, zones[0])).slice(11);
const cap = { messages: 100, hours: 24 };

function addPeople(bench: Bench, count: number) {
  const row = (_, n: number) => `u-${n},Person ${n},${10_000 + n},lead,yes,${zones[n % zones.length]}`;
  const rows = [
    'id,name,telegram_id,leader_id,optin_marketing,vestnik_timezone',
    ...Array.from({ length: count }, row),
  ];
  return bench.run(['import', '-'], rows.join('\n'));
}

/** Everyone is awake and under the cap, so each copy is checked against both, counted and sent. */
export async function paceUnderLimits() {
  const people = 15_000;
  await withBench('SQLite', { latencyMs: 100 }, {}, async (bench) => {
    await addPeople(bench, people);
    const service = await bench.serve();
    await service.ok('PATCH', '/policy', { cap, quietHours: { from: inMoscow(8), to: inMoscow(20) } });
    const cpuBefore = cpuMs(service.child.pid!);
    const runs = await times(repeats, () => observe(bench.sandbox, () => service.broadcast({ paid: true })));
    const cpu = (cpuMs(service.child.pid!) - cpuBefore) / people / repeats;
    const paces = runs.map(({ pace }) => pace);
    const whole = runs.every(({ delivered, repeated }) => delivered.length === people && repeated === 0);
    table(
      ['Paid, with a cap and quiet hours: messages a second', 'CPU for each, ms', 'Target'],
      [[spread(paces), cpu.toFixed(2), target('950, each person once', median(paces) >= 950 && whole)]],
    );
  });
}

const windowMs = 10_000;
/** Two processes that do the same differ by up to this much. */
const noiseMb = 10;

async function putToSleep(bench: Bench, people: number) {
  const service = await bench.serve();
  await service.ok('PATCH', '/policy', { cap, quietHours: { from: inMoscow(-1), to: inMoscow(8) } });
  const id = await service.start();
  const pid = service.child.pid!;
  await sleep(settleMs);
  const cpu = await times(repeats, () => percentOfCore(pid, windowMs));
  const measured = { people, cpu, mb: residentMb(pid), peak: peakMb(pid) };
  const { status, waiting } = await service.ok('GET', `/broadcasts/${id}`);
  const sent = (await bench.sandbox.report()).delivered.length;
  if (status !== 'sending' || waiting?.count !== people || sent > 0)
    throw new Error(`It is ${status}, ${waiting?.count} of ${people} wait, and ${sent} were sent it`);
  return measured;
}

/** Two installations side by side, each with one broadcast whose whole audience is in quiet hours. */
export async function sleepingAudience() {
  const [few, many] = [10, Number(process.env.VESTNIK_BENCH_PEOPLE ?? 1_000_000)];
  await withBench('SQLite', {}, {}, (small) =>
    withBench('SQLite', {}, {}, async (large) => {
      await addPeople(small, few);
      await addPeople(large, many);
      const both = await Promise.all([putToSleep(small, few), putToSleep(large, many)]);
      const met = median(both[1].cpu) < 2 && both[1].mb < both[0].mb + noiseMb;
      const goals = ['', target(`2%, and within ${noiseMb} MB of the first`, met)];
      table(
        ['People asleep', '% of a core', 'Resident, MB', 'Peak, MB', 'Target'],
        both.map(({ people, cpu, mb, peak }, row) => [
          people,
          spread(cpu),
          Math.round(mb),
          Math.round(peak),
          goals[row],
        ]),
      );
    }),
  );
}
