import type { Actor } from '../../domain/access/actor.js';
import { forbidden, may } from '../../domain/access/may.js';
import type { ChannelName } from '../../domain/kernel/channel.js';
import type { Reason } from '../../domain/kernel/reason.js';
import { ok, type Result } from '../../domain/kernel/result.js';
import { laneOf } from '../../domain/kernel/sender.js';
import { dayMs } from '../../domain/kernel/wall-clock.js';
import { broadcasts } from '../../projections/broadcasts/broadcasts.js';
import { sendings } from '../../projections/broadcasts/sendings.js';
import { deadLetters } from '../../projections/deals/dead-letters.js';
import { chats } from '../../projections/deals/deal-chats.js';
import { type Collection, type Filter, type Group, groups, type Row } from '../../projections/kernel/collection.js';
import { hasAny, sortable } from '../../projections/kernel/page.js';
import { subscribers } from '../../projections/people/subscribers.js';
import { posts } from '../../projections/posts/posts.js';
import { countedView } from '../broadcasts/views.js';
import { countUnread } from '../conversations/inbox.js';
import { examineLane, type LaneStatus } from '../delivery/pacing/lane-status.js';
import { StoreUnavailable } from '../ports/store-unavailable.js';
import type { App } from '../runtime/app.js';
import { findSender } from '../runtime/senders.js';
import { summarise } from '../sequences/queries.js';
import { allSequences } from '../sequences/reading.js';
import { endpointViews } from '../webhooks/queries.js';
import { sendersToShow } from './senders.js';

export const decisionKinds = [
  'broadcast-awaiting-approval',
  'broadcast-failed',
  'broadcast-paused',
  'sequence-stopped',
  'recipients-unknown',
  'publication-unknown',
  'publication-failed',
  'dead-letters',
  'webhook-troubled',
  'conversations-unread',
] as const;

export const setupSteps = ['connect-channel', 'add-people', 'first-broadcast'] as const;

/** Something that stays as it is until the operator acts. */
interface OpenDecision {
  kind: (typeof decisionKinds)[number];
  id: string | null;
  /** The recipients, posts or letters that wait for it. */
  count: number;
  reason: Reason | null;
}

type ChannelStatus = { channel: ChannelName; sender: string } & (
  LaneStatus | (Omit<LaneStatus, 'state'> & { state: 'off' })
);

interface Overview {
  channels: ChannelStatus[];
  decisions: OpenDecision[];
  nextStep: (typeof setupSteps)[number] | null;
}

export const maxOfEachKind = 20;
const otherGroupsMs = 3000;
/** A failed post that nobody retried within this time has been decided on. */
const failedPostMs = 7 * dayMs;

/** A sender is off when this process has no settings for it, and no other drives it. */
export async function readOverview(app: App, actor: Actor): Promise<Result<Overview>> {
  if (!may(actor, 'see the overview')) return forbidden('see the overview');
  await Promise.all([
    app.readModels.catchUp(),
    ...groups.filter((group) => group !== 'sending').map((group) => catchUpBriefly(app, group)),
  ]);
  const statuses = await Promise.all(
    sendersToShow(app).map(async ({ channel, name: sender }): Promise<ChannelStatus> => {
      const lane = await examineLane(app, laneOf(channel, sender));
      return lane.state === 'undriven' && !findSender(app, channel, sender)
        ? { channel, sender, state: 'off', stall: lane.stall }
        : { channel, sender, ...lane };
    }),
  );
  const decisions = await Promise.all([
    stoppedBroadcasts(app, 'awaiting-approval'),
    stoppedBroadcasts(app, 'failed'),
    stoppedBroadcasts(app, 'paused'),
    stoppedSequences(app),
    unknownRecipients(app),
    troubledPosts(app, 'unknown', 0),
    troubledPosts(app, 'failed', Math.max(0, app.clock.now() - failedPostMs)),
    openDeadLetters(app),
    troubledEndpoints(app),
    unreadConversations(app, actor),
  ]);
  return ok({ channels: statuses, decisions: decisions.flat(), nextStep: await nextStep(app, statuses) });
}

/** Which of the parts that many installations never need hold anything here. */
export async function readInUse(app: App, actor: Actor): Promise<Result<{ deals: boolean }>> {
  if (!may(actor, 'see the overview')) return forbidden('see the overview');
  await catchUpBriefly(app, 'deals');
  const deals =
    (await hasAny(app.documents, chats, { where: [], orderBy: 'id' })) ||
    (await hasAny(app.documents, deadLetters, { where: [], orderBy: 'createdKey' }));
  return ok({ deals });
}

/** A stalled lane must show even while another group stands still, which health reports by itself. */
async function catchUpBriefly(app: App, group: Group): Promise<void> {
  try {
    await app.readModels.catchUpOn(group, otherGroupsMs);
  } catch (error) {
    if (!(error instanceof StoreUnavailable)) throw error;
    app.logger.debug({ group, error }, 'the overview reads a group that is behind');
  }
}

const newest = <R extends Row>(app: App, collection: Collection<R>, where: Filter, orderBy: string): Promise<R[]> =>
  app.documents.find(collection, { where, orderBy, descending: true, limit: maxOfEachKind });

async function stoppedBroadcasts(app: App, status: 'awaiting-approval' | 'failed' | 'paused'): Promise<OpenDecision[]> {
  const rows = await newest(app, broadcasts, [{ field: 'shownStatus', eq: status }], 'createdKey');
  const views = await Promise.all(rows.map((row) => countedView(app, row.id, row)));
  return views.map(({ id, stats, cause }) => ({
    kind: `broadcast-${status}`,
    id,
    count: stats.pending,
    reason: cause,
  }));
}

async function stoppedSequences(app: App): Promise<OpenDecision[]> {
  const rows = (await allSequences(app)).filter(({ stoppedBy }) => stoppedBy).slice(-maxOfEachKind);
  const views = await Promise.all(rows.reverse().map((row) => summarise(app, row)));
  return views.map(({ id, people, stoppedBy }) => ({
    kind: 'sequence-stopped',
    id,
    count: people.underWay,
    reason: stoppedBy,
  }));
}

async function unknownRecipients(app: App): Promise<OpenDecision[]> {
  const rows = await newest(app, sendings, [{ field: 'hasUnknown', eq: true }], 'timeKey');
  return rows.map(({ id, unknown }) => ({ kind: 'recipients-unknown', id, count: unknown, reason: null }));
}

async function troubledPosts(app: App, status: 'unknown' | 'failed', since: number): Promise<OpenDecision[]> {
  const where = [
    { field: 'status', eq: status },
    { field: 'timeKey', gte: sortable(since) },
  ];
  return (await newest(app, posts, where, 'timeKey')).map(({ id, post, target }) => ({
    kind: `publication-${status}`,
    id,
    count: 1,
    reason: post.reason ?? target.reason ?? null,
  }));
}

async function openDeadLetters(app: App): Promise<OpenDecision[]> {
  const count = await app.documents.count(deadLetters, [{ field: 'status', eq: 'open' }]);
  return count > 0 ? [{ kind: 'dead-letters', id: null, count, reason: null }] : [];
}

async function unreadConversations(app: App, actor: Actor): Promise<OpenDecision[]> {
  const count = may(actor, 'read the inbox') ? await countUnread(app) : 0;
  return count > 0 ? [{ kind: 'conversations-unread', id: null, count, reason: null }] : [];
}

async function troubledEndpoints(app: App): Promise<OpenDecision[]> {
  return (await endpointViews(app)).flatMap(({ id, counts, reason }) =>
    reason ? { kind: 'webhook-troubled', id, count: counts.pending, reason } : [],
  );
}

async function nextStep({ documents }: App, statuses: ChannelStatus[]): Promise<Overview['nextStep']> {
  if (statuses.every(({ state }) => state === 'off')) return 'connect-channel';
  const where = [{ field: 'erased', eq: false }];
  if (!(await hasAny(documents, subscribers, { where, orderBy: 'joinKey' }))) return 'add-people';
  return (await hasAny(documents, sendings, { where: [], orderBy: 'timeKey' })) ? null : 'first-broadcast';
}
