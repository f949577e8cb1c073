import type { Segment } from './audience.js';

/** A button of the wizard's first step: `bc:seg:<key>`, or with `days`, `bc:seg:<key>:<days>`. */
export interface SegmentPreset {
  key: string;
  title: { ru: string; en: string };
  /** Absent for the whole structure. */
  segment?: Segment;
  /** Periods of inactivity for the leader to choose from. */
  days?: number[];
}
