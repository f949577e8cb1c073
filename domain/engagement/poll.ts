import { type Aggregate, type Decision, emit } from '../kernel/aggregate.js';
import { dayMs } from '../kernel/wall-clock.js';

export interface Votes {
  voters: number;
  /** By the place of each option. */
  byOption: number[];
}

/** What Telegram has said of one copy of a poll. It gives totals, and never who voted. */
export interface Count {
  votes: Votes;
  updateId: number;
  at: number;
}

/** `change` is from the count before, so that the copies of a job can be added up from the events alone. */
export type PollEvent = { type: 'PollCounted'; job: string; change: Votes } & Count;

export const pollCopy: Aggregate<Count | undefined, PollEvent> = {
  prefix: 'poll',
  initial: undefined,
  evolve: (_, { votes, updateId, at }) => ({ votes, updateId, at }),
};

export const noVotes: Votes = { voters: 0, byOption: [] };

export const addVotes = (to: Votes, more: Votes, times = 1): Votes => ({
  voters: to.voters + more.voters * times,
  byOption: Array.from(
    { length: Math.max(to.byOption.length, more.byOption.length) },
    (_, place) => (to.byOption[place] ?? 0) + (more.byOption[place] ?? 0) * times,
  ),
});

/** Telegram keeps an update for a day, and after an idle week numbers them afresh. */
const orderedForMs = 2 * dayMs;

/** An update that comes again, or after a later one, changes nothing. */
export function count(last: Count | undefined, job: string, news: Count): Decision<PollEvent> {
  if (last && news.updateId <= last.updateId && news.at - last.at < orderedForMs) return emit();
  return emit({ type: 'PollCounted', job, ...news, change: addVotes(news.votes, last?.votes ?? noVotes, -1) });
}
