import type { TelegramContent } from '../../domain/content/telegram-content.js';
import { count, noVotes, pollCopy, type Votes } from '../../domain/engagement/poll.js';
import { pollCopies, pollResults } from '../../projections/engagement/polls.js';
import type { App } from '../runtime/app.js';
import { execute, loadLast } from '../runtime/streams.js';

export interface PollResults {
  question: string;
  voters: number;
  options: { text: string; votes: number }[];
}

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
  const id = `${job}-${pollId}`;
  const news = { votes, updateId, at: app.clock.now() };
  await execute(app, pollCopy, id, (last) => count(last, job, news), await loadLast(app, pollCopy, id));
  return true;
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
