import { type BackCountEvent, backCountStream, type EarlierCopy } from '../../../domain/delivery/back-count.js';
import { isLimited, windowMsOf } from '../../../domain/delivery/limits.js';
import { streamOf } from '../../../domain/kernel/aggregate.js';
import type { Cap } from '../../../domain/policy/policy.js';
import { jobs } from '../../../projections/delivery/jobs.js';
import { ledger } from '../../../projections/delivery/ledger.js';
import { findAll } from '../../../projections/kernel/page.js';
import { noStream } from '../../ports/event-log.js';
import type { Drive } from '../jobs/drive.js';
import type { JobKinds } from '../jobs/scheduler.js';

const copiesPerEvent = 500;

/** The copies that limited jobs may have delivered after `since`, in lots. */
async function* copiesSince({ app, lane }: Drive, kinds: JobKinds, since: number): AsyncGenerator<EarlierCopy[]> {
  const { documents } = app;
  const lot: EarlierCopy[] = [];
  for await (const page of findAll(documents, jobs, {
    where: [{ field: 'lane', eq: lane.id }],
    orderBy: 'changeKey',
  })) {
    for (const job of page) {
      if (job.triedAt <= since || !isLimited(await kinds[job.kind]?.categoryOf?.(job))) continue;
      for await (const rows of findAll(documents, ledger, {
        where: [{ field: 'job', eq: job.id }],
        orderBy: 'order',
      })) {
        for (const { target } of rows) {
          // The time of a copy in doubt is not kept, and is no later than its job's last attempt.
          const { id, state, mayHaveIt, sentAt = job.triedAt } = target;
          if ((mayHaveIt ?? (state === 'sent' || state === 'sending')) && sentAt > since)
            lot.push([job.id, id, sentAt]);
        }
        if (lot.length >= copiesPerEvent) yield lot.splice(0);
        // An embedded store would never give way by itself.
        await app.clock.sleep(0);
      }
    }
    await app.clock.sleep(0);
  }
  if (lot.length > 0) yield lot;
}

/**
 * Counts the copies that went within the cap's window before it was set, once. False when it was interrupted, and must
 * be asked again.
 */
export async function countBack(drive: Drive, kinds: JobKinds, cap: Cap, capSetAt: number): Promise<boolean> {
  const { app, lane, lease, limits } = drive;
  const { readModels } = app;
  const stream = streamOf(backCountStream, lane.id);
  const last = await app.log.last(stream);
  const done = last?.event as BackCountEvent | undefined;
  if (done?.type === 'CountedBack' && done.capSetAt === capSetAt && done.hours >= cap.hours) return true;

  let revision = last?.revision ?? noStream;
  const epoch = await readModels.epoch();

  /** Waiting for the read models keeps this from getting so far ahead of them that other sending would stand still. */
  async function record(event: BackCountEvent): Promise<boolean> {
    if (lease.signal.aborted || (await readModels.epoch()) !== epoch) return false;
    const appended = await app.log.append(stream, revision, [{ id: app.random.uuid(), event }]);
    if (appended.conflict) return false;
    revision = appended.revision;
    await readModels.catchUp();
    return true;
  }

  // Runs from before the cap are being stopped. Their attempts hold no place, and could give none back if they failed.
  await Promise.all([...limits.runs].flatMap(([ended, under]) => (under === limits.now() ? [] : [ended])));
  await readModels.catchUp();
  for await (const copies of copiesSince(drive, kinds, app.clock.now() - windowMsOf(cap))) {
    if (!(await record({ type: 'EarlierCopiesCounted', copies }))) return false;
  }
  return record({ type: 'CountedBack', capSetAt, hours: cap.hours });
}
