import { type Aggregate, type Decision, emit } from '../kernel/aggregate.js';
import { differences } from '../kernel/differences.js';
import { ok, refuse, type Result } from '../kernel/result.js';
import { notWhile, vet } from './post-rules.js';
import type { Origin, PostChanges, PostSpec } from './post.js';
import { latestDue, type Repeat, type Schedule } from './schedule.js';

interface Timing {
  repeat: Repeat;
  /** No occurrence is earlier. An interval counts from it. */
  sendAt: number;
  expiresAt: number | null;
}

export type SeriesChanges = PostChanges & { repeat?: Repeat };

export type SeriesEvent =
  | ({ type: 'SeriesStarted'; spec: PostSpec; repeat: Repeat; sendAt: number; nextAt: number; at: number } & Origin)
  | { type: 'SeriesChanged'; changes: SeriesChanges; nextAt: number | null; at: number }
  | { type: 'SeriesPaused'; at: number }
  | { type: 'SeriesResumed'; nextAt: number; at: number }
  | { type: 'SeriesEnded'; at: number }
  /** The intent. The occurrence's own stream is written next, and `OccurrenceCreated` last. */
  | { type: 'OccurrenceDue'; instant: number; skipped: boolean; nextAt: number | null }
  | { type: 'OccurrenceCreated' };

export interface Series extends PostSpec, Origin, Timing {
  /** An ended series is `cancelled`. */
  status: 'scheduled' | 'paused' | 'cancelled';
  nextAt: number | null;
  pending: { instant: number; skipped: boolean } | null;
  /** The instant of the latest occurrence, and of the latest that was not skipped. */
  lastAt: number | null;
  lastTriedAt: number | null;
  createdAt: number;
}

type Decided = Decision<SeriesEvent>;

/** Cron needs a calendar, which the domain does not have. */
export type Calendar = (timing: Timing & Partial<Pick<Series, 'lastTriedAt'>>) => Schedule;

/** The same in every process and after every crash, so an occurrence cannot be made twice. */
export const occurrenceId = (seriesId: string, instant: number): string => `${seriesId}_${instant.toString(36)}`;

function evolve(state: Series | undefined, event: SeriesEvent): Series | undefined {
  if (event.type === 'SeriesStarted') {
    const { spec, repeat, sendAt, nextAt, authorId, queue, at } = event;
    const fresh = { status: 'scheduled', pending: null, lastAt: null, lastTriedAt: null, createdAt: at } as const;
    return { ...spec, ...fresh, repeat, sendAt, nextAt, authorId, queue };
  }
  if (!state) return state;
  switch (event.type) {
    case 'SeriesChanged':
      return { ...state, ...event.changes, nextAt: event.nextAt };
    case 'SeriesPaused':
      return { ...state, status: 'paused', nextAt: null };
    case 'SeriesResumed':
      return { ...state, status: 'scheduled', nextAt: event.nextAt };
    case 'SeriesEnded':
      return { ...state, status: 'cancelled', nextAt: null };
    case 'OccurrenceDue': {
      const { instant, skipped, nextAt } = event;
      const lastTriedAt = skipped ? state.lastTriedAt : instant;
      return { ...state, pending: { instant, skipped }, nextAt, lastAt: instant, lastTriedAt };
    }
    case 'OccurrenceCreated':
      return { ...state, pending: null };
  }
}

export const series: Aggregate<Series | undefined, SeriesEvent> = { prefix: 'series', initial: undefined, evolve };

export function firstTime(schedule: Schedule, after: number): Result<number> {
  const first = schedule(after);
  return first === null
    ? refuse('invalid', 'repeat-never', 'This series would have no further occurrence', { field: 'repeat' })
    : ok(first);
}

/** Never at or before the latest occurrence, even if the clock was set back. */
const fromNow = ({ lastAt }: Series, at: number): number => Math.max(at - 1, lastAt ?? 0);

export function change(state: Series, given: SeriesChanges, calendar: Calendar, at: number): Decided {
  const changes = differences(state, given);
  if (Object.keys(changes).length === 0) return emit();
  if (state.status === 'cancelled') return notWhile(state.status, 'changed');
  const vetted = vet(changes, state, at);
  if (!vetted.ok) return vetted;
  if (!('repeat' in changes || 'sendAt' in changes || 'expiresAt' in changes)) {
    return emit({ type: 'SeriesChanged', changes, nextAt: state.nextAt, at });
  }
  const next = firstTime(calendar({ ...state, ...changes }), fromNow(state, Math.min(at, changes.sendAt ?? at)));
  if (!next.ok) return next;
  return emit({ type: 'SeriesChanged', changes, nextAt: state.status === 'paused' ? null : next.value, at });
}

export function pause(state: Series, at: number): Decided {
  if (state.status === 'cancelled') return notWhile(state.status, 'paused');
  return state.status === 'paused' ? emit() : emit({ type: 'SeriesPaused', at });
}

/** What fell due during the pause is not made up for. */
export function resume(state: Series, calendar: Calendar, at: number): Decided {
  if (state.status === 'cancelled') return notWhile(state.status, 'resumed');
  if (state.status === 'scheduled') return emit();
  const nextAt = calendar(state)(fromNow(state, at));
  return emit<SeriesEvent>(nextAt === null ? { type: 'SeriesEnded', at } : { type: 'SeriesResumed', nextAt, at });
}

export const end = (state: Series, at: number): Decided =>
  state.status === 'cancelled' ? emit() : emit({ type: 'SeriesEnded', at });

/** Of several times that were missed, only the latest makes an occurrence. */
export function occur(state: Series, calendar: Calendar, previousIsOpen: boolean, at: number): Decided {
  if (state.pending || state.nextAt === null || state.nextAt > at) return emit();
  const schedule = calendar(state);
  const instant = latestDue(schedule, state.nextAt, at);
  const due: SeriesEvent = { type: 'OccurrenceDue', instant, skipped: previousIsOpen, nextAt: schedule(instant) };
  return due.nextAt === null ? emit<SeriesEvent>(due, { type: 'SeriesEnded', at }) : emit(due);
}

export const confirmOccurrence = ({ pending }: Series, instant: number): Decided =>
  pending?.instant === instant ? emit({ type: 'OccurrenceCreated' }) : emit();
