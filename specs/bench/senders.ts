import { setTimeout as sleep } from 'node:timers/promises';
import { type ForkedSandbox, forkSandbox } from '../contracts/sandbox/standalone.js';
import { peopleCsv } from '../support/api.js';
import { until } from '../support/until.js';
import { median, observe, repeats, spread, table, target, times, withBench } from './harness.js';

interface Fleet {
  bots: number;
  processes: number;
  people: number;
  paid: boolean;
}

/** Every bot sends one broadcast at the same time. Gives, for each run, what each bot's sandbox saw. */
async function sendByAll({ bots, processes, people, paid }: Fleet) {
  const names = Array.from({ length: bots }, (_, place) => (place === 0 ? 'default' : `bot${place}`));
  const further: ForkedSandbox[] = [];
  const settings: Record<string, string> = { TELEGRAM_UPDATES: 'off' };
  let runs: Awaited<ReturnType<typeof observe>>[][] = [];
  try {
    for (const [place, name] of names.slice(1).entries()) {
      const sandbox = await forkSandbox({ latencyMs: 100, token: `${7_000_000_002 + place}:bench-token` });
      further.push(sandbox);
      settings[`TELEGRAM_BOT_TOKEN__${name.toUpperCase()}`] = sandbox.token;
      settings[`TELEGRAM_API_ROOT__${name.toUpperCase()}`] = sandbox.url;
    }
    await withBench('SQLite', { latencyMs: 100 }, settings, async (bench) => {
      for (const name of names) await bench.run(['import', '-', '--sender', name], peopleCsv(people));
      const copies = await times(processes, () => bench.serve());
      const drives = ({ output }) => output.stderr.includes('driving the lane');
      await until(() => copies.every(drives), 'each process to drive a lane');
      // Lets a lane that has just changed hands settle.
      await sleep(1100);
      const sandboxes = [bench.sandbox, ...further];
      runs = await times(repeats, () =>
        Promise.all(
          names.map((sender, place) => observe(sandboxes[place], () => copies[0].broadcast({ sender, paid }))),
        ),
      );
    });
  } finally {
    await Promise.all(further.map((sandbox) => sandbox.close()));
  }
  if (runs.flat().some(({ delivered, repeated }) => delivered.length - repeated < people))
    throw new Error('Someone was skipped');
  return {
    slowest: runs.map((run) => Math.min(...run.map(({ pace }) => pace))),
    together: runs.map((run) => {
      const arrivals = run.flatMap(({ delivered }) => delivered.map(({ at }) => at)).sort((a, b) => a - b);
      return ((arrivals.length - 1) * 1000) / (arrivals.at(-1)! - arrivals[0]);
    }),
    refused: runs.flat().reduce((sum, { refused }) => sum + refused, 0),
    repeated: runs.flat().reduce((sum, { repeated }) => sum + repeated, 0),
  };
}

export async function benchmark() {
  const free = await sendByAll({ bots: 10, processes: 1, people: 360, paid: false });
  const paid = await sendByAll({ bots: 3, processes: 2, people: 10_000, paid: true });
  const row = (name: string, { slowest, together, refused, repeated }: typeof free, goal = '') => [
    ...[name, spread(slowest), spread(together), refused, repeated, goal],
  ];
  table(
    ['Senders', 'The slowest, a second', 'Together', '429s', 'Repeats', 'Target'],
    [
      row('Ten bots, one process', free, target('29 each, no 429', median(free.slowest) >= 29 && free.refused === 0)),
      row('Three paid bots, two processes', paid),
    ],
  );
}
