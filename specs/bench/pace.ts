import {
  type Bench,
  median,
  observe,
  repeats,
  spread,
  type Stack,
  table,
  target,
  times,
  withBench,
} from './harness.js';
import { runPeer } from './peers.js';

type Runs = Awaited<ReturnType<typeof observe>>[];

const stacks: Stack[] = ['SQLite', 'MongoDB, EventStoreDB double'];
const head = ['Sender', 'Messages a second', '429s', 'Repeats', 'Target'];
const paces = (runs: Runs) => runs.map(({ pace }) => pace);
const sum = (runs: Runs, key: 'refused' | 'repeated') => runs.reduce((total, run) => total + run[key], 0);
const row = (name: string, runs: Runs, goal = '') => [
  name,
  spread(paces(runs)),
  sum(runs, 'refused'),
  sum(runs, 'repeated'),
  goal,
];

async function vestnik(bench: Bench, people: number, request = {}, count = repeats) {
  await bench.addPeople(people);
  const service = await bench.serve();
  const runs = await times(count, () => observe(bench.sandbox, () => service.broadcast(request)));
  if (runs.some(({ delivered, repeated }) => delivered.length - repeated < people))
    throw new Error('Someone was skipped');
  await service.stop();
  return runs;
}

const peer = ({ sandbox }: Bench, task: Omit<Parameters<typeof runPeer>[0], 'url' | 'token'>, count = repeats) =>
  times(count, () => observe(sandbox, () => runPeer({ ...task, url: sandbox.url, token: sandbox.token })));

export async function freeLimit() {
  const rows = [];
  for (const stack of stacks) {
    await withBench(stack, { latencyMs: 100 }, {}, async (bench) => {
      const runs = await vestnik(bench, 360);
      rows.push(
        row(`Vestnik, ${stack}`, runs, target('29, no 429', median(paces(runs)) >= 29 && sum(runs, 'refused') === 0)),
      );
      if (stack !== 'SQLite') return;
      rows.push(
        row('grammY, throttler and auto-retry', await peer(bench, { peer: 'grammy', people: 240, minTimeMs: 34 })),
      );
      rows.push(row('One at a time, 35 ms pause', await peer(bench, { peer: 'loop', people: 30 })));
    });
  }
  table(head, rows);
}

export async function paidLimit() {
  const rows = [];
  const goals: [Stack, number?][] = [['SQLite', 950], ['MongoDB, SQLite log', 970], ['MongoDB, EventStoreDB double']];
  for (const [stack, goal] of goals) {
    await withBench(stack, { latencyMs: 100 }, {}, async (bench) => {
      const runs = await vestnik(bench, 15_000, { paid: true });
      const met = median(paces(runs)) >= (goal ?? 0) && sum(runs, 'repeated') === 0;
      rows.push(row(`Vestnik, ${stack}`, runs, goal ? target(`${goal}, no repeats`, met) : ''));
      if (stack !== 'SQLite') return;
      rows.push(
        row(
          'grammY, throttler and auto-retry',
          await peer(bench, { peer: 'grammy', people: 2000, minTimeMs: 1, paid: true }),
        ),
      );
    });
  }
  table(head, rows);
}

export const noLimits = { perSecond: Infinity, paidPerSecond: Infinity, perChatBurst: Infinity };

/** The two take turns, each in a new process. Each pair gives a ratio, since a shared machine's speed drifts. */
export async function noLimit() {
  const rows = [];
  for (const stack of stacks) {
    const people = stack === 'SQLite' ? 100_000 : 10_000;
    const [bare, own]: Runs[] = [[], []];
    await times(repeats, () =>
      withBench(stack, { limits: noLimits }, { TELEGRAM_RATE: '1000000' }, async (bench) => {
        bare.push(...(await peer(bench, { peer: 'telegraf', people }, 1)));
        own.push(...(await vestnik(bench, people, {}, 1)));
      }),
    );
    if (own.length === 0) continue;
    const ratios = own.map(({ pace }, run) => pace / bare[run].pace);
    const said = `${spread(ratios, 2)} times bare`;
    const goal = stack === 'SQLite' ? target(`${said}; 1.0`, median(ratios) >= 1) : said;
    rows.push(row(`Bare telegraf, no ledger, ${people} people`, bare), row(`Vestnik, ${stack}`, own, goal));
  }
  table(head, rows);
}

export async function halfLimit() {
  const runs: Runs = [];
  // A new process each time, so that none starts out knowing the limit.
  await times(repeats, () =>
    withBench('SQLite', { latencyMs: 100, limits: { perSecond: 15 } }, {}, async (bench) => {
      await bench.addPeople(600);
      const service = await bench.serve();
      runs.push(await observe(bench.sandbox, () => service.broadcast()));
    }),
  );
  const met =
    median(paces(runs)) >= 15 * 0.85 &&
    runs.every(({ delivered, repeated }) => delivered.length === 600 && repeated === 0);
  table(head, [row('Vestnik set to 30, real limit 15', runs, target('12.75, nobody failed', met))]);
}
