import { maxClockSkewMs } from '../../ports/clock.js';
import type { App } from '../../runtime/app.js';
import { repeat, untilBeat, type Worker } from '../../runtime/workers.js';
import { windowMs } from './budget.js';

// Processes that answer people without driving the lane share one small part of its rate, through the working state.
// They announce themselves ahead of any reply, and the driver leaves that part unused for as long as they do.

interface SharedLane {
  id: string;
  rate: number;
  reservedShare: number;
  /** Set while this process drives it. */
  driving?: object;
}

const announceEveryMs = 1000;
const announcementMs = 4000;
/** The store's round trip and the machines' clocks add to the doubt about when a message arrives. */
const slotWindowMs = windowMs + 100;

const presenceKey = (lane: string): string => `replies-elsewhere:${lane}`;
const slotsKey = (lane: string): string => `reply-slots:${lane}`;

/** Whole messages where the rate allows, so that both parts together fit any sliding second. */
export const reservedRate = ({ rate, reservedShare }: SharedLane): number =>
  rate >= 2 ? Math.min(Math.ceil(rate * reservedShare), Math.floor(rate) - 1) : rate * reservedShare;

/** `replying` tells whether this process handles updates now: a standby for polling does not. */
export const announceReplies =
  (app: App, lane: SharedLane, replying: () => Promise<boolean>): Worker =>
  (signal) =>
    repeat(app, 'reply announcer', 0, signal, async () => {
      // Resting first gives this process's own sender the time to take the lane.
      await app.clock.sleep(untilBeat(app.clock.elapsed(), announceEveryMs), signal);
      if (!signal.aborted && !lane.driving && (await replying())) await announce(app, lane.id);
    });

async function announce({ workingState }: App, lane: string): Promise<void> {
  // Losing the race means that another process has just announced.
  await workingState.put(presenceKey(lane), true, (await workingState.get(presenceKey(lane)))?.version, announcementMs);
}

export const repliesElsewhere = async ({ workingState }: App, lane: string): Promise<boolean> =>
  (await workingState.get(presenceKey(lane))) !== undefined;

export async function takeReservedSlot(
  app: App,
  lane: SharedLane,
  weight: number,
  wanted: () => boolean,
): Promise<boolean> {
  const { clock, workingState } = app;
  const limit = Math.ceil(reservedRate(lane));
  const periodMs = (slotWindowMs * limit) / reservedRate(lane);
  while (wanted()) {
    const stored = await workingState.get(slotsKey(lane.id));
    const now = clock.now();
    // A slot far in the future was taken before the clock was set back.
    const taken = ((stored?.value ?? []) as number[]).filter((at) => at > now - periodMs && at <= now + maxClockSkewMs);
    const mustLeave = taken[taken.length - 1 - Math.max(0, limit - weight)];
    if (mustLeave !== undefined) {
      await clock.sleep(Math.min(mustLeave + periodMs - now, 1000));
      continue;
    }
    const slots = [...taken, ...Array<number>(weight).fill(now)];
    if (await workingState.put(slotsKey(lane.id), slots, stored?.version, Math.ceil(periodMs))) return true;
  }
  return false;
}
