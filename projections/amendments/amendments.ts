import { amendment, type AmendmentRequest, correctionJob, recallJob } from '../../domain/amendments/amendment.js';
import { harmlessRepeatTerms } from '../../domain/delivery/retry-terms.js';
import { laneOf } from '../../domain/kernel/sender.js';
import { changeJob, jobs, putJob, type Rank, timesOf } from '../delivery/jobs.js';
import { type Change, projection } from '../kernel/projection.js';

/** Undoing a mistake goes ahead of any broadcast. */
const priority = Number.MAX_SAFE_INTEGER;

/** Starts the job for a recall (`version` undefined) or a correction, and stops the correction before it. */
export function amendmentChanges(
  source: { id: string; kind: string; rank: Rank },
  version: number | undefined,
  { supersedes, sender, at }: AmendmentRequest,
): Change[] {
  const started = putJob(version === undefined ? recallJob(source.id) : correctionJob(source.id, version), {
    kind: `${source.kind}-amendment`,
    lane: laneOf('telegram', sender),
    rank: source.rank,
    priority,
    paid: false,
    ...timesOf(null, at),
    // One at a time, so that an older edit never lands on top of a newer one.
    strand: `amending ${source.id}`,
    control: 'self-ending',
    ...harmlessRepeatTerms,
  });
  if (supersedes === undefined) return [started];
  return [changeJob(correctionJob(source.id, supersedes), () => ({ control: 'stop' })), started];
}

export const amendmentProjection = projection(amendment, {
  version: 'amendments-2',
  collections: [jobs],
  project: (event, { id }) => [
    changeJob(id, ({ control }) => {
      if (control === 'stop') return {};
      return event.type === 'AmendmentFailed'
        ? { control: 'hold', cause: event.cause }
        : { control: 'self-ending', cause: undefined };
    }),
  ],
});
