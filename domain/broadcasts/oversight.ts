import { type Decision, emit } from '../kernel/aggregate.js';
import { release, request } from './approval.js';
import { hold, holdForLostAuthor, isHeldForSuspension, isRunning } from './broadcast-rules.js';
import { type Broadcast, broadcast, type BroadcastEvent, isAwaitingApproval, needsNewApproval } from './broadcast.js';

/** What a leader's broadcast depends on outside its own stream. */
export interface Oversight {
  /** Whether the policy asks for approval. */
  approval: boolean;
  author: 'leading' | 'suspended' | 'gone';
}

/** For a broadcast that no leader wrote. */
export const unwatched: Oversight = { approval: false, author: 'leading' };

const lacksApproval = (state: Broadcast, needed: boolean): boolean =>
  isAwaitingApproval(state) || (needed && !state.approved);

/** Whether a copy may go out. The sender asks before each batch, so nothing rests on the reactor being up to date. */
export const isCleared = (state: Broadcast, { approval, author }: Oversight): boolean =>
  author === 'leading' && !lacksApproval(state, approval);

const eventsOf = (decision: Decision<BroadcastEvent>): BroadcastEvent[] => (decision.ok ? decision.value : []);

/**
 * Gives the `decided` events, and after them whatever brings the broadcast into line: it is held while its author may
 * not send or it lacks approval, and goes on once that is over. Every command ends with this, so none can forget it.
 */
export function oversee(
  before: Broadcast | undefined,
  decided: BroadcastEvent[],
  { approval, author }: Oversight,
  at: number,
): Decision<BroadcastEvent> {
  const steps: ((state: Broadcast) => BroadcastEvent[] | false)[] = [
    (state) => isAwaitingApproval(state) && !approval && author === 'leading' && release(state, 'ApprovalWaived', at),
    (state) => isHeldForSuspension(state) && author !== 'suspended' && [{ type: 'BroadcastResumed', at }],
    (state) => author === 'gone' && eventsOf(holdForLostAuthor(state, at)),
    (state) => author === 'suspended' && eventsOf(hold(state, at, { code: 'author-suspended' })),
    (state) => {
      // What administrators were shown is no longer what they would approve.
      const isOutdated = isAwaitingApproval(state) && decided.some(needsNewApproval);
      return (isOutdated || (isRunning(state) && lacksApproval(state, approval))) && [request(state, at)];
    },
  ];
  const events = [...decided];
  for (const step of steps) {
    const state = events.reduce(broadcast.evolve, before);
    events.push(...((state && step(state)) || []));
  }
  return emit(...events);
}
