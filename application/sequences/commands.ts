import type { Actor } from '../../domain/access/actor.js';
import { forbidden, may } from '../../domain/access/may.js';
import { type Decision, emit } from '../../domain/kernel/aggregate.js';
import * as reactor from '../../domain/kernel/reactor.js';
import { ok, type Result } from '../../domain/kernel/result.js';
import * as rules from '../../domain/sequences/sequence.js';
import { type Definition, noSuchSequence, type Sequence, sequence } from '../../domain/sequences/sequence.js';
import type { App } from '../runtime/app.js';
import { decideOnReactor } from '../runtime/reactor.js';
import { execute, executeUnlessMade, load } from '../runtime/streams.js';
import { ifStale, type Seen, versionOf } from '../runtime/versions.js';
import { type GivenStep, unsendable, vet } from './vetting.js';

export const reactorName = 'sequences';

export type SequenceRequest = Omit<Definition<GivenStep>, 'exitWhen'> & Partial<Pick<Sequence, 'exitWhen' | 'active'>>;

type Decided = Decision<rules.SequenceEvent>;

export const sequenceVersion = ({ name, trigger, steps, exitWhen, active }: Sequence): string =>
  versionOf({ name, trigger, steps, exitWhen, active });

export async function loadSequence(app: App, id: string): Promise<Result<Sequence>> {
  const { state } = await load(app, sequence, id);
  return state && !state.deleted ? ok(state) : noSuchSequence();
}

export async function decideOn(
  app: App,
  id: string,
  rule: (state: Sequence) => Decided | Promise<Decided>,
): Promise<Result<Sequence>> {
  const done = await execute(app, sequence, id, (state) => (state && !state.deleted ? rule(state) : noSuchSequence()));
  if (!done.ok) return done;
  return done.value.state ? ok(done.value.state) : noSuchSequence();
}

/**
 * Starts the reactor before the sequence is turned on, or it would begin at the head of the log and miss the first
 * triggers. After a restore it may be resumed, because the restore has also stopped each sequence.
 */
async function setReactorGoing(app: App): Promise<void> {
  await decideOnReactor(app, reactorName, (state) => (state === 'held' ? reactor.resume(state) : reactor.start(state)));
}

/** Saves a definition, if one is given, and turns the sequence on or off, all in one append. */
async function decideChange(
  app: App,
  before: Sequence | undefined,
  given: Definition<GivenStep> | undefined,
  active: boolean | undefined,
): Promise<Decided> {
  const vetted = given && (await vet(app, given));
  const saved = vetted?.ok
    ? rules.save(before, vetted.value, app.clock.now())
    : (vetted ?? emit<rules.SequenceEvent>());
  if (!saved.ok) return saved;
  const state = saved.value.reduce(sequence.evolve, before);
  if (!state) return noSuchSequence();
  const lack = (active ?? (given && state.active)) ? unsendable(app, state.steps) : undefined;
  if (lack || active === undefined) return lack ?? saved;
  if (active) await setReactorGoing(app);
  const switched = (active ? rules.resume : rules.pause)(state, app.clock.now());
  return switched.ok ? emit(...saved.value, ...switched.value) : switched;
}

/** The caller supplies the id, and a repeat with the same id creates nothing more. It enrols nobody. */
export async function createSequence(
  app: App,
  actor: Actor,
  id: string,
  { active, exitWhen = null, ...given }: SequenceRequest,
): Promise<Result<{ id: string }>> {
  if (!may(actor, 'change sequences')) return forbidden('change sequences');
  const created = await executeUnlessMade(app, sequence, id, (absent) =>
    decideChange(app, absent, { ...given, exitWhen }, active),
  );
  return created.ok ? ok({ id }) : created;
}

/** An omitted key is kept. `active` pauses and resumes, and resuming also lets a stopped sequence go on. */
export async function changeSequence(
  app: App,
  actor: Actor,
  id: string,
  { active, ...changes }: Partial<SequenceRequest>,
  seen?: Seen,
): Promise<Result<{ id: string }>> {
  if (!may(actor, 'change sequences')) return forbidden('change sequences');
  const changed = await decideOn(app, id, (state) => {
    const { name = state.name, trigger = state.trigger, steps = state.steps, exitWhen = state.exitWhen } = changes;
    const edits = Object.values<unknown>(changes).some((value) => value !== undefined);
    const given = edits ? { name, trigger, steps, exitWhen } : undefined;
    return ifStale(seen, sequenceVersion(state)) ?? decideChange(app, state, given, active);
  });
  return changed.ok ? ok({ id }) : changed;
}

/** Those under way get nothing more. What was sent stays in the ledgers and the reports. */
export async function deleteSequence(app: App, actor: Actor, id: string, seen?: Seen): Promise<Result<{ id: string }>> {
  if (!may(actor, 'change sequences')) return forbidden('change sequences');
  const deleted = await execute(app, sequence, id, (state) => {
    if (!state) return noSuchSequence();
    return (state.deleted ? undefined : ifStale(seen, sequenceVersion(state))) ?? rules.remove(state, app.clock.now());
  });
  return deleted.ok ? ok({ id }) : deleted;
}
