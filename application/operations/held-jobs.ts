import { emit } from '../../domain/aggregate.js';
import { amendment, failAmendment, parseAmendmentJob } from '../../domain/amendment.js';
import { pause, reopen } from '../../domain/broadcast.js';
import { type JobRow, jobs } from '../../projections/jobs.js';
import { findAll } from '../../projections/page.js';
import type { App } from '../app.js';
import { record } from '../broadcasts/commands.js';
import { execute } from '../streams.js';

interface Holdable {
  /** Keeps the job from sending until the operator says so. Safe to repeat. */
  hold: (app: App, id: string) => Promise<void>;
  /** The request with which the operator lets it go on. */
  resumeWith: (id: string) => string;
}

/** By the job's kind. A kind that is missing here fails a restore, sooner than let it send. */
const holdable: Readonly<Record<string, Holdable>> = {
  broadcast: {
    async hold(app, id) {
      // A finished one with someone pending again would be reopened by the sender.
      await record(app, id, (state, at) => (state.status === 'done' ? reopen(state, at) : emit()));
      await record(app, id, (state, at) => (state.status === 'failed' ? emit() : pause(state, at)));
    },
    resumeWith: (id) => `POST /api/v1/broadcasts/${id}/resume`,
  },
  // A correction that went on could overwrite one that was made after the backup.
  'broadcast-amendment': {
    async hold(app, id) {
      await execute(app, amendment, id, (state) => failAmendment(state, 'Held after a restore'));
    },
    resumeWith(id) {
      const { source, version } = parseAmendmentJob(id);
      return `POST /api/v1/broadcasts/${source}/${version === undefined ? 'recall' : 'correct'}`;
    },
  },
};

export interface HeldJob extends Pick<JobRow, 'id' | 'kind'> {
  /** How many the backup knows to have it. */
  sent: number;
  resumeWith: string;
}

const isUnfinished = ({ control, queue }: JobRow): boolean =>
  control === 'hold' || (control !== 'stop' && queue !== null);

/** The read models must hold the whole log. */
export async function holdUnfinishedJobs(app: App, onHeld: (job: HeldJob) => void): Promise<void> {
  for await (const rows of findAll(app.documents, jobs, { where: [], orderBy: 'id' })) {
    for (const { id, kind, counts } of rows.filter(isUnfinished)) {
      const way = holdable[kind];
      if (!way) throw new Error(`Job ${id} is a ${kind}, which this Vestnik cannot hold. Upgrade Vestnik.`);
      await way.hold(app, id);
      onHeld({ id, kind, sent: counts.sent, resumeWith: way.resumeWith(id) });
    }
  }
}
