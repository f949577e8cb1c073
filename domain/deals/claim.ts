import { type Aggregate, type Decision, emit } from '../kernel/aggregate.js';

interface DealClaim {
  dealId: string;
  /** How often a dead letter had freed the key before. */
  turn: number;
}

export type DealClaimEvent = { type: 'KeyClaimed' } & DealClaim;

/**
 * One stream for each idempotency key. It names the one deal in whose chat the key may be handled. Only the chat tells
 * whether it was, so a crash after the claim loses nothing.
 */
export const dealClaim: Aggregate<DealClaim | undefined, DealClaimEvent> = {
  prefix: 'claim',
  initial: undefined,
  evolve: (_, { dealId, turn }) => ({ dealId, turn }),
};

export const claimKey = (state: DealClaim | undefined, wanted: DealClaim): Decision<DealClaimEvent> =>
  state && state.turn >= wanted.turn ? emit() : emit({ type: 'KeyClaimed', ...wanted });
