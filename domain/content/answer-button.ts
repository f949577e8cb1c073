import { type Aggregate, type Decision, emit } from '../kernel/aggregate.js';
import type { FieldsToSet } from './telegram-content.js';

export interface ButtonEvent {
  type: 'ButtonStored';
  set: FieldsToSet;
}

/** What an answer button sets, which is too long for the button itself. Its id is a hash of that, so it never changes. */
export const storedButton: Aggregate<FieldsToSet | undefined, ButtonEvent> = {
  prefix: 'button',
  initial: undefined,
  evolve: (_, { set }) => set,
};

export const storeButton = (stored: FieldsToSet | undefined, set: FieldsToSet): Decision<ButtonEvent> =>
  stored ? emit() : emit({ type: 'ButtonStored', set });
