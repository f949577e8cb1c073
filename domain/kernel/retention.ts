import { type Aggregate, type Decision, emit } from './aggregate.js';

/**
 * Retention works in rounds. It sums up what is old, seals the round, and then deletes the streams that were summed up.
 * A round that a crash cut short goes on from its newest event.
 */
const steps = ['RoundBegun', 'RoundSealed', 'RoundFinished'] as const;

export interface RetentionEvent {
  type: (typeof steps)[number];
}

export type RoundState = RetentionEvent['type'];

export const retention: Aggregate<RoundState, RetentionEvent> = {
  prefix: 'retention',
  initial: 'RoundFinished',
  evolve: (_, { type }) => type,
};

export const retentionId = 'all';

export const eventsInRound = steps.length;

/** Takes a step if it is the next one. */
export const advanceRound = (state: RoundState, type: RoundState): Decision<RetentionEvent> =>
  steps[(steps.indexOf(state) + 1) % steps.length] === type ? emit({ type }) : emit();
