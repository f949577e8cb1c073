import type { JobRow } from '../../../projections/delivery/jobs.js';
import type { App } from '../../runtime/app.js';
import type { Lease } from '../../runtime/lease.js';
import type { Wakeup } from '../../runtime/wakeup.js';
import type { LaneLimits } from '../limits/lane-limits.js';
import type { OwnAttempts } from '../limits/own-attempts.js';
import type { Beat } from '../pacing/beat.js';
import type { LaneClock } from '../pacing/lane-clock.js';
import type { Lane } from '../pacing/lane.js';
import type { Judge } from './judge.js';
import type { StallWatch } from './stall-watch.js';

/** What all the jobs on a lane share while this process drives it. */
export interface Drive {
  app: App;
  lane: Lane;
  lease: Lease;
  laneClock: LaneClock;
  beat: Beat;
  limits: LaneLimits;
  ownAttempts: OwnAttempts;
  /** Runs that start together share one query. */
  rowOf: (job: string) => Promise<JobRow | undefined>;
  judge: Judge;
  stalls: StallWatch;
  /** Wakes the dispatchers: there may be something new to send. */
  work: Wakeup;
  /** Wakes the scheduler: a run has started, been served or ended, so there may be room for another. */
  room: Wakeup;
}
