import { type Aggregate, type Decision, emit } from '../kernel/aggregate.js';
import type { ReasonCode } from '../kernel/reason.js';

/** How many of a broadcast's audience were never planned, for each reason. */
export type LeftOut = Partial<Record<ReasonCode, number>>;

/** An account of a broadcast's whole audience, taken when sending stops or ends. Everyone is listed or left out. */
export interface RollCall {
  /** How many its ledger names. */
  listed: number;
  leftOut: LeftOut;
  /** The revision of the broadcast's stream that it answers. */
  revision: number;
  /** Nobody more will be planned, so later changes to people must not alter the account. */
  final: boolean;
}

export type RollCalled = { type: 'RollCalled'; at: number } & RollCall;

/** One stream for each broadcast, under the broadcast's id. */
export const rollCall: Aggregate<RollCall | undefined, RollCalled> = {
  prefix: 'rollcall',
  initial: undefined,
  evolve: (_, { listed, leftOut, revision, final }) => ({ listed, leftOut, revision, final }),
};

export const recordRollCall = (state: RollCall | undefined, taken: RollCall, at: number): Decision<RollCalled> =>
  state?.final ? emit() : emit({ type: 'RollCalled', ...taken, at });
