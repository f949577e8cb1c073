import type { Actor } from '../../domain/access/actor.js';
import { forbidden, may } from '../../domain/access/may.js';
import { parseAmendmentJob } from '../../domain/amendments/amendment.js';
import { goesByZone } from '../../domain/broadcasts/timing.js';
import { weightOf } from '../../domain/content/telegram-content.js';
import { isLimited } from '../../domain/delivery/limits.js';
import { finishTimes } from '../../domain/delivery/queue-estimate.js';
import type { ChannelName } from '../../domain/kernel/channel.js';
import { ok, refuse, type Result } from '../../domain/kernel/result.js';
import { laneOf, type SenderId } from '../../domain/kernel/sender.js';
import { endAroundQuietHours } from '../../domain/policy/quiet-hours.js';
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
import { type Page, pageByPlace, type PageRequest } from '../../projections/kernel/page.js';
import { deferredWaves, limitsIn, type Waiting, waitingIn, type Wave, wavesLeft } from '../broadcasts/waves.js';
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
  waiting: Waiting | null;
  /** Null while the lane is down or nobody drives it. */
  estimatedFinishAt: number | null;
}

/** Only the first this many jobs of each rank on each lane are listed. */
const maxQueued = 1000;
/** Waits by time zone are worked out for this many of a lane's jobs. Each later job counts as going all at once. */
const maxByZone = 100;

/** What each lane will send, in order: what is due by rank and priority, then what waits, by its time. */
export async function readQueue(
  app: App,
  actor: Actor,
  { channel, sender, ...page }: PageRequest & { channel?: ChannelName; sender?: string },
): Promise<Result<Page<QueueItem>>> {
  if (!may(actor, 'see the queue')) return forbidden('see the queue');
  await app.readModels.catchUp();
  const shown = sendersToShow(app).filter(
    (each) => each.channel === (channel ?? each.channel) && each.name === (sender ?? each.name),
  );
  if (shown.length === 0)
    return refuse('invalid', 'sender-not-found', 'sender: there is no such sender', { field: 'sender' });
  const all = (await Promise.all(shown.map((each) => queueOf(app, each)))).flat();
  return ok(pageByPlace(all, page));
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
  // Only the lane's driver knows the lane's clock, so this takes the earliest time that it can show.
  const moment = { startsAt: now, resumesAt: Math.max(now, await latestWait(app.documents, laneId)) };
  const queued = await firstJobs(app, laneId, moment);
  const rows = await app.documents.getMany(
    broadcasts,
    queued.map(({ id }) => id),
  );

  const limits = await limitsIn(app);

  const entries = [];
  let [level, byZone] = [0, 0];
  for (const [place, job] of queued.entries()) {
    const previous = queued[place - 1];
    if (job.rank === 'prompt' || previous?.rank !== job.rank || previous.priority !== job.priority) level++;
    const row = rows.get(job.id);
    const { pending } = statsOf(job, row?.estimate ?? 1, false);
    const weight = row ? weightOf(row.content) : 1;
    let waves: Wave[] = [];
    if ((row ? goesByZone(row, limits) : job.deferredUnder !== null) && byZone++ < maxByZone) {
      waves = await (row ? wavesLeft(app, job.id, row, pending) : deferredWaves(app, job.id, pending));
    }
    const whole: Wave = { at: now + waitMs(job, moment), count: pending, code: null };
    const parts = (waves.length > 0 ? waves : [whole]).map(({ at, count, zone }) => {
      const quiet = zone !== undefined &&
        limits.quietHours &&
        isLimited(row?.category) && { ...limits.quietHours, zone };
      return { job, level, dueAt: at, left: count * weight, quiet };
    });
    // A local time has no one instant, so the job's own time only says when the first zone on earth has it.
    const dueAt = row?.sendAtLocal && row.startedAt === null ? (waves[0]?.at ?? job.dueAt) : job.dueAt;
    entries.push({
      job,
      dueAt,
      pending,
      waiting: waitingIn(waves),
      parts,
      goesAt: waves[0]?.code ? waves[0].at : whole.at,
    });
  }

  const lane = await inspectLane(app, laneId);
  const from = lane.waitUntil ? Math.max(now, Date.parse(lane.waitUntil)) : now;
  const finishes = new Map<JobRow, number>();
  for (const [paid, rate] of [
    [false, lane.rate],
    [true, lane.paidRate],
  ] as const) {
    const tier = entries.flatMap(({ parts }) => parts).filter(({ job }) => job.paid === paid);
    const times = rate && lane.state !== 'down' ? finishTimes(tier, from, rate) : [];
    for (const [place, { job, dueAt, quiet }] of tier.entries()) {
      const time = times[place];
      if (time === undefined) continue;
      const end = quiet ? endAroundQuietHours(quiet, quiet.zone, dueAt, time - dueAt) : time;
      finishes.set(job, Math.max(end, finishes.get(job) ?? end));
    }
  }
  return entries
    .sort((a, b) => a.goesAt - b.goesAt)
    .map(({ job, dueAt, pending, waiting }, place) => {
      const { id, kind, priority, paid } = job;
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
        waiting,
        estimatedFinishAt: finishes.get(job) ?? null,
      };
    });
}
