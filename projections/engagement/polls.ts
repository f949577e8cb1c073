import { delivery, parseChunkId } from '../../domain/delivery/delivery.js';
import { addVotes, noVotes, pollCopy, type Votes } from '../../domain/engagement/poll.js';
import type { Collection } from '../kernel/collection.js';
import { projection, upsert } from '../kernel/projection.js';

/** Under Telegram's id of a poll, which is all that its news of a vote names. */
export const pollCopies: Collection<{ id: string; job: string; chunk: number }> = {
  name: 'pollCopies',
  fields: { job: 'string', chunk: 'number' },
  indexes: [['job', 'chunk']],
};

/** The votes of all of a job's copies, under its id. */
export const pollResults: Collection<{ id: string; votes: Votes }> = { name: 'pollResults', fields: {}, indexes: [] };

export const pollCopyProjection = projection(delivery, {
  version: 'poll-copies-2',
  collections: [pollCopies],
  project(event, { id }) {
    if (event.type !== 'RecipientDelivered' || event.pollId === undefined) return [];
    const { job, number: chunk } = parseChunkId(id);
    const row = { id: event.pollId, job, chunk };
    return [upsert(pollCopies, row.id, () => row)];
  },
});

export const pollResultProjection = projection(pollCopy, {
  version: 'poll-results-1',
  collections: [pollResults],
  project: ({ job, change }) => [
    upsert(pollResults, job, (row) => ({ id: job, votes: addVotes(row?.votes ?? noVotes, change) })),
  ],
});
