import type { JobSummary, KeptAct, Origin } from '../../domain/delivery/expiry.js';
import { subscriber } from '../../domain/people/subscriber.js';
import { auditTrail } from '../../projections/audit/trail.js';
import { activeAt, type JobRow } from '../../projections/delivery/jobs.js';
import { ledger, repeatedIn } from '../../projections/delivery/ledger.js';
import { paces } from '../../projections/delivery/pace.js';
import { tallies } from '../../projections/delivery/tallies.js';
import { pollResults } from '../../projections/engagement/polls.js';
import { breakdowns } from '../../projections/engagement/statistics.js';
import { findAll } from '../../projections/kernel/page.js';
import { under } from '../../projections/retention/jobs.js';
import { failuresOf } from '../broadcasts/ledger-reports.js';
import { eventsOf } from '../people/history.js';
import type { App } from '../runtime/app.js';

/** Nobody is pending or unknown, and nothing has been tried since `cutoff`. */
export const isAtRest = (job: JobRow, cutoff: number): boolean =>
  job.queue === null && job.counts.waiting + job.counts.sending + job.counts.unknown === 0 && activeAt(job) < cutoff;

export const originOf = ({ lane, account, dueAt }: JobRow): Origin => ({ lane, account, dueAt });

export async function summaryOf(app: App, { id: job, counts, chunks, triedAt }: JobRow): Promise<JobSummary> {
  const { documents } = app;
  const pace = await documents.get(paces, job);
  const byKey: JobSummary['breakdowns'] = {};
  for await (const rows of findAll(documents, breakdowns, { where: [under(job)], orderBy: 'id' })) {
    for (const { id, tally } of rows) byKey[id.slice(job.length + 1)] = tally;
  }
  return {
    job,
    counts,
    chunks,
    triedAt,
    possibleDuplicates: await documents.count(ledger, repeatedIn(job)),
    inDoubt: await documents.count(ledger, [{ field: 'doubtedIn', eq: job }]),
    failures: await failuresOf(app, { id: job, status: 'done', unlisted: 0 }),
    pace: pace && { from: pace.from, spanMs: pace.spanMs, sent: pace.sent },
    tally: (await documents.get(tallies, job))?.tally,
    breakdowns: byKey,
    votes: (await documents.get(pollResults, job))?.votes,
  };
}

/** Those whose own stream does not tell of their complaint about this job. */
export async function complainersIn(app: App, job: string): Promise<{ complainers?: string[] }> {
  if (!(await app.documents.get(tallies, job))?.tally.complained) return {};
  const complainers: string[] = [];
  for await (const rows of findAll(app.documents, ledger, { where: [{ field: 'job', eq: job }], orderBy: 'order' })) {
    for (const { target } of rows.filter(({ complainedAt }) => complainedAt !== undefined)) {
      const events = await eventsOf(app, subscriber, target.id);
      const isTold = events.some(
        (event) => event.type === 'SubscriberUnreachable' && event.reason.code === 'complained',
      );
      if (!isTold) complainers.push(target.id);
    }
    await app.clock.sleep(0);
  }
  return complainers.length > 0 ? { complainers } : {};
}

/** The audit trail's lines that come from one stream. */
export async function actsIn({ documents }: App, stream: string): Promise<KeptAct[]> {
  const acts: KeptAct[] = [];
  for await (const rows of findAll(documents, auditTrail, { where: [under(stream)], orderBy: 'id' })) {
    for (const { id, action, by, at } of rows) {
      if (action && by && at !== undefined)
        acts.push({ revision: Number(id.slice(stream.length + 1)), action, by, at });
    }
  }
  return acts;
}
