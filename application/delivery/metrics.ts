import type { Metric, Metrics } from '../ports/observability.js';
import { type Stall, stallCodes } from './pacing/lane-status.js';

export const attemptsMetric: Metric = {
  name: 'vestnik_attempts_total',
  help: 'Attempts handed to a provider, by outcome',
  labels: ['lane', 'outcome'],
};

export const repeatsMetric: Metric = {
  name: 'vestnik_possible_duplicates_total',
  help: 'Attempts made after one that was in doubt',
  labels: ['lane'],
};

export const attemptSecondsMetric: Metric = {
  name: 'vestnik_attempt_duration_seconds',
  help: "The provider's round trip",
  labels: ['lane'],
  buckets: [0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10, 30],
};

const gauge = (name: string, help: string): Metric => ({ name: `vestnik_lane_${name}`, help, labels: ['lane'] });

export const laneUpMetric = gauge('up', '0 while the provider cannot be reached or refuses the credentials');
export const laneWaitMetric = gauge('wait_seconds', 'What is left of a wait that the provider imposed');
export const laneRateMetric = gauge('rate', 'The pace allowed now, in messages a second');
export const laneJobsMetric = gauge('jobs', 'Jobs being sent by this process');
export const laneInFlightMetric = gauge('in_flight', 'Attempts recorded whose outcome is not');

export const laneStalledMetric: Metric = {
  name: 'vestnik_lane_stalled_seconds',
  help: 'How long due work has made no progress, once that is a minute or more',
  labels: ['lane', 'reason'],
};

/** Every reason is set, so that one which has passed goes back to zero. */
export function reportStall(metrics: Metrics, lane: string, stall: Stall | undefined): void {
  for (const reason of stallCodes) {
    metrics.set(laneStalledMetric, stall?.reason.code === reason ? stall.seconds : 0, { lane, reason });
  }
}
