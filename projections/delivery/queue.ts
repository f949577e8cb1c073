import type { Condition, Documents } from '../kernel/collection.js';
import { findAll } from '../kernel/page.js';
import { changeKeyAfter, type JobRow, jobs, lineOf, placesOf, queueOf, type Rank } from './jobs.js';

// The questions that a sender asks of its lane's jobs. One index answers each.

/** A moment on both clocks: the wall clock for `startsAt`, and the lane's own for `resumesAt`. */
export type Moment = Record<Alarm, number>;

export const alarms = ['startsAt', 'resumesAt'] as const;
export type Alarm = (typeof alarms)[number];

export const isDue = (job: JobRow, now: Moment): boolean =>
  job.queue !== null && alarms.every((alarm) => job[alarm] <= now[alarm]);

interface DueQuery {
  lane: string;
  paid: boolean;
  now: Moment;
  rank?: Rank;
  /** A `place`. */
  after?: string;
  /** Strands to pass over. */
  without?: readonly string[];
  limit: number;
}

/** The jobs whose time has come, in the lane's order. The store passes over the others inside its index. */
export function dueJobs(documents: Documents, query: DueQuery): Promise<JobRow[]> {
  const { lane, paid, now, rank, after, without = [], limit } = query;
  const where: Condition[] = [
    { field: 'queue', eq: queueOf(lane, paid) },
    ...alarms.map((field) => ({ field, lte: now[field] })),
  ];
  if (rank) where.push(placesOf(rank));
  if (without.length > 0) where.push({ field: 'strand', notIn: without });
  return documents.find(jobs, { where, orderBy: 'place', after, limit });
}

/** The earliest job of each strand that has reached its start and is not deferred. It may be backing off, and the others then wait too. */
export async function headsOf(
  documents: Documents,
  lane: string,
  strands: readonly string[],
  now: Moment,
): Promise<Map<string | undefined, JobRow>> {
  const lines = strands.flatMap((strand) => [false, true].map((scheduled) => lineOf(lane, strand, scheduled)));
  const hasStarted = (job: JobRow): boolean =>
    job.deferredUnder === null ? job.startsAt <= now.startsAt : isDue(job, now);
  return firstOfEach((await firstInLines(documents, lines)).filter(hasStarted), 'strand');
}

/** Most lines hold one job or none, so one query mostly serves them all. Long ones are asked for their first alone. */
async function firstInLines(documents: Documents, lines: readonly string[]): Promise<JobRow[]> {
  if (lines.length === 0) return [];
  const limit = lines.length;
  const found = await documents.find(jobs, { where: [{ field: 'line', in: lines }], orderBy: 'line', limit });
  if (found.length < limit) return [...firstOfEach(found, 'line').values()];
  const firstIn = (line: string): Promise<JobRow[]> =>
    documents.find(jobs, { where: [{ field: 'line', eq: line }], orderBy: 'place', limit: 1 });
  return (await Promise.all(lines.map(firstIn))).flat();
}

const firstOfEach = <Field extends 'strand' | 'line'>(rows: JobRow[], field: Field): Map<JobRow[Field], JobRow> =>
  new Map(rows.toSorted((a, b) => inLaneOrder(b, a)).map((job) => [job[field], job]));

export const inLaneOrder = (a: JobRow, b: JobRow): number => (a.place < b.place ? -1 : Number(a.place > b.place));

interface AlarmQuery {
  after: number;
  upTo?: number;
  rank?: Rank;
  limit: number;
}

/** The queued jobs whose `alarm` is set for later than `after`, the earliest first. */
export function jobsByAlarm(documents: Documents, lane: string, alarm: Alarm, query: AlarmQuery): Promise<JobRow[]> {
  const { after, upTo = Number.MAX_SAFE_INTEGER, rank, limit } = query;
  const where: Condition[] = [
    { field: 'queuedOn', eq: lane },
    { field: alarm, gt: after, lte: upTo },
  ];
  if (rank) where.push(placesOf(rank));
  return documents.find(jobs, { where, orderBy: alarm, limit });
}

/** Some of the jobs that are deferred until later than `after`, under other limits than those with this key. */
export function deferredUnderOthers(
  documents: Documents,
  lane: string,
  { key, after, limit }: { key: string; after: number; limit: number },
): Promise<JobRow[]> {
  const where = [
    { field: 'queuedOn', eq: lane },
    { field: 'resumesAt', gt: after },
    { field: 'deferredUnder', gte: '' },
    { field: 'deferredUnder', notIn: [key] },
  ];
  return documents.find(jobs, { where, orderBy: 'resumesAt', limit });
}

/** The jobs whose terms were last changed by an event between two positions of the log, a page at a time. */
export function changedJobs(documents: Documents, lane: string, after: string, upTo: string): AsyncGenerator<JobRow[]> {
  const where = [
    { field: 'lane', eq: lane },
    { field: 'changeKey', gt: changeKeyAfter(after), lt: changeKeyAfter(upTo) },
  ];
  return findAll(documents, jobs, { where, orderBy: 'changeKey' });
}

/** The latest time on the lane's clock at which anyone was made to wait. */
export async function latestWait(documents: Documents, lane: string): Promise<number> {
  const where = [{ field: 'lane', eq: lane }];
  const [latest] = await documents.find(jobs, { where, orderBy: 'waitedAt', descending: true, limit: 1 });
  return latest?.waitedAt ?? 0;
}
