import { type DeferralEvent, deferralStream } from '../../domain/delivery/deferral.js';
import type { Projection } from '../kernel/projection.js';
import { changeJob, jobs } from './jobs.js';

export const deferralProjection: Projection = {
  version: 'deferrals-2',
  prefix: deferralStream.prefix,
  collections: [jobs],
  project(event, { id }) {
    const { until, requeues, under } = event as DeferralEvent;
    return [
      changeJob(id, (job) => (job.requeues === requeues ? { resumesAt: until, deferredUnder: under ?? null } : {})),
    ];
  },
};
