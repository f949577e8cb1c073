import type { BroadcastEvent } from './broadcast.js';

/** What someone can do to a broadcast, as its history and the audit trail name it. */
export const broadcastActs = {
  BroadcastDrafted: 'broadcast.drafted',
  BroadcastScheduled: 'broadcast.scheduled',
  BroadcastChanged: 'broadcast.changed',
  ApprovalRequested: 'broadcast.approval-requested',
  BroadcastApproved: 'broadcast.approved',
  BroadcastRejected: 'broadcast.rejected',
  BroadcastPaused: 'broadcast.paused',
  BroadcastResumed: 'broadcast.resumed',
  BroadcastCancelled: 'broadcast.cancelled',
  BroadcastRecalled: 'broadcast.recalled',
  BroadcastCorrected: 'broadcast.corrected',
} as const satisfies Partial<Record<BroadcastEvent['type'], string>>;

export type BroadcastAct = (typeof broadcastActs)[keyof typeof broadcastActs];

export const actOf = ({ type }: BroadcastEvent): BroadcastAct | undefined =>
  (broadcastActs as Partial<Record<BroadcastEvent['type'], BroadcastAct>>)[type];
