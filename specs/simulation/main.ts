import { randomInt } from 'node:crypto';
import { availableParallelism } from 'node:os';
import { parseArgs } from 'node:util';
import { historyAt, type Tally } from './batch.js';
import { live } from './live.js';
import { plantedBugs } from './planted.js';
import { required } from './reach.js';
import { describeFailure, runHistories } from './run.js';
import { traceOf } from './trace.js';

const usage = `Usage: npm run simulate -- [--histories N] [--minutes M] [--seed S] [--workers W]
       npm run simulate -- --seed=S --path=P    replays one history, and tells its story
       npm run simulate -- --planted            shows that each planted bug is caught`;

function readOptions() {
  const text = { type: 'string' } as const;
  const options = { histories: text, minutes: text, seed: text, workers: text, path: text };
  const { values } = parseArgs({ options: { ...options, planted: { type: 'boolean' } } });
  function number(name: keyof typeof options, isValid = (given: number) => Number.isSafeInteger(given) && given > 0) {
    if (values[name] === undefined) return undefined;
    if (!isValid(Number(values[name]))) throw new Error(`--${name} cannot be ${values[name]}`);
    return Number(values[name]);
  }
  if (values.path !== undefined && (values.seed === undefined || !/^\d+(:\d+)*$/.test(values.path))) {
    throw new Error('Give --seed and --path as a failure printed them');
  }
  const minutes = number('minutes', (given) => given > 0);
  return {
    path: values.path,
    planted: values.planted,
    minutes,
    histories: number('histories') ?? (minutes ? Infinity : 100_000),
    seed: number('seed', Number.isSafeInteger) ?? (values.planted ? 1 : randomInt(1_000_000)),
    workers: number('workers') ?? availableParallelism(),
  };
}

type Options = ReturnType<typeof readOptions>;

async function simulate(options: Options) {
  const began = Date.now();
  const seconds = () => Math.round((Date.now() - began) / 1000);
  let toldAt = 0;
  function onProgress({ clean }: Tally) {
    if (seconds() < toldAt + 30) return;
    toldAt = seconds();
    console.log(`${clean} clean after ${toldAt} s`);
  }
  console.log(`Seed ${options.seed}`);
  const { clean, cpuMs, reach, failure } = await runHistories({ ...options, onProgress });
  console.log('\nHistories that reached each:');
  for (const name of required) console.log(`${String(reach[name] ?? 0).padStart(8)}  ${name}`);
  const cost = `${Math.round(cpuMs / 1000)} s of CPU, ${(cpuMs / Math.max(clean, 1)).toFixed(1)} ms each`;
  console.log(`\n${clean} histories ran clean in ${seconds()} s (${cost}), from seed ${options.seed}`);
  if (failure) console.log(`\nThen one failed: ${describeFailure(failure)}`);
  return !failure;
}

async function replay(seed: number, path: string) {
  const history = historyAt(seed, path);
  console.log(JSON.stringify(history));
  await live(history, (stage) => console.log(traceOf(stage)));
  console.log('This history keeps every promise');
  return true;
}

async function plant({ seed, histories, workers }: Options) {
  let allCaught = true;
  for (const { name, edits, caughtAs } of plantedBugs) {
    const { clean, failure } = await runHistories({ seed, histories, workers, edits, shrink: false });
    const caught = failure !== undefined && caughtAs.test(failure.message);
    allCaught &&= caught;
    console.log(
      `${caught ? 'Caught' : 'MISSED'}: ${name}, after ${clean} clean histories: ${failure?.message ?? 'no failure'}`,
    );
  }
  return allCaught;
}

let options: Options;
try {
  options = readOptions();
} catch (error) {
  console.error(`${(error as Error).message}\n${usage}`);
  process.exit(2);
}
const { seed, path, planted } = options;
const passed = await (planted ? plant(options) : path === undefined ? simulate(options) : replay(seed, path));
process.exitCode = passed ? 0 : 1;
