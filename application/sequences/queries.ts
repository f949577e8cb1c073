import type { Actor } from '../../domain/access/actor.js';
import { forbidden, may } from '../../domain/access/may.js';
import { subscriberOf } from '../../domain/delivery/target.js';
import { ok, refuse, type Result } from '../../domain/kernel/result.js';
import { enrolmentStatuses } from '../../domain/sequences/enrolment.js';
import { noSuchSequence } from '../../domain/sequences/sequence.js';
import { stepJob } from '../../domain/sequences/step.js';
import { jobs, type Stats, statsOf } from '../../projections/delivery/jobs.js';
import { tallies } from '../../projections/delivery/tallies.js';
import type { Filter } from '../../projections/kernel/collection.js';
import { findPage, type Page, type PageRequest } from '../../projections/kernel/page.js';
import { type EnrolmentRow, enrolments } from '../../projections/sequences/enrolments.js';
import { liveSequences, type SequenceRow, sequences } from '../../projections/sequences/sequences.js';
import { type LedgerFilter, readLedger, type RecipientView } from '../broadcasts/ledger.js';
import type { App } from '../runtime/app.js';

/** People, and entries where one person enters several times. */
export interface Headcount {
  entered: number;
  underWay: number;
  finished: number;
  left: number;
}

export interface StepStats extends Pick<Stats, 'sent' | 'failed' | 'skipped' | 'unknown'> {
  waiting: number;
  left: number;
  opened: number;
  clicked: number;
}

export interface SequenceSummary extends SequenceRow {
  people: Headcount;
}

export interface SequenceView extends SequenceSummary {
  stepStats: Record<string, StepStats>;
}

const underWay: Filter = [{ field: 'status', in: enrolmentStatuses.slice(0, enrolmentStatuses.indexOf('finished')) }];
const whose = (status: EnrolmentRow['status']): Filter => [{ field: 'status', eq: status }];

const countIn = (app: App, id: string, parts: readonly Filter[]): Promise<number[]> =>
  app.documents.countEach(enrolments, [{ field: 'sequenceId', eq: id }], parts);

export async function summarise(app: App, row: SequenceRow): Promise<SequenceSummary> {
  const [going = 0, finished = 0, left = 0] = await countIn(app, row.id, [underWay, whose('finished'), whose('left')]);
  return { ...row, people: { entered: going + finished + left, underWay: going, finished, left } };
}

async function statsOfSteps(app: App, { id, steps }: SequenceRow): Promise<Record<string, StepStats>> {
  const jobIds = steps.map((step) => stepJob(id, step.id));
  const parts = steps.flatMap((step) =>
    [underWay, whose('left')].map((part) => [...part, { field: 'step', eq: step.id }]),
  );
  const [counts, jobRows, tallyRows] = await Promise.all([
    countIn(app, id, parts),
    app.documents.getMany(jobs, jobIds),
    app.documents.getMany(tallies, jobIds),
  ]);
  const entries = steps.map((step, place): [string, StepStats] => {
    const job = stepJob(id, step.id);
    const [waiting = 0, left = 0] = counts.slice(2 * place);
    const { sent, failed, skipped, unknown } = statsOf(jobRows.get(job), 0, false);
    const { opened = 0, clicked = 0 } = tallyRows.get(job)?.tally ?? {};
    return [step.id, { waiting, sent, failed, skipped, unknown, opened, clicked, left }];
  });
  return Object.fromEntries(entries);
}

async function findSequence(app: App, id: string): Promise<SequenceRow | undefined> {
  await app.readModels.catchUp();
  const row = await app.documents.get(sequences, id);
  return row?.deleted ? undefined : row;
}

export async function getSequence(app: App, actor: Actor, id: string): Promise<Result<SequenceView>> {
  if (!may(actor, 'read sequences')) return forbidden('read sequences');
  const row = await findSequence(app, id);
  return row ? ok({ ...(await summarise(app, row)), stepStats: await statsOfSteps(app, row) }) : noSuchSequence();
}

/** Newest first. */
export async function listSequences(app: App, actor: Actor, page: PageRequest): Promise<Result<Page<SequenceSummary>>> {
  if (!may(actor, 'read sequences')) return forbidden('read sequences');
  await app.readModels.catchUp();
  const found = await findPage(app.documents, sequences, { ...liveSequences, descending: true }, page);
  return ok({ ...found, items: await Promise.all(found.items.map((row) => summarise(app, row))) });
}

/** A step that was removed keeps its ledger. */
export async function listStepRecipients(
  app: App,
  actor: Actor,
  { id, stepId }: { id: string; stepId: string },
  request: PageRequest & LedgerFilter,
): Promise<Result<Page<RecipientView>>> {
  if (!may(actor, 'see who is in a sequence')) return forbidden('see who is in a sequence');
  if (!(await findSequence(app, id))) return noSuchSequence();
  const job = stepJob(id, stepId);
  if (!(await app.documents.get(jobs, job)))
    return refuse('not-found', 'step-not-found', 'There is no such sending step');
  const found = await readLedger(app, job, request);
  return ok({
    ...found,
    items: found.items.map((item) => ({ ...item, subscriberId: subscriberOf(item.subscriberId) })),
  });
}
