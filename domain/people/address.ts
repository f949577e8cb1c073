import { type Aggregate, type Decision, emit } from '../kernel/aggregate.js';
import { refuse, type Refused } from '../kernel/result.js';
import { type AddressKind, addressOf, type SubscriberState } from './subscriber.js';

/**
 * An address is claimed here first, then confirmed by the subscriber's own stream. A claim is good for one `turn`, the
 * subscriber's next change of that kind of address. So the one append that changes an address also releases the old
 * one and every rival claim, and no crash can leave a release half done.
 */
interface Claim {
  subscriberId: string;
  turn: number;
}

/** Format 1 did not record which of the two it was. */
export type DeathCause = 'bounce' | 'complaint';

export type AddressEvent =
  | ({ type: 'AddressClaimed' } & Claim)
  /** With `deadSince`, the address bounced or its owner complained. Without it, its owner was erased. */
  | { type: 'AddressSuppressed'; deadSince?: number; cause?: DeathCause }
  | { type: 'AddressRevived'; at: number };

export interface AddressState {
  claim?: Claim;
  /** Nobody may be given it. */
  suppressed: boolean;
  /** Anyone may be given it, and is unreachable there. */
  deadSince?: number;
  cause?: DeathCause;
}

export interface Address {
  kind: AddressKind;
  value: string;
}

/** `unconfirmed`: its writer crashed, or is still at work. It is completed under the claimed id, never taken over. */
export type Standing = 'free' | 'unconfirmed' | 'held' | 'suppressed';

export const address: Aggregate<AddressState, AddressEvent> = {
  prefix: 'address',
  initial: { suppressed: false },
  evolve(state, event) {
    if (event.type === 'AddressClaimed') {
      return { ...state, claim: { subscriberId: event.subscriberId, turn: event.turn }, suppressed: false };
    }
    if (event.type === 'AddressRevived') return { claim: state.claim, suppressed: state.suppressed };
    const { deadSince, cause } = event;
    return deadSince === undefined ? { ...state, suppressed: true } : { ...state, deadSince, cause };
  },
};

export const turnOf = (state: SubscriberState, kind: AddressKind): number =>
  typeof state === 'object' ? state.addressHistory[kind].length : 0;

/** `claimant` must have been read after `state`. */
export function standingOf({ kind, value }: Address, state: AddressState, claimant: SubscriberState): Standing {
  if (claimant === 'erased') return 'suppressed';
  // An erased person's former address may be someone else's by now, and stays theirs while they keep it.
  if (claimant && addressOf(claimant, kind) === value) return 'held';
  if (state.claim?.turn === turnOf(claimant, kind)) return 'unconfirmed';
  return state.suppressed ? 'suppressed' : 'free';
}

/** A complaint is recorded even after a bounce, because only a bounce can be lifted. */
export function declareDead(state: AddressState, cause: DeathCause, at: number): Decision<AddressEvent> {
  const news = state.deadSince === undefined || (cause === 'complaint' && state.cause !== cause);
  return news ? emit({ type: 'AddressSuppressed', deadSince: state.deadSince ?? at, cause }) : emit();
}

export const cameFromComplaint = (): Refused =>
  refuse(
    'conflict',
    'suppressed-by-complaint',
    'The owner of this address complained of a mail, so it stays suppressed',
  );

export function revive(state: AddressState, at: number): Decision<AddressEvent> {
  if (state.cause === 'complaint') return cameFromComplaint();
  return state.deadSince === undefined ? emit() : emit({ type: 'AddressRevived', at });
}

export const suppress = (state: AddressState): Decision<AddressEvent> =>
  state.suppressed ? emit() : emit({ type: 'AddressSuppressed' });
