import type { BounceClass } from '../../domain/delivery/bounce.js';
import type { Collection } from '../kernel/collection.js';

/** All count people, but for the two kinds of clicks. */
export type Counter =
  | 'sent'
  | 'opened'
  | 'clicked'
  | 'bounced'
  | 'unsubscribed'
  | 'complained'
  | 'replied'
  | 'clicks'
  | 'machineOpened'
  | 'machineClicks'
  | BounceClass;

export type Tally = Partial<Record<Counter, number>>;

export interface TallyRow {
  id: string;
  tally: Tally;
}

/** A job's totals, under its id. Every answer about a broadcast shows them, so they do not wait for reporting. */
export const tallies: Collection<TallyRow> = { name: 'tallies', fields: {}, indexes: [] };
