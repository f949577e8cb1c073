import { createWriteStream, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { spawnVestnik } from '../support/process.js';
import { until } from '../support/until.js';
import { type Bench, median, peakMb, table, target, timed, times, withBench } from './harness.js';
import { noLimits } from './pace.js';
import { broadcastRequests, listedHeader, listedRow, peopleRequests, timeRequest } from './screens.js';

type Cost = { ms: number; mb: number };

async function command({ env }: Bench, args: string[]): Promise<Cost> {
  const began = performance.now();
  const { child, output, exited } = spawnVestnik(args, env);
  child.stdout.removeAllListeners('data').resume();
  let mb = 0;
  const watch = setInterval(() => (mb = Math.max(mb, child.exitCode === null ? peakMb(child.pid!) : 0)), 100);
  const code = await exited.finally(() => clearInterval(watch));
  if (code !== 0) throw new Error(`vestnik ${args[0]} failed: ${output.stderr.slice(-2000)}`);
  return { ms: performance.now() - began, mb };
}

const bytesOf = (dir: string, prefix: string) =>
  readdirSync(dir).reduce((sum, name) => sum + (name.startsWith(prefix) ? statSync(join(dir, name)).size : 0), 0);

async function measure(bench: Bench, people: number) {
  const dir = bench.env.VESTNIK_DATA_DIR;
  const file = join(dir, 'people.csv');
  await pipeline(function* () {
    yield listedHeader;
    for (let n = 1; n <= people; n++) yield listedRow(n);
  }, createWriteStream(file));
  const costs: Record<string, Cost> = { import: await command(bench, ['import', file]) };
  const sizes = () => [bytesOf(dir, 'events'), bytesOf(dir, 'read-models')];
  const before = sizes();

  // With updates off, the only other call is one getMe from each process.
  const sentSoFar = async () => (await bench.sandbox.report()).calls;
  const untilNextSend = async (begin: () => Promise<unknown>) => {
    const sent = await sentSoFar();
    return (await timed(() => Promise.all([begin(), until(async () => (await sentSoFar()) > sent + 1)]))).ms;
  };
  let service = await bench.serve();
  await sleep(1000);
  let id = '';
  const firstMs = await untilNextSend(async () => (id = await service.start()));
  await service.stop();
  const restartMs = await untilNextSend(async () => (service = await bench.serve()));
  const { ms } = await timed(() => service.finished(id));
  if ((await sentSoFar()) !== people + 2) throw new Error(`${await sentSoFar()} calls for ${people} people`);

  let cursor = '';
  const pages = await times(21, async () => {
    const page = await timed(() => service.ok('GET', `/broadcasts/${id}/recipients?status=sent${cursor}`));
    cursor = page.value.nextCursor ? `&cursor=${page.value.nextCursor}` : '';
    return page.ms;
  });
  costs.broadcast = { ms, mb: peakMb(service.child.pid!) };
  const screens: Record<string, Awaited<ReturnType<typeof timeRequest>>> = {};
  for (const [name, request] of Object.entries({ ...peopleRequests, ...broadcastRequests(id) })) {
    screens[name] = await timeRequest(service, request);
  }
  const screensMb = peakMb(service.child.pid!);
  await service.stop();
  const stored = sizes().map((size, index) => Math.round((size - before[index]) / people));

  costs.export = await command(bench, ['export']);
  costs.backup = await command(bench, ['backup', join(dir, 'backup.gz')]);
  costs.rebuild = await command(bench, ['rebuild']);
  return { costs, firstMs, restartMs, pageMs: median(pages), screens, screensMb, stored };
}

/**
 * One run at each size. VESTNIK_BENCH_PEOPLE is the larger, and the other is a tenth of it. The targets are the same
 * at any size, so 3000000 shows whether memory stays flat. A process's peak counts all of its threads.
 */
export async function benchmark() {
  const most = Number(process.env.VESTNIK_BENCH_PEOPLE ?? 1_000_000);
  if (!(most >= 20_000)) throw new Error('VESTNIK_BENCH_PEOPLE must be 20000 or more');
  const sizes = [Math.round(most / 10), most];
  const results: Awaited<ReturnType<typeof measure>>[] = [];
  for (const people of sizes) {
    await withBench(
      'SQLite',
      { limits: noLimits, logLimit: 100 },
      { TELEGRAM_RATE: '1000000', TELEGRAM_UPDATES: 'off' },
      async (bench) => {
        results.push(await measure(bench, people));
      },
    );
  }
  const [small, large] = results;
  table(
    [
      'Work',
      ...sizes.map((size) => `µs a person at ${size.toLocaleString('en')}`),
      'Ratio',
      ...sizes.map((size) => `Peak resident at ${size.toLocaleString('en')}`),
    ],
    Object.keys(large.costs).map((work) => {
      const each = results.map(({ costs }, index) => (costs[work].ms * 1000) / sizes[index]);
      const [ratio, { mb }] = [each[1] / each[0], large.costs[work]];
      return [
        work,
        ...each.map(Math.round),
        target(`${ratio.toFixed(2)}; 1.3`, ratio <= 1.3),
        `${Math.round(small.costs[work].mb)} MB`,
        target(`${Math.round(mb)} MB; 300`, mb < 300),
      ];
    }),
  );
  const wait = (name: string, key: 'firstMs' | 'restartMs' | 'pageMs', limit: number) => [
    name,
    ...results.map((result) => `${Math.round(result[key])} ms`),
    target(`${limit} ms`, large[key] <= limit),
  ];
  table(
    ['Wait', ...sizes.map((size) => size.toLocaleString('en')), 'Target'],
    [
      wait('First message after the request', 'firstMs', 1000),
      wait('A page of the ledger', 'pageMs', 50),
      wait('Restart to sending', 'restartMs', 3000),
    ],
  );
  table(
    ['Request, median of five', ...sizes.map((size) => size.toLocaleString('en')), 'Holds the process', 'Aim: 200 ms'],
    Object.entries(large.screens).map(([name, { ms, heldMs }]) => [
      name,
      ...[small.screens[name].ms, ms, heldMs].map((each) => `${Math.round(each)} ms`),
      name.startsWith('Count') ? target('target', ms <= 200) : ms <= 200 ? 'met' : '**missed**',
    ]),
  );
  console.log(
    `\nPeak resident after those: ${target(`${Math.round(large.screensMb)} MB; 300`, large.screensMb < 300)}`,
  );
  const [log, rows] = large.stored;
  console.log(
    `\nStored for each delivery: ${log} bytes of log and ${rows} of read models (${small.stored.join(' and ')} at the smaller size), together ${target(`${log + rows}; 300`, log + rows <= 300)}`,
  );
}
