import { type Aggregate, type Decision, type DomainEvent, emit, streamOf } from '../../domain/kernel/aggregate.js';
import { ok, type Result } from '../../domain/kernel/result.js';
import type { Clock, Randomness } from '../ports/clock.js';
import { type EventLog, noStream } from '../ports/event-log.js';
import { StoreUnavailable } from '../ports/store-unavailable.js';

export interface StreamPorts {
  log: EventLog;
  clock: Clock;
  random: Randomness;
}

export interface Loaded<State> {
  state: State;
  revision: number;
}

export interface Executed<State, Event> extends Loaded<State> {
  /** Empty when the request was already met. */
  events: Event[];
}

const readPageSize = 1000;
export const maxConflicts = 30;

/** Folds a stream, or only what came after `known`. */
export async function load<State, Event extends DomainEvent>(
  { log }: Pick<StreamPorts, 'log'>,
  aggregate: Aggregate<State, Event>,
  id: string,
  known: Loaded<State> = { state: aggregate.initial, revision: noStream },
): Promise<Loaded<State>> {
  let { state, revision } = known;
  for (;;) {
    const page = await log.read(streamOf(aggregate, id), revision + 1, readPageSize);
    for (const recorded of page) {
      state = aggregate.evolve(state, recorded.event as Event);
      revision = recorded.revision;
    }
    if (page.length < readPageSize) return { state, revision };
  }
}

/** For an aggregate whose newest event tells its whole state, however long its stream is. */
export async function loadLast<State, Event extends DomainEvent>(
  { log }: Pick<StreamPorts, 'log'>,
  aggregate: Aggregate<State, Event>,
  id: string,
): Promise<Loaded<State>> {
  const last = await log.last(streamOf(aggregate, id));
  return last
    ? { state: aggregate.evolve(aggregate.initial, last.event as Event), revision: last.revision }
    : { state: aggregate.initial, revision: noStream };
}

/** Loads, decides and appends; decides again when someone else appended first. `known` saves the first read. */
export async function execute<State, Event extends DomainEvent>(
  ports: StreamPorts,
  aggregate: Aggregate<State, Event>,
  id: string,
  decide: (state: State) => Decision<Event> | Promise<Decision<Event>>,
  known?: Loaded<State>,
): Promise<Result<Executed<State, Event>>> {
  let loaded = known ?? (await load(ports, aggregate, id));
  for (let conflicts = 0; conflicts < maxConflicts; conflicts++) {
    const decision = await decide(loaded.state);
    if (!decision.ok) return decision;
    const events = decision.value;
    if (events.length === 0) return ok({ ...loaded, events });
    const identified = events.map((event) => ({ id: ports.random.uuid(), event }));
    const appended = await ports.log.append(streamOf(aggregate, id), loaded.revision, identified);
    if (!appended.conflict) {
      return ok({ state: events.reduce(aggregate.evolve, loaded.state), revision: appended.revision, events });
    }
    await ports.clock.sleep(conflicts * 2);
    loaded = await load(ports, aggregate, id, loaded);
  }
  throw new StoreUnavailable('The event log', `too many writers at once on one ${aggregate.prefix} stream`);
}

/**
 * Begins a stream under an id that the caller supplies. A repeat emits nothing and is not judged again: by then the
 * list, the person or the time that the first request named may be gone.
 */
export async function executeUnlessMade<State, Event extends DomainEvent>(
  ports: StreamPorts,
  aggregate: Aggregate<State | undefined, Event>,
  id: string,
  make: (absent: undefined) => Decision<Event> | Promise<Decision<Event>>,
): Promise<Result<Executed<State | undefined, Event>>> {
  const made = await execute(ports, aggregate, id, (state) => (state === undefined ? make(undefined) : emit()));
  if (made.ok) return made;
  // Judging can take seconds, and an earlier try may have landed meanwhile.
  const meanwhile = await load(ports, aggregate, id);
  return meanwhile.state === undefined ? made : ok({ ...meanwhile, events: [] });
}
