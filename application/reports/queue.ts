import type { Actor } from '../../domain/access/actor.js';
import { forbidden, may } from '../../domain/access/may.js';
import { parseAmendmentJob } from '../../domain/amendments/amendment.js';
import { finishTimes } from '../../domain/delivery/queue-estimate.js';
import type { ChannelName } from '../../domain/kernel/channel.js';
import { ok, refuse, type Result } from '../../domain/kernel/result.js';
import { laneOf, type SenderId } from '../../domain/kernel/sender.js';
import { postIdOf } from '../../domain/posts/post.js';
import { parseStepJob } from '../../domain/sequences/step.js';
import { broadcasts } from '../../projections/broadcasts/broadcasts.js';
import { type JobRow, ranks, statsOf } from '../../projections/delivery/jobs.js';
import {
  alarms,
  dueJobs,
  inLaneOrder,
  jobsByAlarm,
  latestWait,
  type Moment,
} from '../../projections/delivery/queue.js';
import type { Page, PageRequest } from '../../projections/kernel/page.js';
import { inspectLane } from '../delivery/pacing/lane-status.js';
import type { App } from '../runtime/app.js';
import { sendersToShow } from './senders.js';

export interface QueueItem extends Pick<JobRow, 'id' | 'kind' | 'priority' | 'paid' | 'dueAt'> {
  /** The broadcast, post, message or sequence that the job belongs to. */
  sourceId: string;
  channel: ChannelName;
  sender: string;
  /** From 1, within its sender's lane. */
  position: number;
  pending: number;
  /** Null while the lane is down or nobody drives it. */
  estimatedFinishAt: number | null;
}

/** Of each rank on each lane, the first to go. */
const maxQueued = 1000;

/** What each lane will send, in order: what is due by rank and priority, then what waits, by its time. */
export async function readQueue(
  app: App,
  actor: Actor,
  { channel, sender, limit, cursor = '0' }: PageRequest & { channel?: ChannelName; sender?: string },
): Promise<Result<Page<QueueItem>>> {
  if (!may(actor, 'see the queue')) return forbidden('see the queue');
  await app.readModels.catchUp();
  const shown = sendersToShow(app).filter(
    (each) => each.channel === (channel ?? each.channel) && each.name === (sender ?? each.name),
  );
  if (shown.length === 0)
    return refuse('invalid', 'sender-not-found', 'sender: there is no such sender', { field: 'sender' });
  const all = (await Promise.all(shown.map((each) => queueOf(app, each)))).flat();
  // The order is worked out afresh each time, so there is no key to page by.
  const end = Number(cursor) + limit;
  return ok({ items: all.slice(Number(cursor), end), nextCursor: end < all.length ? String(end) : null });
}

function sourceOf(job: string): string {
  const amended = parseAmendmentJob(job).source || job;
  return parseStepJob(job)?.sequenceId ?? postIdOf(amended) ?? amended;
}

/** In the lane's order. Each rank has its own share, so that a backlog of messages does not hide the broadcasts. */
async function firstJobs({ documents }: App, lane: string, now: Moment): Promise<JobRow[]> {
  const limit = maxQueued;
  const byRank = ranks.map(async (rank) => {
    const due = [false, true].map((paid) => dueJobs(documents, { lane, paid, now, rank, limit }));
    const waiting = alarms.map((alarm) => jobsByAlarm(documents, lane, alarm, { after: now[alarm], rank, limit }));
    const found = new Map((await Promise.all([...due, ...waiting])).flat().map((job) => [job.id, job]));
    return [...found.values()]
      .filter(({ control }) => control !== 'stop' && control !== 'hold')
      .sort((a, b) => waitMs(a, now) - waitMs(b, now) || inLaneOrder(a, b))
      .slice(0, limit);
  });
  return (await Promise.all(byRank)).flat().sort(inLaneOrder);
}

const waitMs = (job: JobRow, now: Moment): number => Math.max(0, ...alarms.map((alarm) => job[alarm] - now[alarm]));

async function queueOf(app: App, { channel, name: sender }: SenderId): Promise<QueueItem[]> {
  const laneId = laneOf(channel, sender);
  const now = app.clock.now();
  // The lane's own clock is in its driver, and is at least this.
  const moment = { startsAt: now, resumesAt: Math.max(now, await latestWait(app.documents, laneId)) };
  const queued = await firstJobs(app, laneId, moment);
  const rows = await app.documents.getMany(
    broadcasts,
    queued.map(({ id }) => id),
  );

  let level = 0;
  const entries = queued.map((job, place) => {
    const previous = queued[place - 1];
    if (job.rank === 'prompt' || previous?.rank !== job.rank || previous.priority !== job.priority) level++;
    const { estimate = 1, content = {} } = rows.get(job.id) ?? {};
    const { pending } = statsOf(job, estimate, false);
    const weight = 'media' in content && Array.isArray(content.media) ? Math.max(1, content.media.length) : 1;
    return { job, level, pending, dueAt: now + waitMs(job, moment), left: pending * weight };
  });

  const lane = await inspectLane(app, laneId);
  const from = lane.waitUntil ? Math.max(now, Date.parse(lane.waitUntil)) : now;
  const finishes = new Map<JobRow, number | undefined>();
  for (const [paid, rate] of [
    [false, lane.rate],
    [true, lane.paidRate],
  ] as const) {
    const tier = entries.filter(({ job }) => job.paid === paid);
    const times = rate && lane.state !== 'down' ? finishTimes(tier, from, rate) : [];
    tier.forEach(({ job }, place) => finishes.set(job, times[place]));
  }
  return entries
    .sort((a, b) => a.dueAt - b.dueAt)
    .map(({ job, pending }, place) => {
      const { id, kind, priority, paid, dueAt } = job;
      return {
        id,
        kind,
        sourceId: sourceOf(id),
        channel,
        sender,
        position: place + 1,
        priority,
        paid,
        dueAt,
        pending,
        estimatedFinishAt: finishes.get(job) ?? null,
      };
    });
}
