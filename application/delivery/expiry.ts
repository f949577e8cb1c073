import { expiry, type ExpiryEvent, want } from '../../domain/delivery/expiry.js';
import { streamOf } from '../../domain/kernel/aggregate.js';
import type { Refused } from '../../domain/kernel/result.js';
import { dayMs } from '../../domain/kernel/wall-clock.js';
import { activeAt, jobs } from '../../projections/delivery/jobs.js';
import type { App } from '../runtime/app.js';
import { execute } from '../runtime/streams.js';

/** Call before anything is made to rest on a job's ledger. It then does not expire meanwhile, unless it has already. */
export async function keepLedger(app: App, id: string): Promise<Refused | undefined> {
  const [job, now] = [await app.documents.get(jobs, id), app.clock.now()];
  // Nothing expires within a day, so a recent job needs no event.
  if (job && !job.expired && activeAt(job) > now - dayMs / 2) return undefined;
  const wanted = await execute(app, expiry, id, (state) => want(state, now));
  return wanted.ok ? undefined : wanted;
}

/** Whether the job's ledger has expired. It asks the log, so read models that lag cannot hide that. */
export async function hasExpired({ log }: Pick<App, 'log'>, job: string): Promise<boolean> {
  const last = (await log.last(streamOf(expiry, job)))?.event as ExpiryEvent | undefined;
  return last !== undefined && last.type !== 'LedgerWanted';
}
