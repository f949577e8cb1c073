import { readFileSync, rmSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import type { SandboxOptions } from '../../adapters/sandbox/sandbox.js';
import { forkDouble } from '../contracts/eventstoredb/double/double.js';
import { type ForkedSandbox, forkSandbox } from '../contracts/sandbox/standalone.js';
import { peopleCsv } from '../support/api.js';
import { tempDir } from '../support/app.js';
import { startMongod } from '../support/mongod.js';
import { runVestnik, serveVestnik } from '../support/process.js';
import { environmentFor } from '../support/service.js';

export const repeats = Number(process.env.VESTNIK_BENCH_RUNS ?? 3);

/** V8 gives back 30 MB of a fresh process in a few full collections, which may come over a minute after its start. */
export const settleMs = 120_000;

export const percentile = (values: number[], share: number) =>
  [...values].sort((a, b) => a - b)[Math.min(values.length - 1, Math.floor(values.length * share))];

export const median = (values: number[]) => percentile(values, 0.5);

/** The median, and in brackets the least and the most. */
export const spread = (values: number[], digits = 1) =>
  `${median(values).toFixed(digits)} (${Math.min(...values).toFixed(digits)}–${Math.max(...values).toFixed(digits)})`;

/** A miss also fails the benchmark's exit status. */
export function target(text: string, met: boolean) {
  if (!met) process.exitCode = 1;
  return `${text}: ${met ? 'met' : '**missed**'}`;
}

export function table(head: string[], rows: (string | number)[][]) {
  console.log(['', head, head.map(() => '-'), ...rows].map((row) => row && `|${row.join('|')}|`).join('\n'));
}

export async function timed<T>(task: () => Promise<T>) {
  const began = performance.now();
  const value = await task();
  return { value, ms: performance.now() - began };
}

export async function times<T>(count: number, task: (run: number) => Promise<T>) {
  const results: T[] = [];
  for (let run = 0; run < count; run++) results.push(await task(run));
  return results;
}

/** By the sandbox's own clock, from the first arrival to the last. */
export const paceOf = (arrivals: { at: number }[]) =>
  ((arrivals.length - 1) * 1000) / (arrivals.at(-1)!.at - arrivals[0].at);

/** What the sandbox received while `send` ran. */
export async function observe(sandbox: ForkedSandbox, send: () => Promise<unknown>) {
  const before = await sandbox.report();
  await send();
  const after = await sandbox.report();
  const delivered = after.delivered.slice(before.delivered.length);
  const repeated = delivered.length - new Set(delivered.map(({ chatId }) => chatId)).size;
  // Lets the sandbox's sliding second empty before the next sender.
  await sleep(1100);
  return { delivered, pace: paceOf(delivered), repeated, refused: after.tooManyRequests - before.tooManyRequests };
}

const memoryMb = (pid: number, field: string) =>
  Number(new RegExp(`${field}:\\s*(\\d+)`).exec(readFileSync(`/proc/${pid}/status`, 'utf8'))?.[1] ?? 0) / 1024;

/** The most memory that a process has had resident, and what it has now, in MB. Linux only. */
export const peakMb = (pid: number) => memoryMb(pid, 'VmHWM');
export const residentMb = (pid: number) => memoryMb(pid, 'VmRSS');

/** User and system time of all threads. Linux counts it in hundredths of a second. */
export const cpuMs = (pid: number) =>
  readFileSync(`/proc/${pid}/stat`, 'utf8')
    .split(' ')
    .slice(13, 15)
    .reduce((sum, ticks) => sum + Number(ticks) * 10, 0);

export type Stack = 'SQLite' | 'MongoDB, SQLite log' | 'MongoDB, EventStoreDB double';

/** Empty stores and a sandbox, each server in a process of its own. Undefined when mongod is missing. */
export async function setUp(stack: Stack, sandboxOptions: SandboxOptions, settings: Record<string, string> = {}) {
  // The specs' cache would not hold the indexes of a million people.
  const cacheGb = stack === 'MongoDB, SQLite log' ? 1.5 : undefined;
  const mongod = stack === 'SQLite' ? undefined : await startMongod({ cacheGb });
  if (stack !== 'SQLite' && !mongod)
    return void console.warn('\n!!! SKIPPED: mongod is missing; .ci/mongodb.sh installs it');
  const double = stack === 'MongoDB, EventStoreDB double' ? await forkDouble() : undefined;
  const sandbox = await forkSandbox(sandboxOptions);
  const stores = mongod && { MONGODB_URL: mongod.url(), ...(double && { EVENTSTORE_URL: double.url }) };
  const env = { ...environmentFor(sandbox, tempDir()), ...stores, ...settings };
  const served: Awaited<ReturnType<typeof serveVestnik>>[] = [];

  async function run(args: string[], input?: string) {
    const result = await runVestnik(args, env, input);
    if (result.code !== 0) throw new Error(`vestnik ${args[0]} failed: ${result.stderr.slice(-2000)}`);
    return result;
  }

  async function serve(args: string[] = []) {
    const service = await serveVestnik(env, args);
    served.push(service);
    const finished = async (id: string) => {
      // Seldom, so that asking does not take the CPU from sending.
      for (let polls = 0; polls < 14_400; polls++) {
        const { body } = await service.api('GET', `/broadcasts/${id}`);
        if (body.status === 'done') return body;
        if (body.status === 'failed') throw new Error(body.reason);
        await sleep(250);
      }
      throw new Error('The broadcast did not end within an hour');
    };
    const start = async (request = {}): Promise<string> =>
      (
        await service.ok('POST', '/broadcasts', {
          audience: { leaderId: 'lead' },
          content: { text: 'Hello, {{name}}!' },
          ...request,
        })
      ).id;
    return { ...service, start, finished, broadcast: async (request = {}) => finished(await start(request)) };
  }

  async function tearDown() {
    for (const service of served) await service.kill();
    await Promise.all([sandbox.close(), double?.close(), mongod?.dispose()]);
    rmSync(env.VESTNIK_DATA_DIR, { recursive: true, force: true });
  }

  return { env, sandbox, run, serve, tearDown, addPeople: (count: number) => run(['import', '-'], peopleCsv(count)) };
}

export type Bench = NonNullable<Awaited<ReturnType<typeof setUp>>>;

export async function withBench(
  stack: Stack,
  sandbox: SandboxOptions,
  settings: Record<string, string>,
  body: (bench: Bench) => Promise<void>,
) {
  const bench = await setUp(stack, sandbox, settings);
  if (bench) await body(bench).finally(bench.tearDown);
}

export async function percentOfCore(pid: number, ms: number) {
  const before = cpuMs(pid);
  await sleep(ms);
  return ((cpuMs(pid) - before) * 100) / ms;
}
