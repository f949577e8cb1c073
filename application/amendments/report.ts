import {
  type Amended,
  amendment,
  correctionJob,
  recallJob,
  resumeAmendment,
  retryCopies,
  standingCorrection,
} from '../../domain/amendments/amendment.js';
import { chunkId, delivery } from '../../domain/delivery/delivery.js';
import type { Reason } from '../../domain/kernel/reason.js';
import { jobs, type Stats, statsOf } from '../../projections/delivery/jobs.js';
import { ledger } from '../../projections/delivery/ledger.js';
import { findAll } from '../../projections/kernel/page.js';
import type { App } from '../runtime/app.js';
import { execute } from '../runtime/streams.js';

export interface AmendmentReport {
  /** The job, whose ledger says which copies could not be amended, and why. */
  job: string;
  /** `superseded`: a recall came before this correction had finished. */
  status: 'running' | 'done' | 'failed' | 'superseded';
  reason: Reason | null;
  /** `sent` counts the copies deleted or edited. */
  stats: Stats;
  /** People who may have a copy whose id is not known, which nothing can delete or edit. */
  inDoubt: number;
}

export interface Amendments {
  recall: AmendmentReport | null;
  correction: AmendmentReport | null;
}

/** It has stopped or ended with copies that asking again may still reach, as when the bot has regained a right. */
export const leftCopies = (report: AmendmentReport | null): boolean =>
  report?.status === 'failed' || (report?.status === 'done' && report.stats.failed + report.stats.unknown > 0);

export async function amendmentsOf(app: App, source: string, state: Amended): Promise<Amendments> {
  const { recalled, correctedTo, correctedAfterRecall } = state;
  const recall = recalled ? await report(app, source, recallJob(source)) : null;
  const deleted = correctedAfterRecall ? recall?.stats.sent : 0;
  return {
    recall,
    correction:
      correctedTo === undefined ? null : await report(app, source, correctionJob(source, correctedTo), deleted),
  };
}

/** `deleted` is how many of the sent copies were gone before it was asked for. */
async function report({ documents }: App, source: string, id: string, deleted = 0): Promise<AmendmentReport> {
  const [job, sourceJob, doubted] = await Promise.all([
    documents.get(jobs, id),
    documents.get(jobs, source),
    documents.count(ledger, [{ field: 'doubtedIn', eq: source }]),
  ]);
  const inDoubt = sourceJob?.expired?.inDoubt ?? doubted;
  const stats = statsOf(job, (sourceJob?.counts.sent ?? 0) - deleted, job?.control === 'stop');
  const finished = job?.cursor === null && stats.pending + stats.skipped === 0;
  const stopped = job?.control === 'hold' ? 'failed' : job?.control === 'stop' ? 'superseded' : undefined;
  return { job: id, status: finished ? 'done' : (stopped ?? 'running'), reason: job?.cause ?? null, stats, inDoubt };
}

/**
 * Asking for the same amendment again resumes one that has stopped, and tries once more the copies that one which has
 * ended could not amend. True if there was something to do.
 */
export async function resumeIfFailed(app: App, source: string, asked: Amended): Promise<boolean> {
  const version = standingCorrection(asked);
  const recall = asked.recalled === true && (await resumeJob(app, recallJob(source)));
  const correction = version !== undefined && (await resumeJob(app, correctionJob(source, version)));
  return recall || correction;
}

async function resumeJob(app: App, job: string): Promise<boolean> {
  const resumed = await execute(app, amendment, job, resumeAmendment);
  let revived = resumed.ok && resumed.value.events.length > 0;
  if (revived || (await app.documents.get(jobs, job))?.queue === null) {
    const where = [
      { field: 'job', eq: job },
      { field: 'status', in: ['failed', 'unknown'] },
    ];
    for await (const rows of findAll(app.documents, ledger, { where, orderBy: 'order' })) {
      for (const number of new Set(rows.map(({ chunk }) => chunk)))
        await execute(app, delivery, chunkId(job, number), retryCopies);
      revived = true;
    }
  }
  if (revived) await app.readModels.catchUp();
  return revived;
}
