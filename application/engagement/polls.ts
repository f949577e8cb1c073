import type { TelegramContent } from '../../domain/content/telegram-content.js';
import { chunkId, delivery } from '../../domain/delivery/delivery.js';
import { count, noVotes, pollCopy, type Votes } from '../../domain/engagement/poll.js';
import type { LedgerRow } from '../../projections/delivery/ledger.js';
import { pollCopies, pollResults } from '../../projections/engagement/polls.js';
import { eventsOf } from '../people/history.js';
import type { App } from '../runtime/app.js';
import { execute, loadLast } from '../runtime/streams.js';

export interface PollResults {
  question: string;
  voters: number;
  options: { text: string; votes: number }[];
}

const pollCopyId = (job: string, pollId: string): string => `${job}-${pollId}`;

/** A quick vote may come before the sender has recorded the copy. */
const waitsMs = [0, 200, 800];

async function jobOfPoll(app: App, pollId: string): Promise<string | undefined> {
  for (const waitMs of waitsMs) {
    if (waitMs > 0) await app.clock.sleep(waitMs);
    await app.readModels.catchUp();
    const copy = await app.documents.get(pollCopies, pollId);
    if (copy) return copy.job;
  }
  return undefined;
}

/** Safe to repeat. False for a poll that no job has sent, such as an author's preview. */
export async function countVotes(app: App, pollId: string, updateId: number, votes: Votes): Promise<boolean> {
  const job = await jobOfPoll(app, pollId);
  if (job === undefined) return false;
  const id = pollCopyId(job, pollId);
  const news = { votes, updateId, at: app.clock.now() };
  await execute(app, pollCopy, id, (last) => count(last, job, news), await loadLast(app, pollCopy, id));
  return true;
}

/** One copy's votes for each option. They are its reader's own, unless they forwarded it. Null before the first vote. */
export async function votesOn(app: App, { job, chunk, target }: LedgerRow): Promise<number[] | null> {
  if (!(await app.documents.get(pollResults, job))) return null;
  const pollId = (await eventsOf(app, delivery, chunkId(job, chunk)))
    .filter((event) => event.type === 'RecipientDelivered')
    .findLast((event) => event.target === target.id)?.pollId;
  if (pollId === undefined) return null;
  return (await loadLast(app, pollCopy, pollCopyId(job, pollId))).state?.votes.byOption ?? null;
}

/** Over all the job's copies. The caller has caught the read models up. */
export async function pollResultsOf(app: App, job: string, { poll }: TelegramContent): Promise<PollResults | null> {
  if (!poll) return null;
  const { voters, byOption } = (await app.documents.get(pollResults, job))?.votes ?? noVotes;
  return {
    question: poll.question,
    voters,
    options: poll.options.map((text, place) => ({ text, votes: byOption[place] ?? 0 })),
  };
}
