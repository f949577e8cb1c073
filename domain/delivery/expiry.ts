import { type Aggregate, type Decision, emit } from '../kernel/aggregate.js';
import type { Author } from '../kernel/envelope.js';
import type { Reason } from '../kernel/reason.js';
import { refuse, type Refused } from '../kernel/result.js';
import type { TargetState } from './target.js';

type Counters = Partial<Record<string, number>>;

/** All that is shown of a job once its ledger is gone. */
export interface JobSummary {
  job: string;
  counts: Record<TargetState, number>;
  chunks: number;
  triedAt: number;
  possibleDuplicates: number;
  inDoubt: number;
  failures: { status: 'failed' | 'skipped' | 'unknown'; reason: Reason; count: number }[];
  pace?: { from: number; spanMs: number; sent: number[] };
  tally?: Counters;
  /** Under `hour/<time>` and `link/<id>`. */
  breakdowns: Record<string, Counters>;
  votes?: { voters: number; byOption: number[] };
}

/** What the reports need to know of a job whose outcomes they count. */
export interface Origin {
  lane: string;
  account?: string;
  dueAt: number;
}

/** A line of the audit trail whose own event is deleted. */
export interface KeptAct {
  /** That event's, in its stream. */
  revision: number;
  action: string;
  by: Author;
  at: number;
}

/** `complainers` are those whose complaint only this ledger tells of, because their address had bounced before. */
export type Expired = { complainers?: string[]; at: number } & (
  | { type: 'BroadcastExpired'; /** Its own job, then its recall and its corrections. */ jobs: JobSummary[] }
  | { type: 'MessageExpired'; status: string; origin: Origin; acts: KeptAct[] }
);

export type ExpiryEvent =
  /** Something is about to rest on the ledger: a retry, a recall, a correction or a segment. */
  | { type: 'LedgerWanted'; at: number }
  | Expired
  /** A large ledger leaves the read models in steps, so that sending never waits long for them. */
  | { type: 'LedgerShortened'; job: string; beforeChunk: number }
  /** In a stream under the id of a private file, which goes with the last message that had it. */
  | { type: 'FileExpired'; acts: KeptAct[] };

export interface Expiry {
  wantedAt?: number;
  expired?: Expired;
  shortened: Readonly<Record<string, number>>;
}

/** One stream for a broadcast or a single message, in which wanting its ledger and expiring it exclude each other. */
export const expiry: Aggregate<Expiry, ExpiryEvent> = {
  prefix: 'expiry',
  initial: { shortened: {} },
  evolve(state, event) {
    if (event.type === 'LedgerWanted') return { ...state, wantedAt: event.at };
    if (event.type === 'FileExpired') return state;
    if (event.type !== 'LedgerShortened') return { ...state, expired: event };
    return { ...state, shortened: { ...state.shortened, [event.job]: event.beforeChunk } };
  },
};

type Decided = Decision<ExpiryEvent>;

/** A request has at least this long to record the work for which it wanted a ledger. That work then keeps it. */
const graceMs = 3_600_000;

export const ledgerExpired = (): Refused =>
  refuse('conflict', 'ledger-expired', 'The record of who got it has expired, and only its counts are kept');

export function want({ expired, wantedAt = -Infinity }: Expiry, at: number): Decided {
  if (expired) return ledgerExpired();
  return wantedAt > at - graceMs ? emit() : emit({ type: 'LedgerWanted', at });
}

/** The event's `at` is a time before the read models were asked whether anything needs the ledger. */
export const expire = ({ expired, wantedAt = -Infinity }: Expiry, event: Expired): Decided =>
  expired || wantedAt > event.at - 2 * graceMs ? emit() : emit(event);

export const shorten = ({ expired, shortened }: Expiry, job: string, beforeChunk: number): Decided =>
  expired && beforeChunk > (shortened[job] ?? 0) ? emit({ type: 'LedgerShortened', job, beforeChunk }) : emit();
