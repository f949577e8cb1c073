import { recallJob } from '../../domain/amendments/amendment.js';
import { ledger, ledgerId } from '../../projections/delivery/ledger.js';
import { idsOf } from '../people/same-person.js';
import type { App } from '../runtime/app.js';

/**
 * Those of the jobs whose copies a recall has deleted from this person's chat. The caller has checked its own right.
 */
export async function recalledFor(app: App, subscriberId: string, jobs: readonly string[]): Promise<Set<string>> {
  // Someone who was merged may have got a copy under each of their ids.
  const ids = await idsOf(app, subscriberId);
  const rows = await app.documents.getMany(
    ledger,
    jobs.flatMap((job) => ids.flatMap((id) => [ledgerId(job, id), ledgerId(recallJob(job), id)])),
  );
  const doneIn = (job: string): number => ids.filter((id) => rows.get(ledgerId(job, id))?.status === 'sent').length;
  return new Set(jobs.filter((job) => doneIn(job) > 0 && doneIn(recallJob(job)) === doneIn(job)));
}
