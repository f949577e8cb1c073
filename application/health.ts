import type { App } from './app.js';
import { inspectLane, type LaneStatus } from './delivery/lane-status.js';
import { asError } from './ports/observability.js';

export interface Check {
  ok: boolean;
  /** The cause, when it is not ok. */
  detail?: string;
}

export interface Health {
  ready: boolean;
  checks: Record<string, Check>;
  lanes: Record<string, LaneStatus>;
}
