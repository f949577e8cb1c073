import { type Actor, personIdOf } from '../../domain/access/actor.js';
import { forbidden, may } from '../../domain/access/may.js';
import { noSuchBroadcast } from '../../domain/broadcasts/broadcast-rules.js';
import { type Broadcast, broadcast, type BroadcastEvent, type Party } from '../../domain/broadcasts/broadcast.js';
import { type Oversight, oversee } from '../../domain/broadcasts/oversight.js';
import { type Decision, emit } from '../../domain/kernel/aggregate.js';
import { ok, type Result } from '../../domain/kernel/result.js';
import { asTheyAreNow } from '../people/current-actor.js';
import { ifSuspended } from '../people/suspension.js';
import type { App } from '../runtime/app.js';
import { execute, load } from '../runtime/streams.js';
import { currentOversight } from './oversight.js';
import { type BroadcastView, wholeView } from './views.js';

type Act = 'see a broadcast' | 'stop a broadcast' | 'go on with a broadcast';

type Decided = Decision<BroadcastEvent>;

/** It is asked again whenever someone else has appended first, so all that it reads fits the state that it changes. */
export type Rule = (state: Broadcast, at: number, oversight: Oversight) => Decided | Promise<Decided>;

/** A person may act only on their own broadcast, so a person here is its author. */
export const partyOf = (actor: Actor): Party => (personIdOf(actor) === null ? 'operator' : 'author');

/** Someone else's broadcast looks the same as none. */
async function allowed(app: App, actor: Actor, act: Act, state: Broadcast | undefined): Promise<Result<Broadcast>> {
  const subject = { ownerId: state?.authorId };
  if (!state || !may(actor, 'see a broadcast', subject)) return noSuchBroadcast();
  if (!may(await asTheyAreNow(app, actor), act, subject)) return forbidden(act);
  return (act === 'go on with a broadcast' ? await ifSuspended(app, actor) : undefined) ?? ok(state);
}

export const loadBroadcast = async (
  app: App,
  actor: Actor,
  id: string,
  act: Act = 'see a broadcast',
): Promise<Result<Broadcast>> => allowed(app, actor, act, (await load(app, broadcast, id)).state);

/** The rule's decision, and what the policy and the author's standing add to it. */
export async function overseen(app: App, state: Broadcast, rule: Rule): Promise<Decided> {
  const [oversight, at] = [await currentOversight(app, state), app.clock.now()];
  const decided = await rule(state, at, oversight);
  return decided.ok ? oversee(state, decided.value, oversight, at) : decided;
}

export async function command(
  app: App,
  actor: Actor,
  act: Act,
  id: string,
  rule: Rule,
): Promise<Result<BroadcastView>> {
  const executed = await execute(app, broadcast, id, async (state) => {
    const found = await allowed(app, actor, act, state);
    return found.ok ? overseen(app, found.value, rule) : found;
  });
  return executed.ok ? answer(app, actor, id, executed.value.state) : executed;
}

/** For the sender, whose rules emit nothing when they no longer apply. */
export async function record(app: App, id: string, rule: Rule): Promise<void> {
  await execute(app, broadcast, id, (state) => (state ? overseen(app, state, rule) : emit()));
}

/** Holds or releases a leader's broadcast, as the policy and its author's standing now ask. */
export const bringIntoLine = (app: App, id: string): Promise<void> => record(app, id, () => emit());

export async function answer(
  app: App,
  actor: Actor,
  id: string,
  state: Broadcast | undefined,
): Promise<Result<BroadcastView>> {
  if (!state || !may(actor, 'see a broadcast', { ownerId: state.authorId })) return noSuchBroadcast();
  return ok(await wholeView(app, id, state));
}
