import fc from 'fast-check';
import { histories, type History } from './history.js';
import { live } from './live.js';

export interface Batch {
  seed: number;
  count: number;
  /** False ends at the first failure as it was found. */
  shrink: boolean;
}

export interface Failure {
  message: string;
  seed: number;
  path: string;
  history: History;
}

export interface Tally {
  /** Histories that kept every promise. */
  clean: number;
  /** In how many of them each action, fault and outcome was reached. */
  reach: Record<string, number>;
  cpuMs: number;
  failure?: Failure;
}

/** fast-check's bias towards small values would leave most histories uneventful. */
const parameters = { unbiased: true };

export async function runBatch({ seed, count, shrink }: Batch): Promise<Tally> {
  const began = process.cpuUsage();
  const tally: Tally = { clean: 0, reach: {}, cpuMs: 0 };
  let shrinking = false;
  const property = fc.asyncProperty(histories, async (history) => {
    const reached = await live(history).catch((error: unknown) => {
      shrinking = true;
      throw error;
    });
    if (shrinking) return;
    tally.clean++;
    for (const name of reached) tally.reach[name] = (tally.reach[name] ?? 0) + 1;
  });
  const run = await fc.check(property, { ...parameters, seed, numRuns: count, endOnFailure: !shrink });
  const { user, system } = process.cpuUsage(began);
  tally.cpuMs = (user + system) / 1000;
  if (!run.failed) return tally;
  const [message] = (run.errorInstance as Error).message.split('\n');
  return { ...tally, failure: { message, seed, path: run.counterexamplePath!, history: run.counterexample![0] } };
}

export const historyAt = (seed: number, path: string): History =>
  fc.sample(histories, { ...parameters, seed, path, numRuns: 1 })[0];
