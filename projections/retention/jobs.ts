import { expiry, type JobSummary, type Origin } from '../../domain/delivery/expiry.js';
import { sendings } from '../broadcasts/sendings.js';
import { assets } from '../content/library.js';
import { chunks } from '../delivery/chunks.js';
import { deferredTargets } from '../delivery/deferred-targets.js';
import { failurePrefix, failures } from '../delivery/failures.js';
import { expireJob, jobs } from '../delivery/jobs.js';
import { ledger, ledgerOrder } from '../delivery/ledger.js';
import { paces } from '../delivery/pace.js';
import { tallies } from '../delivery/tallies.js';
import { pollCopies, pollResults } from '../engagement/polls.js';
import { breakdowns } from '../engagement/statistics.js';
import type { Collection, Condition, Row } from '../kernel/collection.js';
import { type Change, projection, type Removal, remove, update, upsert } from '../kernel/projection.js';
import { messages } from '../messages/messages.js';
import { messageStatusRows } from '../messages/statuses.js';
import { expiredOrigins } from '../reports/origins.js';

// A rebuild may have met all of a job's deleted events, some or none. So these never add to a row: they replace it.

/** The rows whose ids are the job's, a slash and more. */
export const under = (job: string): Condition => ({ field: 'id', gt: `${job}/`, lt: `${job}0` });

const removeRow = (collection: Collection, id: string): Removal => remove(collection, { field: 'id', eq: id });

const replace = <R extends Row>(
  collection: Collection<R>,
  id: string,
  row: Omit<R, 'id'> | undefined,
): Change | Removal => (row ? upsert(collection, id, () => ({ id, ...row }) as R) : removeRow(collection, id));

const byTarget = [ledger, chunks, deferredTargets, pollCopies];
const byJob = [jobs, tallies, pollResults];

export const sendingCollections: Collection[] = [...byTarget, ...byJob];
export const reportingCollections: Collection[] = [paces, messageStatusRows, failures, breakdowns, expiredOrigins];

/** For a job of one target, of which no row stays. */
export const withoutSendingRows = (job: string): Removal[] => [
  ...byTarget.map((collection) => remove(collection, { field: 'job', eq: job })),
  ...byJob.map((collection) => removeRow(collection, job)),
];

export const withoutReportingRows = (job: string, origin: Origin): (Change | Removal)[] => [
  replace(expiredOrigins, job, origin),
  removeRow(paces, job),
  removeRow(messageStatusRows, job),
  removeRow(failures, `${failurePrefix(job)}0`),
  remove(breakdowns, under(job)),
];

export const expiredJobProjection = projection(expiry, {
  version: 'expired-jobs-1',
  collections: [...sendingCollections, messages, assets],
  project(event, { id }) {
    switch (event.type) {
      case 'LedgerWanted':
        return [];
      case 'FileExpired':
        return [removeRow(assets, id)];
      case 'MessageExpired':
        return [removeRow(messages, id), ...withoutSendingRows(id)];
      case 'BroadcastExpired':
        return event.jobs.flatMap(({ job, tally, votes, ...summary }) => [
          expireJob(job, summary, event.at),
          replace(tallies, job, tally && { tally }),
          replace(pollResults, job, votes && { votes }),
        ]);
      case 'LedgerShortened': {
        const [ofJob, lt] = [{ field: 'job', eq: event.job }, event.beforeChunk];
        return [
          remove(ledger, ofJob, { field: 'order', lt: ledgerOrder(lt, 0) }),
          remove(chunks, ofJob, { field: 'number', lt }),
          remove(deferredTargets, ofJob, { field: 'chunk', lt }),
          remove(pollCopies, ofJob, { field: 'chunk', lt }),
        ];
      }
    }
  },
});

function reportsOf({ job, ...summary }: JobSummary): (Change | Removal)[] {
  const groups = summary.failures.map((failure) => ({ ...failure, targets: [] }));
  return [
    update(sendings, job, { unknown: 0, hasUnknown: false }),
    removeRow(messageStatusRows, job),
    replace(paces, job, summary.pace),
    remove(failures, under(job)),
    replace(failures, `${failurePrefix(job)}all`, { groups }),
    remove(breakdowns, under(job)),
    ...Object.entries(summary.breakdowns).map(([key, tally]) => replace(breakdowns, `${job}/${key}`, { tally })),
  ];
}

export const expiredReportsProjection = projection(expiry, {
  version: 'expired-reports-1',
  collections: [...reportingCollections, sendings],
  project(event, { id }) {
    if (event.type === 'MessageExpired') return withoutReportingRows(id, event.origin);
    return event.type === 'BroadcastExpired' ? event.jobs.flatMap(reportsOf) : [];
  },
});
