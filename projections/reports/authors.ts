import { broadcast } from '../../domain/broadcasts/broadcast.js';
import type { Aggregate, DomainEvent } from '../../domain/kernel/aggregate.js';
import type { Author } from '../../domain/kernel/envelope.js';
import { post, postIdOf } from '../../domain/posts/post.js';
import { sequence } from '../../domain/sequences/sequence.js';
import { parseStepJob } from '../../domain/sequences/step.js';
import type { Collection } from '../kernel/collection.js';
import { type Projection, projection, upsert } from '../kernel/projection.js';

/** Who began a broadcast, a post or a sequence. The row is small, so that a report can read thousands. */
export const authors: Collection<{ id: string; author: Author }> = {
  name: 'reportAuthors',
  group: 'reporting',
  fields: {},
  indexes: [],
};

/** The id of the row that tells a job's author. */
export const workOf = (job: string): string => postIdOf(job) ?? parseStepJob(job)?.sequenceId ?? job;

/** `authorId` names a person in the bot even where the envelope does not: in format 1, and in a series' post. */
const authorProjection = <State, Event extends DomainEvent>(work: Aggregate<State, Event>): Projection =>
  projection(work, {
    version: `${work.prefix}-authors-1`,
    collections: [authors],
    project(event, { id, revision, envelope }) {
      if (revision > 0) return [];
      const author: Author | undefined =
        'authorId' in event && typeof event.authorId === 'string'
          ? { kind: 'subscriber', id: event.authorId }
          : envelope?.by;
      return author ? [upsert(authors, id, () => ({ id, author }))] : [];
    },
  });

export const broadcastAuthorProjection = authorProjection(broadcast);
export const postAuthorProjection = authorProjection(post);
export const sequenceAuthorProjection = authorProjection(sequence);
