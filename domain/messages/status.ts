import { isPending, type Target, type TargetState } from '../delivery/target.js';
import type { Message } from './message.js';

export const messageStatuses = ['pending', 'sent', 'failed', 'skipped', 'unknown', 'cancelled'] as const;
export type MessageStatus = (typeof messageStatuses)[number];

/** What a message's own stream says of its fate. */
export type Standing = Pick<Message, 'cancelled' | 'stoppedBy' | 'erased'>;

/** What its delivery stream says. */
export type Progress = Pick<Target, 'state' | 'mayHaveIt'>;

export const notPlanned: Progress = { state: 'waiting' };

/** An attempt that had begun keeps its real outcome. */
const isCalledOff = ({ cancelled }: Standing, state: TargetState): boolean =>
  cancelled && (state === 'waiting' || state === 'skipped');

/** Erasure ends a message's job at once, so no sender will record the end of one that was still pending. */
export const isCutShort = (message: Standing, { state, mayHaveIt }: Progress): boolean =>
  message.erased === true && isPending(state) && (!isCalledOff(message, state) || mayHaveIt === true);

export function statusOf(message: Standing, progress: Progress): MessageStatus {
  const { state, mayHaveIt } = progress;
  // An earlier doubt counts as an attempt under way.
  if (isCutShort(message, progress)) return state === 'sending' || mayHaveIt ? 'unknown' : 'skipped';
  if (isCalledOff(message, state)) return 'cancelled';
  if (message.stoppedBy !== null && state === 'waiting') return 'failed';
  return isPending(state) ? 'pending' : state;
}
