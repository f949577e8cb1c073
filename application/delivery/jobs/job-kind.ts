import type { Deferred } from '../../../domain/delivery/eligibility.js';
import type { Limits } from '../../../domain/delivery/limits.js';
import type { Reason } from '../../../domain/kernel/reason.js';
import type { Category } from '../../../domain/people/consent.js';
import type { Details } from '../../../domain/people/subscriber.js';
import type { JobRow } from '../../../projections/delivery/jobs.js';
import type { Dispatch } from '../../ports/channel.js';

export interface PlanRequest {
  /** The cursor of the job's previous plan. It is empty for the first one. */
  cursor: string;
  /** The most targets that the plan may hold. */
  limit: number;
  /** True when everyone planned so far has been tried. A kind that closes its audience should wait for this. */
  drained: boolean;
  /** How long this run has been sending, by the monotonic clock. */
  runningMs: number;
  /** The engine applies them to whoever is planned. A kind with a large audience leaves sleepers for later. */
  limits: Limits;
  signal: AbortSignal;
}

/** A plan with no targets and an unchanged cursor means that there is nobody yet, and the kind is asked again soon. */
export interface Plan {
  targets: string[];
  /** Where the next plan goes on from. It is null when nobody is left. */
  cursor: string | null;
  /** With no targets: the time on the wall clock before which there is nobody. Until then the job costs nothing. */
  nextAt?: number;
}

/** Who gets a copy, and as what. The engine applies the cap and quiet hours to each copy that names its reader. */
export interface Reader {
  person: Pick<Details, 'timezone' | 'absorbed'> & { id: string };
  category: Category | null;
  /** Over the cap it waits for room, up to a day, before it is skipped. */
  waitsForRoom?: true;
}

export type Prepared = { target: string } & (
  { dispatch: Dispatch; reader?: Reader } | { skip: Reason } | { fail: Reason } | Deferred
);

export interface PreparedBatch {
  contentVersion: number;
  prepared: Prepared[];
  /**
   * Reads again what the batch was made from, and says whether it is unchanged. It is asked when preparing took so long
   * that the checks are stale. Without it such a batch is dropped, so every kind that renders should have it.
   */
  stillHolds?: () => Promise<boolean>;
  /** Called just before the attempts are recorded, so that the kind can claim what they need. False ends the run. */
  reserve?: () => Promise<boolean>;
}

export interface Gone {
  target: string;
  address: string;
  reason: Reason;
  at: number;
}

export interface Failure {
  cause: Reason;
  /** Set when the provider refused that version of the content. */
  contentVersion?: number;
}

/**
 * What the sender needs to know to run one kind of job. Every call must be safe to repeat.
 *
 * `plan` and `prepare` return undefined when the job cannot go on as it stands. That ends the run, and a new one starts
 * if the job is still due. Waiting would not always help: a pause may have overtaken `begin`, or an earlier sender's
 * append may have landed late, and only a new run reads those things again.
 */
export interface JobKind {
  /** Records that sending has begun, or has begun again. */
  begin?: (job: JobRow) => Promise<void>;
  /** Gives the next targets. The read models already hold every earlier plan of this job, unless it `plansAhead`. */
  plan: (job: JobRow, request: PlanRequest) => Promise<Plan | undefined>;
  /**
   * For a kind that reads its earlier plans only to leave their targets out. Until a request is `drained`, the read models
   * may then lack the latest ones; a plan that repeats a target is dropped, and asked for again once they have them.
   */
  plansAhead?: true;
  /** Checks each target and renders its copy, just before the attempt. */
  prepare: (
    job: JobRow,
    targets: readonly string[],
    /** Gives a target's `order` in the ledger, which is a short name for it that holds nothing personal. */
    orderOf: (target: string) => string,
  ) => Promise<PreparedBatch | undefined>;
  /** For a kind whose copies name readers. When a cap is set, it tells which earlier jobs count against it. */
  categoryOf?: (job: JobRow) => Promise<Category | null | undefined>;
  /** Records that nothing will reach this address any more. */
  gone?: (job: JobRow, found: Gone) => Promise<void>;
  /** Records a chat's new address, for `prepare` to use from now on. If a kind lacks this, such a target fails. */
  moved?: (job: JobRow, found: { target: string; from: string; to: string }) => Promise<void>;
  /** Records that the job is over, once nobody is pending. */
  complete?: (job: JobRow) => Promise<void>;
  /** Records that the job has stopped for a cause that only an operator can remove. */
  fail: (job: JobRow, failure: Failure) => Promise<void>;
}

/** Reads what a batch is made from, and gives the batch's `stillHolds` with it. The facts must be plain JSON. */
export async function readFacts<Facts>(
  read: () => Promise<Facts>,
): Promise<{ facts: Facts; stillHolds: () => Promise<boolean> }> {
  const facts = await read();
  return { facts, stillHolds: async () => JSON.stringify(await read()) === JSON.stringify(facts) };
}
