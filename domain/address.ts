import { type Aggregate, type Decision, emit } from './aggregate.js';
import { type AddressKind, addressOf, type SubscriberState } from './subscriber.js';

/**
 * An address is claimed here first, then confirmed by the subscriber's own stream. A claim is good for one `turn`, the
 * subscriber's next change of that kind of address. So the one append that changes an address also releases the old
 * one and every rival claim, and no crash can leave a release half done.
 */
export interface Claim {
  subscriberId: string;
  turn: number;
}

export type AddressEvent = ({ type: 'AddressClaimed' } & Claim) | { type: 'AddressSuppressed' };

export interface AddressState {
  claim?: Claim;
  suppressed: boolean;
}

export interface Address {
  kind: AddressKind;
  value: string;
}

/** `unconfirmed`: its writer crashed, or is still at work. It is completed under the claimed id, never taken over. */
export type Standing = 'free' | 'unconfirmed' | 'held' | 'suppressed';

export const address: Aggregate<AddressState, AddressEvent> = {
  category: 'address',
  initial: { suppressed: false },
  evolve: (state, event) =>
    event.type === 'AddressClaimed'
      ? { claim: { subscriberId: event.subscriberId, turn: event.turn }, suppressed: false }
      : { ...state, suppressed: true },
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

export const suppress = (state: AddressState): Decision<AddressEvent> =>
  state.suppressed ? emit() : emit({ type: 'AddressSuppressed' });
