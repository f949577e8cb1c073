import { isSameSender, laneOf } from '../../domain/kernel/sender.js';
import { close, noteMessage, progress, request } from '../../domain/notices/progress.js';
import { broadcasts } from '../../projections/broadcasts/broadcasts.js';
import type { Failure } from '../../projections/delivery/failures.js';
import { jobs } from '../../projections/delivery/jobs.js';
import { findAll } from '../../projections/kernel/page.js';
import { type ProgressRow, progressRows } from '../../projections/notices/progress.js';
import { subscribers } from '../../projections/people/subscribers.js';
import { failuresOf } from '../broadcasts/ledger-reports.js';
import { type BroadcastView, countedViews } from '../broadcasts/views.js';
import { type Waiting, waitingIn, wavesLeft } from '../broadcasts/waves.js';
import { asReader, type Reader } from '../posts/editors.js';
import type { App } from '../runtime/app.js';
import { execute, load } from '../runtime/streams.js';
import { type AmendmentView, viewAmendment } from './amendments.js';

export interface BroadcastReport extends BroadcastView {
  /** Why people did not get it. Empty while it is being sent. */
  failures: Failure[];
}

export interface OpenProgress {
  id: string;
  /** At least as new as `revision`. */
  subject: BroadcastReport | AmendmentView;
  revision: number;
  /** Nothing will change until someone acts on the subject. */
  atRest: boolean;
  /** When a broadcast goes on, if all who are left wait for their morning or their local time. */
  sleepsUntil?: number;
  /** Absent when the person cannot be written to. */
  reader?: Reader;
}

/** The progress messages of one bot's jobs that may be out of date. With none, it costs one indexed look-up. */
export async function listOpenProgress(app: App, bot: string): Promise<OpenProgress[]> {
  const listing = { where: [{ field: 'open', eq: true }], orderBy: 'id' } as const;
  const open: OpenProgress[] = [];
  for await (const rows of findAll<ProgressRow>(app.documents, progressRows, listing)) {
    open.push(...(await describe(app, rows, bot)));
  }
  return open;
}

export async function findOpenProgress(app: App, id: string, bot: string): Promise<OpenProgress | undefined> {
  const row = await app.documents.get(progressRows, id);
  return row?.open ? (await describe(app, [row], bot))[0] : undefined;
}

/** Leaves out those of other bots. */
async function describe(app: App, rows: ProgressRow[], bot: string): Promise<OpenProgress[]> {
  const { documents } = app;
  // A batch is written row by row, so a broadcast's row may be behind its progress row.
  await app.readModels.catchUp();
  const states = await documents.getMany(
    broadcasts,
    rows.map(({ id }) => id),
  );
  const views = await countedViews(
    app,
    [...states.values()].filter(({ sender }) => isSameSender(sender, bot)),
  );
  const amendments = await documents.getMany(
    jobs,
    rows.flatMap(({ request }) => request?.job ?? []),
  );
  const readerOf = (row: ProgressRow): string => row.request?.readerId ?? states.get(row.id)?.authorId ?? '';
  const readers = await documents.getMany(subscribers, rows.map(readerOf));
  const open: OpenProgress[] = [];
  for (const row of rows) {
    const { id, request } = row;
    const [view, amendment] = [views.get(id), request && amendments.get(request.job)];
    if (request && amendment?.lane !== laneOf('telegram', bot)) continue;
    const subject = request ? await viewAmendment(app, request.job) : view && (await reportOn(app, view));
    if (!subject) continue;
    const reader = readers.get(readerOf(row));
    open.push({
      id,
      subject,
      revision: row.broadcastRevision,
      atRest:
        (view?.inFlight ?? amendment?.counts.sending) === 0 &&
        ('job' in subject ? subject.status !== 'running' : isWhole(subject)),
      sleepsUntil: view?.sleepsUntil,
      reader: reader && asReader(reader, bot),
    });
  }
  return open;
}

async function reportOn(app: App, view: BroadcastView): Promise<BroadcastReport> {
  const { failed, skipped, unknown } = view.stats;
  const told = view.status !== 'sending' && !view.settling && failed + skipped + unknown > 0;
  return { ...view, failures: told ? await failuresOf(app, view) : [] };
}

/** The reasons come from the reporting group, which nobody here waits for. So they are final once they add up. */
const isWhole = ({ status, settling, stats, failures }: BroadcastReport): boolean =>
  status !== 'sending' &&
  !settling &&
  failures.reduce((sum, { count }) => sum + count, 0) === stats.failed + stats.skipped + stats.unknown;

/**
 * Gives a function that adds to the report of a sleeping broadcast who waits, and until when. Counting them may read a
 * whole audience, so it is done once for each sleep.
 */
export function waitingReporter(app: App): (item: OpenProgress) => Promise<OpenProgress> {
  const counted = new Map<string, { sleep: string; waiting: Waiting | null }>();
  return async (item) => {
    const { id, subject, sleepsUntil } = item;
    if (sleepsUntil === undefined || 'job' in subject) {
      counted.delete(id);
      return item;
    }
    const { pending } = subject.stats;
    const sleep = `${sleepsUntil} ${pending}`;
    const known = counted.get(id);
    const waiting = known?.sleep === sleep ? known.waiting : waitingIn(await wavesLeft(app, id, subject, pending));
    counted.set(id, { sleep, waiting });
    return { ...item, subject: { ...subject, waiting } };
  };
}

/** Has a message show the progress of a recall or a correction to the person who has just asked for it. */
export async function requestProgress(app: App, job: string, readerId: string): Promise<void> {
  const id = (await app.installation()).sign('progress', `${job}\n${readerId}`);
  await execute(app, progress, id, (state) => request(state, job, readerId, app.clock.now()));
}

/** Read from the log, because a read model that lags would have a second message sent. */
export const progressMessageOf = async (app: App, id: string): Promise<number | null> =>
  (await load(app, progress, id)).state.messageId;

export async function noteProgressMessage(app: App, id: string, messageId: number): Promise<void> {
  await execute(app, progress, id, (state) => noteMessage(state, messageId, app.clock.now()));
}

export async function closeProgress(app: App, { id, revision }: OpenProgress): Promise<void> {
  await execute(app, progress, id, (state) => close(state, revision, app.clock.now()));
}
