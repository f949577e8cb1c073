import { correctionJob, recallJob } from '../../domain/amendments/amendment.js';
import { engagementsIn, type Segment } from '../../domain/audiences/audience.js';
import { proposedCorrection } from '../../domain/broadcasts/approval.js';
import { deadRuns } from '../../domain/broadcasts/dead-run.js';
import { expire, type Expired, expiry, type JobSummary } from '../../domain/delivery/expiry.js';
import { type BroadcastRow, broadcasts } from '../../projections/broadcasts/broadcasts.js';
import { rollCalls } from '../../projections/broadcasts/roll-calls.js';
import { type JobRow, jobs } from '../../projections/delivery/jobs.js';
import { findAll } from '../../projections/kernel/page.js';
import { liveSequences, sequences } from '../../projections/sequences/sequences.js';
import type { App } from '../runtime/app.js';
import { execute, load } from '../runtime/streams.js';
import { giveWay, type Pass } from './pass.js';
import { complainersIn, isAtRest, summaryOf } from './summary.js';

export async function sumUpBroadcasts(pass: Pass): Promise<void> {
  const { app, at, cutoff } = pass;
  const { old, needed } = await survey(pass);
  for (const row of old.filter(({ id }) => !needed.has(id))) {
    const own = await jobsOf(app, row);
    if (!own.every((job) => isAtRest(job, cutoff)) || (await awaitsSomething(app, row))) continue;
    // This may take long, and the counts are read last, so that few opens fall between them and their event.
    const complainers = await complainersIn(app, row.id);
    const summaries: JobSummary[] = [];
    for (const job of own) summaries.push(await summaryOf(app, job));
    const expired: Expired = { type: 'BroadcastExpired', jobs: summaries, ...complainers, at };
    await pass.begin();
    await execute(app, expiry, row.id, (state) => expire(state, expired));
    await giveWay(pass);
  }
}

type Candidate = Pick<BroadcastRow, 'id' | 'contentVersion'>;

/** The broadcasts that ended long ago, and those that a segment of unfinished work or of a live sequence names. */
async function survey({ app: { documents }, cutoff }: Pass): Promise<{ old: Candidate[]; needed: Set<string> }> {
  const old: Candidate[] = [];
  const needed = new Set<string>();
  const need = (segment: Segment | null | undefined): void => {
    for (const { broadcastId } of engagementsIn(segment ?? undefined)) needed.add(broadcastId);
  };
  for await (const rows of findAll(documents, broadcasts, { where: [], orderBy: 'createdKey' }, 100)) {
    const jobRows = await documents.getMany(
      jobs,
      rows.map(({ id }) => id),
    );
    for (const row of rows) {
      const { id, contentVersion, finishedAt, audience } = row;
      const job = jobRows.get(id);
      // A draft keeps nothing, since it is checked again when it is sent.
      const isOver = finishedAt !== null && (!job || isAtRest(job, Infinity));
      if (!isOver && row.status !== 'draft') need(audience.segment);
      if (job && !job.expired && finishedAt !== null && finishedAt < cutoff && !proposedCorrection(row))
        old.push({ id, contentVersion });
    }
  }
  for await (const rows of findAll(documents, sequences, liveSequences)) {
    for (const { steps, exitWhen, admission } of rows) {
      for (const segment of [exitWhen, admission?.audience.segment, ...steps.map((step) => step.if)]) need(segment);
    }
  }
  return { old, needed };
}

/** Its own job, then its recall and its corrections. */
async function jobsOf({ documents }: App, { id, contentVersion }: Candidate): Promise<JobRow[]> {
  const corrections = Array.from({ length: contentVersion + 1 }, (_, version) => correctionJob(id, version));
  const ids = [id, recallJob(id), ...corrections];
  const rows = await documents.getMany(jobs, ids);
  return ids.flatMap((each) => rows.get(each) ?? []);
}

async function awaitsSomething(app: App, { id }: Candidate): Promise<boolean> {
  const { state: runs } = await load(app, deadRuns, id);
  return runs.some(({ verdict }) => !verdict) || (await app.documents.get(rollCalls, id))?.due === true;
}
