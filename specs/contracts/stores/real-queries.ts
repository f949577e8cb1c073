import { randomUUID } from 'node:crypto';
import type { DocumentStore } from '../../../application/ports/document-store.js';
import type { Audience } from '../../../domain/audiences/audience.js';
import { audienceFilter, reachableBy } from '../../../projections/audiences/segment.js';
import { jobs, putJob, timesOf } from '../../../projections/delivery/jobs.js';
import { changedJobs, dueJobs, headsOf, jobsByAlarm, latestWait } from '../../../projections/delivery/queue.js';
import { ledger } from '../../../projections/delivery/ledger.js';
import type { Collection, Documents, Filter, Query } from '../../../projections/kernel/collection.js';
import { sortable } from '../../../projections/kernel/page.js';
import { fieldTerm } from '../../../projections/people/subscriber-terms.js';
import { subscribers } from '../../../projections/people/subscribers.js';
import { newCheckpoint, put } from './document-fixtures.js';

export const population = 3000;
const now = 1_800_000_000_000;
const segment = { funnelStageMin: 3, funnelStageMax: 5, inactiveDays: 7 };

/** Ten leaders, ten lists and three jobs, all of the same size. */
export async function populate(documents: DocumentStore) {
  const rows = (fields: (n: number) => object) =>
    Array.from({ length: population }, (_, n) => ({ id: randomUUID(), ...fields(n) }));
  await documents.reset(newCheckpoint());
  const people = rows((n) => ({
    joinKey: sortable(n),
    erased: false,
    leaders: [`leader-${n % 10}`],
    lists: [`list-${n % 10}`],
    terms: [fieldTerm('city', `city-${n % 100}`)],
    funnelStage: n % 7,
    activeAt: 0,
    telegramReach: 15,
  }));
  await put<{ id: string }>(documents, subscribers, people);
  const entries = rows((n) => {
    const [job, status] = [`job-${n % 3}`, n % 20 ? 'sent' : 'failed'];
    return { id: `${job}/u-${n}`, job, order: sortable(n), status, target: { state: status, attempts: 1 } };
  });
  await put<{ id: string }>(documents, ledger, entries);
  const terms = { kind: 'message', lane: 'telegram', rank: 'prompt', priority: 0, paid: false, control: 'run' };
  const queued = rows((n) => ({ ...terms, ...timesOf(now + n, now + population / 2), strand: `chat-${n % 100}` }));
  const queue = queued.map((job, n) => {
    const { apply } = putJob(job.id, job as never);
    return apply(undefined, sortable(n))!;
  });
  await put<{ id: string }>(documents, jobs, queue);
}

const page = (where: Filter, orderBy: string): Query => ({
  where,
  orderBy,
  after: sortable(population / 2),
  limit: 10,
});

const audience = (name: string, index: string, audience: Audience) => ({
  name,
  index,
  collection: subscribers as Collection,
  query: page([...audienceFilter(audience, now), reachableBy('telegram', 'marketing')], 'joinKey'),
});

const job = { field: 'job', eq: 'job-1' };

/** `index` is how the fields of the index that should serve the query begin. */
export const realQueries = [
  audience('a leader’s segment', 'leaders,joinKey', { leaderId: 'leader-1', segment }),
  audience('a segment of a list', 'lists,joinKey', { lists: ['list-1'], segment }),
  audience('a segment of two lists', 'lists,joinKey', { lists: ['list-1', 'list-2'], segment }),
  audience('a segment of everyone', 'joinKey,erased', { everyone: true, segment }),
  audience('a custom field', 'terms,joinKey', { everyone: true, segment: { fields: { city: 'city-1' } } }),
  { name: 'a job’s ledger', index: 'job,', collection: ledger, query: page([job], 'order') },
  {
    name: 'a job’s failures',
    index: 'job,status,order',
    collection: ledger,
    query: page([job, { field: 'status', eq: 'failed' }], 'order'),
  },
];

const [lane, moment] = ['telegram', { startsAt: now, resumesAt: now }];

/** What a sender asks of its queue, and how the fields of the index that should serve each question begin. */
export const queueQuestions: [name: string, index: string, ask: (documents: Documents) => Promise<unknown>][] = [
  [
    'the due jobs',
    'queue,place',
    (rows) => dueJobs(rows, { lane, paid: false, now: moment, after: '0', without: ['chat-1'], limit: 10 }),
  ],
  ["a strand's first job", 'line,place', (rows) => headsOf(rows, lane, ['chat-1'], moment)],
  ['the next start', 'queuedOn,startsAt', (rows) => jobsByAlarm(rows, lane, 'startsAt', { after: now, limit: 1 })],
  [
    'the next resumption',
    'queuedOn,resumesAt',
    (rows) => jobsByAlarm(rows, lane, 'resumesAt', { after: now, limit: 1 }),
  ],
  ['the changed jobs', 'lane,changeKey', (rows) => changedJobs(rows, lane, sortable(2000), sortable(2010)).next()],
  ['the latest wait', 'lane,waitedAt', (rows) => latestWait(rows, lane)],
];
