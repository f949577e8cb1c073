import { broadcast, type BroadcastEvent } from '../../domain/broadcasts/broadcast.js';
import { type RollCall, rollCall } from '../../domain/broadcasts/roll-call.js';
import type { Collection } from '../kernel/collection.js';
import { type Change, projection, upsert } from '../kernel/projection.js';

export interface RollCallRow {
  /** The broadcast's. */
  id: string;
  started: boolean;
  /** The revision at which the broadcast stopped, for as long as it stays stopped. */
  stoppedAt: number | null;
  latest: RollCall | null;
  /** It has stopped midway, and its ledger does not name everyone yet. */
  due: boolean;
}

export const rollCalls: Collection<RollCallRow> = { name: 'rollCalls', fields: { due: 'boolean' }, indexes: [['due']] };

const change = (id: string, changes: Partial<RollCallRow>): Change =>
  upsert(rollCalls, id, (row) => {
    const next = { id, started: false, stoppedAt: null, latest: null, ...row, ...changes };
    const { started, stoppedAt, latest } = next;
    return { ...next, due: started && stoppedAt !== null && !latest?.final && stoppedAt > (latest?.revision ?? -1) };
  });

function changesOf(event: BroadcastEvent, revision: number): Partial<RollCallRow> | undefined {
  if (event.type === 'BroadcastStarted') return { started: true };
  if (event.type === 'BroadcastPaused' || event.type === 'BroadcastFailed') return { stoppedAt: revision };
  if (event.type === 'ApprovalRequested' && event.stops) return { stoppedAt: revision };
  // Format 1 did not say who cancelled. Such a broadcast ended long ago, and today's audience is not the one it had.
  if (event.type === 'BroadcastCancelled') return { stoppedAt: event.by ? revision : null };
  return event.type === 'BroadcastResumed' ? { stoppedAt: null } : undefined;
}

export const rollCallProjections = [
  projection(broadcast, {
    version: 'roll-calls-due-1',
    collections: [rollCalls],
    project(event, { id, revision }) {
      const changes = changesOf(event, revision);
      return changes ? [change(id, changes)] : [];
    },
  }),
  projection(rollCall, {
    version: 'roll-calls-1',
    collections: [rollCalls],
    project: (event, { id }) => [change(id, { latest: rollCall.evolve(undefined, event) })],
  }),
];
