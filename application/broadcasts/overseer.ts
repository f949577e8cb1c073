import { broadcast, type BroadcastEvent, type BroadcastStatus } from '../../domain/broadcasts/broadcast.js';
import { parseStream } from '../../domain/kernel/aggregate.js';
import { subscriber, type SubscriberEvent } from '../../domain/people/subscriber.js';
import { policy, type PolicyChanged } from '../../domain/policy/policy.js';
import { broadcasts } from '../../projections/broadcasts/broadcasts.js';
import type { Condition } from '../../projections/kernel/collection.js';
import { findAll } from '../../projections/kernel/page.js';
import type { App } from '../runtime/app.js';
import type { Reactor } from '../runtime/reactor.js';
import { bringIntoLine } from './decide.js';

const waiting: BroadcastStatus[] = ['scheduled', 'sending', 'paused', 'failed', 'awaiting-approval'];

/** The ids of the broadcasts that may still send or change a copy: one leader's, or every leader's. */
export async function* waitingBroadcasts(app: App, leaderId?: string): AsyncGenerator<string> {
  await app.readModels.catchUp();
  const author: Condition = { field: 'authorId', ...(leaderId === undefined ? { gt: '' } : { eq: leaderId }) };
  const where = [author, { field: 'shownStatus', in: waiting }];
  for await (const rows of findAll(app.documents, broadcasts, { where, orderBy: 'createdKey' })) {
    yield* rows.map(({ id }) => id);
  }
}

export async function overseeLeaders(app: App, leaderId?: string): Promise<void> {
  for await (const id of waitingBroadcasts(app, leaderId)) await bringIntoLine(app, id);
}

/**
 * Holds and releases leaders' broadcasts as soon as a leader or the policy changes, so that everyone sees it beforehand.
 * The sender checks again before each batch, so nothing goes out while this lags or is held.
 */
export const overseer: Reactor = {
  name: 'overseer',
  reactsTo: {
    [subscriber.prefix]: ['SubscriberChanged', 'SubscriberErased', 'LeaderSuspended', 'LeaderReinstated'],
    [policy.prefix]: ['PolicyChanged'],
    // A hold may land just after the news that its cause is over.
    [broadcast.prefix]: ['ApprovalRequested', 'BroadcastPaused'],
  },
  async react(app, cause) {
    const event = cause.event as SubscriberEvent | PolicyChanged | BroadcastEvent;
    const { prefix, id } = parseStream(cause.stream);
    if (prefix === broadcast.prefix) await bringIntoLine(app, id);
    else if (event.type === 'PolicyChanged') {
      if (event.changes.leaders) await overseeLeaders(app);
    } else if (event.type !== 'SubscriberChanged' || event.changes.role === 'member') await overseeLeaders(app, id);
  },
};
