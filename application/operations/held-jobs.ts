import { emit } from '../../domain/kernel/aggregate.js';
import { pause as pauseSeries, series } from '../../domain/posts/series.js';
import { type JobRow, jobs } from '../../projections/delivery/jobs.js';
import { findAll } from '../../projections/kernel/page.js';
import { reactors } from '../../projections/kernel/reactors.js';
import { seriesRows } from '../../projections/posts/series.js';
import type { JobDefinition } from '../delivery/jobs/job-definition.js';
import { advanceSeries } from '../posts/series.js';
import type { App } from '../runtime/app.js';
import { execute } from '../runtime/streams.js';
import { holdSequences } from '../sequences/hold.js';
import { holdReactor } from './reactors.js';
import { projectUpTo } from './rebuild.js';

export interface HeldJob extends Pick<JobRow, 'id' | 'kind'> {
  /** How many the backup knows to have it. */
  sent?: number;
  resumePath: string;
}

const isUnfinished = ({ control, queue }: JobRow): boolean =>
  control === 'hold' || (control !== 'stop' && queue !== null);

/** The read models must hold the whole log, and do so again afterwards, so no sender finds a held job listed as due. */
export async function holdUnfinishedJobs(
  app: App,
  kinds: readonly JobDefinition[],
  onHeld: (job: HeldJob) => void,
): Promise<void> {
  await holdReactors(app, onHeld);
  await holdSeries(app, onHeld);
  for (const id of await holdSequences(app)) onHeld({ id, kind: 'sequence', resumePath: `/sequences/${id}/resume` });
  await projectUpTo(app, await app.log.head());
  for await (const rows of findAll(app.documents, jobs, { where: [], orderBy: 'id' })) {
    for (const { id, kind, counts } of rows.filter(isUnfinished)) {
      const hold = kinds.find((known) => known.kind === kind)?.hold;
      if (!hold) throw new Error(`Job ${id} is a ${kind}, which this Vestnik cannot hold. Upgrade Vestnik.`);
      const resumePath = await hold(app, id);
      if (resumePath) onHeld({ id, kind, sent: counts.sent, resumePath });
    }
  }
  await projectUpTo(app, await app.log.head());
}

/** The backup's place is behind whatever a reactor went on to do. */
async function holdReactors(app: App, onHeld: (job: HeldJob) => void): Promise<void> {
  for await (const rows of findAll(app.documents, reactors, { where: [], orderBy: 'id' })) {
    for (const { id } of rows) {
      await holdReactor(app, id);
      onHeld({ id, kind: 'reactor', resumePath: `/reactors/${id}/resume` });
    }
  }
}

/** A series is no job, but would make one for an occurrence that has gone out since the backup. */
async function holdSeries(app: App, onHeld: (job: HeldJob) => void): Promise<void> {
  for await (const rows of findAll(app.documents, seriesRows, { where: [], orderBy: 'id' })) {
    for (const { id, status, state } of rows) {
      if (status !== 'cancelled') {
        await execute(app, series, id, (now) => (now ? pauseSeries(now, app.clock.now()) : emit()));
        onHeld({ id, kind: 'series', resumePath: `/publications/${id}/resume` });
      }
      // An occurrence that was half made becomes a post now, to be held with the others.
      if (state.pending) await advanceSeries(app, id);
    }
  }
}
