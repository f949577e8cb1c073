import { type Decision, emit } from './aggregate.js';

export type LaneEvent = { type: 'WaitImposed'; until: number };

/** Only the newest event matters, so the stream is never folded. */
export const laneCategory = { category: 'lane' };

export const imposeWait = (waitUntil: number, until: number): Decision<LaneEvent> =>
  until > waitUntil ? emit({ type: 'WaitImposed', until }) : emit();
