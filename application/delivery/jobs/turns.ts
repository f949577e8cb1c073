import { ranks } from '../../../projections/delivery/jobs.js';
import type { Run } from './job-run.js';

/** Whose turn it is: prompt jobs in order of their time, then the highest priority. Equals get equal shares. */
export interface Turns {
  /** One run, or up to `limit` prompt ones with one target each, whose attempts can then share a write to the disk. */
  next: (runs: Iterable<Run>, paid: boolean, limit: number) => Run[];
  served: (run: Run, messages: number) => void;
}

/** A turn comes to nothing when the chat is busy. It costs little, yet a run that cannot send must not keep the lane. */
const emptyTurn = 0.02;

const isSingle = ({ job, targets }: Run): boolean => job.rank === 'prompt' && targets.count() === 1;

export const outranks = ({ job: a }: Run, { job: b }: Run): boolean =>
  a.rank === b.rank ? a.priority > b.priority : ranks.indexOf(a.rank) < ranks.indexOf(b.rank);

/**
 * Counts in rounds of one message for each run. A run that got a batch sits out as many rounds, and one that is new
 * or had nothing to send joins the current round, so it cannot save up.
 */
export function createTurns(): Turns {
  const nextRounds = new WeakMap<Run, number>();
  const roundOf = (run: Run): number => nextRounds.get(run) ?? 0;
  let round = 0;

  function goesBefore(run: Run, other: Run): boolean {
    const [a, b] = [run.job, other.job];
    if (a.rank !== b.rank || a.priority !== b.priority) return outranks(run, other);
    return a.rank === 'prompt' ? a.place < b.place : roundOf(run) < roundOf(other);
  }

  /** `first` and the ready ones of its priority, in order, up to one that has more than a single target. */
  function singlesFrom({ job: first }: Run, runs: readonly Run[]): Run[] {
    const equals = runs
      .filter(({ job, targets }) => job.rank === first.rank && job.priority === first.priority && targets.any())
      .sort((a, b) => (goesBefore(a, b) ? -1 : 1));
    const end = equals.findIndex((run) => !isSingle(run));
    return end < 0 ? equals : equals.slice(0, end);
  }

  return {
    next(runs, paid, limit) {
      const tier = [...runs].filter(({ job }) => job.paid === paid);
      let best: Run | undefined;
      for (const run of tier) if ((!best || goesBefore(run, best)) && run.targets.any()) best = run;
      if (!best) return [];
      return limit > 1 && isSingle(best) ? singlesFrom(best, tier).slice(0, limit) : [best];
    },
    served(run, messages) {
      round = Math.max(round, roundOf(run));
      nextRounds.set(run, round + Math.max(emptyTurn, messages));
    },
  };
}
