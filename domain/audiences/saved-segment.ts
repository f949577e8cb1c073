import { type Aggregate, type Decision, emit } from '../kernel/aggregate.js';
import type { Segment } from './audience.js';

export interface SavedSegment {
  name: string;
  /** Other saved segments in it are only named, so it follows their changes. */
  segment: Segment;
  updatedAt: number;
}

export type SavedSegmentEvent =
  { type: 'SegmentSaved'; name: string; segment: Segment; at: number } | { type: 'SegmentDeleted' };

type State = SavedSegment | undefined;

export const savedSegment: Aggregate<State, SavedSegmentEvent> = {
  prefix: 'segment',
  initial: undefined,
  evolve: (_, event) =>
    event.type === 'SegmentSaved' ? { name: event.name, segment: event.segment, updatedAt: event.at } : undefined,
};

export const save = (state: State, name: string, segment: Segment, at: number): Decision<SavedSegmentEvent> =>
  JSON.stringify(state?.segment) === JSON.stringify(segment)
    ? emit()
    : emit({ type: 'SegmentSaved', name, segment, at });

export const remove = (state: State): Decision<SavedSegmentEvent> =>
  state ? emit({ type: 'SegmentDeleted' }) : emit();
