import type { JobSummary } from '../../domain/delivery/expiry.js';
import type { RetryTerms } from '../../domain/delivery/retry-terms.js';
import type { TargetEvent, TargetState } from '../../domain/delivery/target.js';
import { extended } from '../../domain/kernel/extended.js';
import type { Reason } from '../../domain/kernel/reason.js';
import type { Collection, Condition } from '../kernel/collection.js';
import { sortable } from '../kernel/page.js';
import type { Change } from '../kernel/projection.js';

/** Single messages and channel posts go ahead of all broadcasts. */
export const ranks = ['prompt', 'bulk'] as const;
export type Rank = (typeof ranks)[number];

/** What the sender needs to know of any job. Its kind's own projection keeps these current. */
export interface JobTerms extends RetryTerms {
  kind: string;
  lane: string;
  rank: Rank;
  priority: number;
  paid: boolean;
  /** Its time, which orders it among its equals. */
  dueAt: number;
  /** The wall-clock time that it waits for. Zero for a job that goes at once or has begun, whatever the clock says. */
  startsAt: number;
  /** Jobs that name the same strand run one at a time, in order of `dueAt`. */
  strand?: string;
  /**
   * `hold` keeps the rest pending, and `stop` skips them. A job that is `run` stays in the queue until its kind has
   * recorded its end; one that is `self-ending` leaves it once nobody is pending.
   */
  control: 'run' | 'self-ending' | 'hold' | 'stop' | 'finished';
  /** Why it is held, for a kind that has no row of its own. */
  cause?: Reason;
  /** What the reports count its outcomes under, for a kind that has too many jobs to count them one by one. */
  account?: string;
}

export type Counts = Record<TargetState, number>;

export interface JobRow extends JobTerms {
  id: string;
  counts: Counts;
  chunks: number;
  /** Where planning goes on from: empty at the start, null at the end. */
  cursor: string | null;
  /** Only an open-ended job has it: how many targets it has been offered so far. It plans each of them. */
  offered?: number;
  /** Rises whenever targets become due again by another's doing, which tells a running sender to look. */
  requeues: number;
  /** When everyone who is left waits, the first of their times on the lane's clock. Otherwise zero. */
  resumesAt: number;
  /** Unless they all wait for backoffs, the key of the limits under which that time holds. */
  deferredUnder: string | null;
  /** When one of its targets was last made to wait, on the lane's clock. */
  waitedAt: number;
  /** When an attempt was last started. */
  triedAt: number;
  /** The lane while the sender has something to do for this job, and otherwise null. */
  queuedOn: string | null;
  /** Likewise the lane and its tier, free or paid. */
  queue: string | null;
  /** Likewise its strand, with the jobs that wait for a start or are deferred kept apart from the others. */
  line: string | null;
  /** Sorts jobs in the lane's order: by rank, then priority, then time. */
  place: string;
  /** Sorts jobs by when they last changed in a way that the sender must hear of. */
  changeKey: string;
  /** Its own stream was cut, so it has ended and counts nothing. Its ledger still tells what happened. */
  cut?: true;
  /** Its ledger has expired, and this is what was counted from it. Such a job is `cut` too. */
  expired?: { at: number; possibleDuplicates: number; inDoubt: number };
}

export const jobs: Collection<JobRow> = {
  name: 'jobs',
  fields: {
    lane: 'string',
    queuedOn: 'string',
    queue: 'string',
    line: 'string',
    strand: 'string',
    place: 'string',
    changeKey: 'string',
    startsAt: 'number',
    resumesAt: 'number',
    deferredUnder: 'string',
    waitedAt: 'number',
  },
  indexes: [
    ['queue', 'place', 'startsAt', 'resumesAt', 'strand'],
    ['line', 'place'],
    ['queuedOn', 'startsAt', 'place'],
    ['queuedOn', 'resumesAt', 'place'],
    ['lane', 'changeKey'],
    ['lane', 'waitedAt'],
  ],
  // Nearly all jobs have ended.
  sparse: ['queuedOn', 'queue', 'line', 'strand', 'deferredUnder'],
};

export const queueOf = (lane: string, paid: boolean): string => `${lane} ${paid ? 'paid' : 'free'}`;

export const lineOf = (lane: string, strand: string, scheduled: boolean): string =>
  `${lane} ${strand} ${scheduled ? 'later' : 'now'}`;

/** The range of places that a rank's jobs take. */
export function placesOf(rank: Rank): Condition {
  const first = ranks.indexOf(rank);
  return { field: 'place', gte: String(first), lt: String(first + 1) };
}

/** Sorts after every change key of that position of the log, and before those of the next. */
export const changeKeyAfter = (position: string): string => `${position}!`;

/** The times of a job that is asked for at `at`. */
export const timesOf = (sendAt: number | null, at: number): Pick<JobTerms, 'dueAt' | 'startsAt'> => ({
  dueAt: sendAt ?? at,
  startsAt: sendAt !== null && sendAt > at ? sendAt : 0,
});

const noCounts: Counts = { waiting: 0, sending: 0, sent: 0, failed: 0, skipped: 0, unknown: 0 };
const untouched = {
  counts: noCounts,
  chunks: 0,
  cursor: '',
  requeues: 0,
  resumesAt: 0,
  deferredUnder: null,
  waitedAt: 0,
  triedAt: 0,
};
const news = ['queue', 'place', 'control', 'requeues', 'startsAt', 'resumesAt', 'onUnknown', 'offered'] as const;

type Keys = 'queuedOn' | 'queue' | 'line' | 'place' | 'changeKey';

/** Any safe integer, as a string of one length that sorts the other way. */
const highestFirst = (priority: number): string =>
  priority < 0 ? `1${sortable(-priority, 16)}` : `0${sortable(Number.MAX_SAFE_INTEGER - priority, 16)}`;

export const plannedIn = ({ counts }: Pick<JobRow, 'counts'>): number =>
  counts.waiting + counts.sending + counts.sent + counts.failed + counts.skipped + counts.unknown;

function keyed(job: Omit<JobRow, Keys>, before: JobRow | undefined, position: string): JobRow {
  const { id, lane, control, strand, counts } = job;
  const hasOffers = job.offered !== undefined && job.offered > plannedIn(job);
  const unplanned = control === 'self-ending' && (job.cursor !== null || hasOffers);
  const hasWork = control === 'run' || unplanned || counts.sending > 0 || (control !== 'hold' && counts.waiting > 0);
  // A job that has been stopped must skip its people now, and not when they would have been tried.
  // Nor may newcomers wait for the backoffs of those before them.
  const [startsAt, resumesAt] = control === 'stop' || hasOffers ? [0, 0] : [job.startsAt, job.resumesAt];
  const deferredUnder = resumesAt > 0 ? job.deferredUnder : null;
  // A deferred job steps out of its strand until its time, or a night's quiet would hold up an urgent message.
  const stepsOut = strand !== undefined && deferredUnder !== null;
  const time = (stepsOut ? sortable(resumesAt) : '') + sortable(job.dueAt);
  const row = extended(job, {
    startsAt,
    resumesAt,
    deferredUnder,
    queuedOn: hasWork ? lane : null,
    queue: hasWork ? queueOf(lane, job.paid) : null,
    line: hasWork && strand !== undefined ? lineOf(lane, strand, startsAt > 0 || stepsOut) : null,
    place: `${ranks.indexOf(job.rank)}${highestFirst(job.priority)}${time}${id}`,
    changeKey: before?.changeKey ?? '',
  });
  return before && news.every((field) => before[field] === row[field])
    ? row
    : { ...row, changeKey: `${position} ${id}` };
}

function jobChange(id: string, next: (job: JobRow | undefined) => Omit<JobRow, Keys> | undefined): Change {
  const apply = (before: JobRow | undefined, position: string): JobRow | undefined => {
    const job = next(before);
    return job && keyed(job, before, position);
  };
  return { collection: jobs, id, apply: apply as Change['apply'] };
}

export const putJob = (id: string, terms: JobTerms): Change =>
  jobChange(id, (job) => ({ id, ...untouched, ...job, ...terms }));

/** It never ends, and is in the queue only while someone whom it was offered is unplanned or pending. */
export const putOpenEndedJob = (id: string, terms: JobTerms): Change =>
  jobChange(id, (job) => ({ id, ...untouched, cursor: null, offered: 0, ...job, ...terms }));

export const offerTarget = (id: string): Change => changeJob(id, ({ offered = 0 }) => ({ offered: offered + 1 }));

export const changeJob = (id: string, changes: (job: JobRow) => Partial<JobRow>): Change =>
  jobChange(id, (job) => (job && !job.cut ? { ...job, ...changes(job) } : undefined));

/** It ignores the row as it was, because a rebuild will not meet the events that were cut. */
export const endCutJob = (id: string, terms: JobTerms): Change =>
  jobChange(id, () => ({ id, ...untouched, ...terms, control: 'finished', cursor: null, cut: true }));

/** It sets all that the job's chunks had a part in, because a rebuild may have met only some of their events. */
export function expireJob(id: string, summary: Pick<JobSummary, SummedUp>, at: number): Change {
  const { counts, chunks, triedAt, possibleDuplicates, inDoubt } = summary;
  const ended = { ...untouched, counts, chunks, triedAt, startsAt: 0, cursor: null, cut: true } as const;
  const apply = (job: JobRow | undefined, position: string): JobRow | undefined =>
    job && keyed({ ...job, ...ended, expired: { at, possibleDuplicates, inDoubt } }, undefined, position);
  return { collection: jobs, id, apply: apply as Change['apply'] };
}

type SummedUp = 'counts' | 'chunks' | 'triedAt' | 'possibleDuplicates' | 'inDoubt';

export const activeAt = ({ dueAt, triedAt }: JobRow): number => Math.max(dueAt, triedAt);

/** What an event about one of a job's targets means for when the job can go. Any such news ends a deferral. */
export function scheduleAfter(job: JobRow, event: TargetEvent): Partial<JobRow> {
  const wakes = event.type === 'RecipientsRequeued' || (event.type === 'DeferralsLifted' && event.wakes);
  if (wakes) return { resumesAt: 0, requeues: job.requeues + 1 };
  if (event.type === 'AttemptsStarted') {
    // An attempt that lands after its post was moved to a later time must not bring that time forward.
    return { resumesAt: 0, triedAt: event.at, startsAt: event.at >= job.startsAt ? 0 : job.startsAt };
  }
  const waitedAt = 'notBefore' in event ? (event.at ?? 0) : 0;
  return { resumesAt: 0, waitedAt: Math.max(job.waitedAt, waitedAt) };
}

export interface Stats {
  total: number;
  sent: number;
  failed: number;
  skipped: number;
  unknown: number;
  pending: number;
}

/** Those not yet planned are counted from `estimate`. A cancellation shows at once, before the sender records it. */
export function statsOf(job: JobRow | undefined, estimate: number, cancelled: boolean): Stats {
  const { waiting, sending, sent, failed, skipped, unknown } = job?.counts ?? noCounts;
  const planned = job ? plannedIn(job) : 0;
  const total = Math.max(planned, job?.cursor === null ? (job.offered ?? 0) : estimate);
  const unsent = waiting + total - planned;
  return cancelled
    ? { total, sent, failed, skipped: skipped + unsent, unknown, pending: sending }
    : { total, sent, failed, skipped, unknown, pending: sending + unsent };
}
