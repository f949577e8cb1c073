import { build, type Plugin } from 'esbuild';
import { fork } from 'node:child_process';
import { once } from 'node:events';
import { mkdtemp, readFile, rm } from 'node:fs/promises';
import { getPriority, setPriority, tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Batch, Failure, Tally } from './batch.js';

export const root = fileURLToPath(new URL('../../', import.meta.url));

export interface Edit {
  file: string;
  find: string;
  replace: string;
}

export interface Run {
  seed: number;
  histories: number;
  minutes?: number;
  workers?: number;
  shrink?: boolean;
  /** Made in the temporary copy only. */
  edits?: Edit[];
  onProgress?: (tally: Tally) => void;
}

const batchSize = 100;
/** A worker needs about 15 MB between histories, so a leak ends it long before it troubles the machine. */
const execArgv = ['--max-semi-space-size=32', '--max-old-space-size=192'];

export function applyEdit(source: string, { file, find, replace }: Edit) {
  const parts = source.split(find);
  if (parts.length !== 2) throw new Error(`${file} has ${parts.length - 1} places for the planted edit of: ${find}`);
  return parts.join(replace);
}

function editing(edits: Edit[]): Plugin {
  return {
    name: 'planted edits',
    setup(bundler) {
      // The modules load their drivers on demand, and a history asks for none.
      bundler.onResolve({ filter: /./ }, ({ kind }) => (kind === 'dynamic-import' ? { external: true } : null));
      bundler.onLoad({ filter: /\.ts$/ }, async ({ path }) => {
        const own = edits.filter(({ file }) => join(root, file) === path);
        return own.length > 0 ? { contents: own.reduce(applyEdit, await readFile(path, 'utf8')), loader: 'ts' } : null;
      });
    },
  };
}

/**
 * Runs the histories in worker processes, and stops at the first failure. The workers run a temporary copy in one file:
 * it does not change under a long run, and lacks the helper with which tsx names, and slows, every closure.
 */
export async function runHistories(run: Run): Promise<Tally> {
  const { seed, histories, minutes = Infinity, workers = 1, shrink = true, edits = [] } = run;
  const folder = await mkdtemp(join(tmpdir(), 'vestnik-simulation-'));
  const outfile = join(folder, 'worker.cjs');
  const total: Tally = { clean: 0, reach: {}, cpuMs: 0 };
  const deadline = Date.now() + minutes * 60_000;
  let batches = 0;

  function nextBatch(): Batch | undefined {
    const count = Math.min(batchSize, histories - batches * batchSize);
    if (count <= 0 || total.failure || Date.now() > deadline) return undefined;
    return { seed: (seed * 100_003 + batches++) | 0, count, shrink };
  }

  async function work() {
    const child = fork(outfile, { execArgv });
    // It would take every core from the specs that run beside it, which wait on real clocks.
    setPriority(child.pid!, Math.max(getPriority(), 5));
    const died = once(child, 'exit').then(([code]) => new Error(`A simulation worker ended with code ${code}`));
    for (let batch = nextBatch(); batch; batch = nextBatch()) {
      child.send(batch);
      const answer = await Promise.race([once(child, 'message'), died]);
      if (answer instanceof Error) throw new Error(`${answer.message}, in the batch with seed ${batch.seed}`);
      const { clean, cpuMs, reach, failure } = answer[0] as Tally;
      total.clean += clean;
      total.cpuMs += cpuMs;
      total.failure ??= failure;
      for (const [name, count] of Object.entries(reach)) total.reach[name] = (total.reach[name] ?? 0) + count;
      run.onProgress?.(total);
    }
    child.disconnect();
    await died;
  }

  try {
    const entryPoints = [join(root, 'specs/simulation/worker.ts')];
    await build({
      entryPoints,
      outfile,
      bundle: true,
      platform: 'node',
      define: { 'import.meta.url': JSON.stringify(import.meta.url) },
      plugins: [editing(edits)],
      logLevel: 'silent',
    });
    await Promise.all(Array.from({ length: workers }, work));
    return total;
  } finally {
    await rm(folder, { recursive: true });
  }
}

export const describeFailure = ({ message, seed, path, history }: Failure) =>
  `${message}\n${JSON.stringify(history)}\nReplay it: npm run simulate -- --seed=${seed} --path=${path}`;
