import { correctionJob } from '../../domain/amendments/amendment.js';
import { broadcast, type BroadcastEvent } from '../../domain/broadcasts/broadcast.js';
import { parseStream } from '../../domain/kernel/aggregate.js';
import { isSameSender } from '../../domain/kernel/sender.js';
import type { About } from '../../domain/notices/notice.js';
import type { RecordedEvent } from '../ports/event-log.js';
import type { App } from '../runtime/app.js';
import { requestProgress } from './progress.js';

export const ofReviews: BroadcastEvent['type'][] = [
  'ApprovalRequested',
  'BroadcastApproved',
  'BroadcastRejected',
  'ApprovalWaived',
];

/** Asks the administrators, and tells the leader of whatever they did not do themselves. */
export async function aboutReview(app: App, sender: string, cause: RecordedEvent): Promise<About[]> {
  const { id } = parseStream(cause.stream);
  const history = await app.log.read(cause.stream, 0, cause.revision + 1);
  const then = history.reduce(
    (state, { event }) => broadcast.evolve(state, event as BroadcastEvent),
    broadcast.initial,
  );
  if (!then?.review || then.authorId === null || !isSameSender(then.sender, sender)) return [];
  const { number, outcome, reason, correction } = then.review;
  if (outcome === 'withdrawn') return [];
  const by = cause.envelope?.by;
  const isOwnDoing = by?.kind === 'subscriber' && by.id === then.authorId;
  const news: About[] = isOwnDoing
    ? []
    : [{ kind: 'review', id, outcome, correction: correction !== undefined, reason }];
  if (outcome === 'awaiting') return [{ kind: 'approval', id, number }, ...news];
  if (correction && outcome !== 'rejected')
    await requestProgress(app, correctionJob(id, then.contentVersion), then.authorId);
  return news;
}
