import { reply } from '../../../domain/conversations/reply.js';
import { delivery, type DeliveryEvent, parseChunkId } from '../../../domain/delivery/delivery.js';
import { evolveTarget, moveOf, planned, type Target, type TargetEvent } from '../../../domain/delivery/target.js';
import { parseStream, streamOf } from '../../../domain/kernel/aggregate.js';
import { message } from '../../../domain/messages/message.js';
import { type JobRow, jobs } from '../../../projections/delivery/jobs.js';
import { ledger, ledgerId, type LedgerRow, recipientStatuses } from '../../../projections/delivery/ledger.js';
import type { Documents } from '../../../projections/kernel/collection.js';
import { findAll } from '../../../projections/kernel/page.js';
import { hasExpired } from '../../delivery/expiry.js';
import type { RecordedEvent } from '../../ports/event-log.js';
import type { App } from '../../runtime/app.js';
import { isMarker } from '../erased.js';
import type { VerifyOptions } from './options.js';

type Targets = Map<string, Pick<LedgerRow, 'chunk' | 'target'>>;

interface Step extends Pick<RecordedEvent, 'stream' | 'revision'> {
  job: string;
  chunk: number;
  event: DeliveryEvent;
  ids: readonly string[];
}

const stepsIn = (events: readonly RecordedEvent[]): Step[] =>
  events.flatMap(({ stream, revision, event: stored }) => {
    const { prefix, id } = parseStream(stream);
    if (prefix !== delivery.prefix) return [];
    const event = stored as DeliveryEvent;
    const { job, number } = parseChunkId(id);
    const ids = event.type === 'TargetsPlanned' ? event.targets : moveOf(event).targets;
    return [{ stream, revision, job, chunk: number, event, ids }];
  });

/** The targets that these events touch, read before the events are projected. */
export const targetsBefore = (scratch: Documents, events: readonly RecordedEvent[]): Promise<Targets> =>
  scratch.getMany(ledger, [...new Set(stepsIn(events).flatMap(({ job, ids }) => ids.map((id) => ledgerId(job, id))))]);

/** Call once the events are projected, since they may have created their job. */
export async function checkMoves(
  app: App,
  events: readonly RecordedEvent[],
  targets: Targets,
  { scratch, report }: VerifyOptions,
): Promise<void> {
  const steps = stepsIn(events);
  const jobRows = await scratch.getMany(jobs, [...new Set(steps.map(({ job }) => job))]);
  for (const { stream, revision, job, chunk, event, ids } of steps) {
    const complain = (problem: string): void => report(`stream ${stream}, revision ${revision}: ${problem}`);
    if (revision === 0 && !jobRows.has(job) && !(await isCutJob(app, job))) complain(`there is no job ${job}`);
    for (const id of ids) {
      if (jobRows.get(job)?.expired) continue;
      const known = targets.get(ledgerId(job, id));
      if (event.type === 'TargetsPlanned') {
        if (known) complain(`${id} is planned twice in this job`);
        targets.set(ledgerId(job, id), { chunk, target: planned(id) });
      } else if (known?.chunk === chunk) {
        const breach = breachOf(known.target, event, jobRows.get(job));
        if (breach) complain(`${id} ${breach}`);
        targets.set(ledgerId(job, id), { chunk, target: evolveTarget(known.target, event) });
      } else complain(`${event.type} names ${id}, who was not planned in this stream`);
    }
  }
}

/** The job of an erased message or reply appears only with its marker, further on in the log. That of an expired one is gone. */
async function isCutJob(app: App, job: string): Promise<boolean> {
  const lasts = await Promise.all([message, reply].map((kind) => app.storedLog.last(streamOf(kind, job))));
  return lasts.some((last) => isMarker(last?.event)) || hasExpired(app, job);
}

function breachOf(target: Target, event: TargetEvent, job: JobRow | undefined): string | undefined {
  const { state, doubts = 0, forgiven = 0 } = target;
  const { from = state } = moveOf(event);
  if (event.type === 'AttemptsStarted') {
    if (state === 'sent' || state === 'sending')
      return `is sent to again while ${state}, and the repeat is not flagged`;
    // An operator's decision to resend clears both counts.
    if (job?.onUnknown === 'hold' && doubts + forgiven > 0)
      return 'is repeated after a doubt, though the job says hold';
  }
  return from === state ? undefined : `is ${state}, but ${event.type} needs ${from}`;
}

export async function checkJobs({ scratch, report }: VerifyOptions): Promise<void> {
  for await (const rows of findAll(scratch, jobs, { where: [], orderBy: 'id' })) {
    for (const { id, kind, control, counts, requeues } of rows.filter(({ cut }) => !cut)) {
      const counted = { ...counts, pending: counts.waiting + counts.sending };
      // A retry makes its recipients pending first and reopens the job next, so the log may end between the two.
      if (control === 'finished' && counted.pending > 0 && requeues === 0) {
        report(`job ${id}: the ${kind} is done with ${counted.pending} still pending`);
      }
      for (const status of recipientStatuses) {
        const listed = await scratch.count(ledger, [
          { field: 'job', eq: id },
          { field: 'status', eq: status },
        ]);
        if (listed !== counted[status]) {
          report(`job ${id}: it counts ${counted[status]} ${status}, and its ledger lists ${listed}`);
        }
      }
    }
  }
}
