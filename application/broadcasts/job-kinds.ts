import { hold, reopenIfDone } from '../../domain/broadcasts/broadcast-rules.js';
import { holdAmendment } from '../amendments/hold.js';
import { amendmentJob } from '../amendments/job.js';
import type { JobDefinition } from '../delivery/jobs/job-definition.js';
import { record } from './decide.js';
import { broadcastJob } from './job.js';
import { locateBroadcastCopies } from './locate-copies.js';

export const broadcastJobKinds: JobDefinition[] = [
  {
    kind: 'broadcast',
    open: broadcastJob,
    async hold(app, id) {
      // A finished one with someone pending again would be reopened by the sender.
      await record(app, id, reopenIfDone);
      await record(app, id, (state, at) => hold(state, at));
      return `/broadcasts/${id}/resume`;
    },
  },
  {
    kind: 'broadcast-amendment',
    open: (app) => amendmentJob(app, locateBroadcastCopies(app)),
    hold: holdAmendment((id) => `/broadcasts/${id}`),
  },
];
