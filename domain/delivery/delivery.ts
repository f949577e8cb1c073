import { type Aggregate, type Decision, emit } from '../kernel/aggregate.js';
import type { Reason } from '../kernel/reason.js';
import { type Refusal, refuse, type Refused } from '../kernel/result.js';
import {
  type Deferral,
  evolveTarget,
  type Move,
  moveOf,
  planned,
  type Resolution,
  type Target,
  type TargetEvent,
} from './target.js';

export const onUnknownPolicies = ['resend', 'hold'] as const;
export type OnUnknown = (typeof onUnknownPolicies)[number];

/** `cursor` is where planning goes on from, in a form that the job's kind chooses; null when nobody is left. */
export type DeliveryEvent = { type: 'TargetsPlanned'; targets: string[]; cursor: string | null } | TargetEvent;

/** A few hundred targets of one job. It takes no more once planned, but still takes retries and resolutions. */
export interface Chunk {
  places: ReadonlyMap<string, number>;
  targets: readonly Target[];
}

type Decided = Decision<DeliveryEvent>;

export const chunkId = (job: string, number: number): string => `${job}-${number}`;

export function parseChunkId(id: string): { job: string; number: number } {
  const dash = id.lastIndexOf('-');
  return { job: id.slice(0, dash), number: Number(id.slice(dash + 1)) };
}

function evolve(chunk: Chunk, event: DeliveryEvent): Chunk {
  if (event.type === 'TargetsPlanned') {
    return { places: new Map(event.targets.map((id, place) => [id, place])), targets: event.targets.map(planned) };
  }
  const targets = [...chunk.targets];
  for (const id of moveOf(event).targets) {
    const place = chunk.places.get(id) ?? -1;
    if (targets[place]) targets[place] = evolveTarget(targets[place], event);
  }
  return { ...chunk, targets };
}

export const delivery: Aggregate<Chunk, DeliveryEvent> = {
  prefix: 'delivery',
  initial: { places: new Map(), targets: [] },
  evolve,
};

export const targetOf = (chunk: Chunk, id: string): Target | undefined => chunk.targets[chunk.places.get(id) ?? -1];

const whoIs = (chunk: Chunk, state: Move['from'], ids: readonly string[]): string[] =>
  ids.filter((id) => targetOf(chunk, id)?.state === state);

/** Plans a chunk unless someone else has. The targets of a job that was cancelled are skipped in the same append. */
export function planChunk(
  chunk: Chunk,
  plan: { targets: string[]; cursor: string | null },
  cancelled: boolean,
): Decided {
  const { targets, cursor } = plan;
  const events: DeliveryEvent[] = [{ type: 'TargetsPlanned', targets, cursor }];
  if (cancelled && targets.length > 0)
    events.push({ type: 'RecipientsSkipped', targets, reason: { code: 'cancelled' } });
  return chunk === delivery.initial ? emit(...events) : emit();
}

export function startAttempts(
  chunk: Chunk,
  ids: readonly string[],
  contentVersion: number,
  at: number,
  countedOn?: string,
): Decided {
  const targets = whoIs(chunk, 'waiting', ids);
  return targets.length > 0
    ? emit({ type: 'AttemptsStarted', targets, contentVersion, at, ...(countedOn && { countedOn }) })
    : emit();
}

/** For an attempt that counted against the cap, and has just been settled. A copy in doubt keeps its place. */
export function givePlaceBack(chunk: Chunk, id: string, countedOn: string): Decided {
  const { state, mayHaveIt } = targetOf(chunk, id) ?? {};
  return !mayHaveIt && (state === 'waiting' || state === 'failed')
    ? emit({ type: 'PlaceGivenBack', target: id, countedOn })
    : emit();
}

export function defer(chunk: Chunk, ids: readonly string[], deferral: Deferral): Decided {
  const targets = whoIs(chunk, 'waiting', ids);
  return targets.length > 0 ? emit({ type: 'RecipientsDeferred', targets, ...deferral }) : emit();
}

export const isDeferred = (target: Target | undefined): boolean =>
  target?.state === 'waiting' && target.deferredUnder !== undefined;

/** Ends the deferrals that were decided under other limits than those with this key. */
export function liftOutdated(chunk: Chunk, key: string): Decided {
  const outdated = chunk.targets.filter((target) => isDeferred(target) && target.deferredUnder !== key);
  return outdated.length > 0 ? emit({ type: 'DeferralsLifted', targets: outdated.map(({ id }) => id) }) : emit();
}

export const liftForNewZone = (chunk: Chunk, id: string): Decided =>
  isDeferred(targetOf(chunk, id)) ? emit({ type: 'DeferralsLifted', targets: [id], wakes: true }) : emit();

/** Someone who may have the message from an attempt in doubt was not skipped: their fate is unknown. */
export function skip(chunk: Chunk, ids: readonly string[], reason: Reason): Decided {
  const waiting = whoIs(chunk, 'waiting', ids);
  const doubted = waiting.filter((id) => targetOf(chunk, id)?.mayHaveIt);
  const targets = waiting.filter((id) => !targetOf(chunk, id)?.mayHaveIt);
  const events = doubted.map((target): DeliveryEvent => ({
    type: 'RecipientUnknown',
    target,
    from: 'waiting',
    reason: { code: 'not-repeated', cause: reason },
  }));
  return targets.length > 0 ? emit({ type: 'RecipientsSkipped', targets, reason }, ...events) : emit(...events);
}

export const failUnsent = (chunk: Chunk, target: string, reason: Reason): Decided =>
  targetOf(chunk, target)?.state === 'waiting'
    ? emit({ type: 'RecipientFailed', target, from: 'waiting', reason })
    : emit();

export function retryFailed(chunk: Chunk, ids: readonly string[]): Decided {
  const targets = whoIs(chunk, 'failed', ids);
  if (targets.length === 0) return emit();
  const bookings = targets.flatMap((id) => targetOf(chunk, id)?.booking ?? []);
  return emit({ type: 'RecipientsRequeued', targets, from: 'failed', ...(bookings.length > 0 && { bookings }) });
}

export function confirm(chunk: Chunk, id: string, at: number): Decided {
  const { state: from, mayHaveIt } = targetOf(chunk, id) ?? {};
  return mayHaveIt && (from === 'waiting' || from === 'unknown')
    ? emit({ type: 'DeliveryConfirmed', target: id, from, at })
    : emit();
}

export const notARecipient = (more?: Pick<Refusal, 'details'>): Refused =>
  refuse('not-found', 'recipient-not-found', 'This person is not among the recipients', more);

export function resolve(chunk: Chunk, id: string, resolution: Resolution): Decided {
  const target = targetOf(chunk, id);
  if (!target) return notARecipient();
  if (target.state === 'unknown') {
    return resolution === 'resend'
      ? emit({ type: 'RecipientsRequeued', targets: [id], from: 'unknown' })
      : emit({ type: 'RecipientResolved', target: id, as: resolution === 'sent' ? 'sent' : 'skipped' });
  }
  return target.resolution === resolution
    ? emit()
    : refuse('conflict', 'recipient-not-unknown', 'Only a recipient whose status is unknown can be resolved');
}
