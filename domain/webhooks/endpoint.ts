import { type Aggregate, type Decision, emit } from '../kernel/aggregate.js';
import { differences } from '../kernel/differences.js';
import { refuse, type Refused } from '../kernel/result.js';
import type { FeedEventType } from './feed-event.js';

export interface EndpointSpec {
  url: string;
  events: FeedEventType[];
  /** While it is off, its webhooks wait. */
  active: boolean;
}

/** A secret is derived from its `seed` and the installation's own, so no event holds one. */
export type EndpointEvent = { at: number } & (
  | { type: 'EndpointAdded'; spec: EndpointSpec; seed: string }
  | { type: 'EndpointChanged'; changes: Partial<EndpointSpec> }
  | { type: 'EndpointSecretRotated'; seed: string; overlapUntil: number }
  /** It answered 410, which asks for no more requests. */
  | { type: 'EndpointGone' }
  | { type: 'EndpointRemoved' }
);

/** An address that is told of events. */
export interface Endpoint extends EndpointSpec {
  seed: string;
  /** Earlier secrets, which sign beside the new one for a while. */
  retiring: { seed: string; until: number }[];
  gone: boolean;
  removed: boolean;
  createdAt: number;
}

type State = Endpoint | undefined;
type Decided = Decision<EndpointEvent>;

const maxRetiring = 4;

function evolve(state: State, event: EndpointEvent): State {
  if (event.type === 'EndpointAdded') {
    return { ...event.spec, seed: event.seed, retiring: [], gone: false, removed: false, createdAt: event.at };
  }
  if (!state) return state;
  switch (event.type) {
    case 'EndpointChanged':
      return { ...state, ...event.changes, gone: state.gone && !event.changes.active };
    case 'EndpointSecretRotated': {
      const retiring = [{ seed: state.seed, until: Infinity }, ...state.retiring]
        .map(({ seed, until }) => ({ seed, until: Math.min(until, event.overlapUntil) }))
        .filter(({ until }) => until > event.at);
      return { ...state, seed: event.seed, retiring };
    }
    case 'EndpointGone':
      return { ...state, active: false, gone: true };
    case 'EndpointRemoved':
      return { ...state, active: false, removed: true };
  }
}

export const endpoint: Aggregate<State, EndpointEvent> = { prefix: 'endpoint', initial: undefined, evolve };

export const noSuchEndpoint = (): Refused => refuse('not-found', 'webhook-not-found', 'There is no such webhook');

export const present = (state: State): State => (state?.removed ? undefined : state);

/** The seeds of the secrets that sign a request now, the newest first. */
export const seedsAt = ({ seed, retiring }: Endpoint, now: number): string[] => [
  seed,
  ...retiring.filter(({ until }) => until > now).map((old) => old.seed),
];

export const add = (spec: EndpointSpec, seed: string, at: number): Decided =>
  emit({ type: 'EndpointAdded', spec, seed, at });

export function change(state: State, wanted: Partial<EndpointSpec>, at: number): Decided {
  const found = present(state);
  if (!found) return noSuchEndpoint();
  const changes = differences(found, wanted);
  return Object.keys(changes).length > 0 ? emit({ type: 'EndpointChanged', changes, at }) : emit();
}

/** A second rotation drops no secret early, so a double click cannot lock the receiver out. */
export function rotate(state: State, seed: string, overlapMs: number, at: number): Decided {
  const found = present(state);
  if (!found) return noSuchEndpoint();
  const inUse = seedsAt(found, at);
  if (inUse.includes(seed)) return emit();
  if (overlapMs > 0 && inUse.length > maxRetiring) {
    const message = `${maxRetiring} earlier secrets still sign: wait for them to end, or rotate without an overlap`;
    return refuse('conflict', 'too-many-secrets', message, { details: { limit: maxRetiring } });
  }
  return emit({ type: 'EndpointSecretRotated', seed, overlapUntil: at + overlapMs, at });
}

/** The answer of an address that has been replaced since says nothing of the new one. */
export const markGone = (state: State, url: string, at: number): Decided =>
  state?.active && state.url === url ? emit({ type: 'EndpointGone', at }) : emit();

export function remove(state: State, at: number): Decided {
  if (!state) return noSuchEndpoint();
  return state.removed ? emit() : emit({ type: 'EndpointRemoved', at });
}
