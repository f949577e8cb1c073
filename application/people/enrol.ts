import type { Decision } from '../../domain/kernel/aggregate.js';
import { refuseField } from '../../domain/kernel/fault.js';
import { ok, type Refused, type Result } from '../../domain/kernel/result.js';
import { wasErased } from '../../domain/people/subscriber-rules.js';
import {
  addressOf,
  living,
  type Subscriber,
  subscriber,
  type SubscriberEvent,
  type SubscriberState,
} from '../../domain/people/subscriber.js';
import { noStream } from '../ports/event-log.js';
import { StoreUnavailable } from '../ports/store-unavailable.js';
import type { App } from '../runtime/app.js';
import { maxConflicts } from '../runtime/streams.js';
import { addressesIn, declareEmailDead, type LookedUp, lookUp } from './addresses.js';
import { appendTo, claimAll, completeClaim } from './claims.js';
import { inheritance } from './inheritance.js';
import { type LoadedSubscriber, loadPerson } from './person-stream.js';

/** A change to one subscriber that may create them or give them an address. */
export interface Enrolment {
  id?: string;
  /** The addresses that `decide` sets. Without `id`, they also say who is meant. */
  addresses: { telegramId?: number | null; email?: string | null };
  /** For a newcomer without `id`, when the caller may repeat itself. */
  newId?: string;
  /** Only the person's own /start or confirmed sign-up may take an erased person's address. */
  ownRequest?: boolean;
  /** The person has just agreed, which outweighs a no from whoever had the address before. */
  reconsent?: boolean;
  decide: (state: SubscriberState, id: string) => Decision<SubscriberEvent>;
}

/** The streams that an enrolment depends on, as they were read. */
export interface Located {
  target: LoadedSubscriber;
  addresses: LookedUp[];
}

export interface Enrolled {
  id: string;
  state: Subscriber;
  outcome: 'created' | 'updated' | 'unchanged';
}

const fieldOf = { telegram: 'telegramId', email: 'email' } as const;

/**
 * One append covers one stream, and a subscriber and each of their addresses are separate streams. So the addresses
 * are claimed first and the subscriber is written last, and it all starts again if someone else wrote to any of them.
 */
export async function enrol(app: App, enrolment: Enrolment, known?: Located): Promise<Result<Enrolled>> {
  let located = known ?? (await locate(app, enrolment));
  for (let conflicts = 0; conflicts < maxConflicts; conflicts++) {
    const result = await attempt(app, enrolment, located);
    if (result !== 'conflict') return result;
    await app.clock.sleep(conflicts * 2);
    located = await locate(app, enrolment);
  }
  throw new StoreUnavailable('The event log', 'too many writers at once on one subscriber');
}

/** Finds who is meant: the subscriber with that id, or else the owner of an address, or else a newcomer. */
export async function locate(app: App, { id, addresses: wanted, newId }: Enrolment): Promise<Located> {
  const addresses = await lookUp(app, addressesIn(wanted));
  const targetId = id ?? ownerAmong(addresses)?.id ?? newId;
  if (targetId === undefined) {
    return { addresses, target: { id: app.random.uuid(), state: undefined, revision: noStream } };
  }
  const known = (personId: string): LoadedSubscriber | undefined =>
    addresses.find(({ claimant }) => claimant?.id === personId)?.claimant;
  const target = known(targetId) ?? (await loadPerson(app, targetId));
  return { addresses, target: known(target.id) ?? target };
}

/** The owner of the first address that has one. Of twins, the one who spells it that way. */
function ownerAmong(addresses: readonly LookedUp[]): LoadedSubscriber | undefined {
  const first = addresses.find(({ owner }) => owner);
  return (addresses.find(({ kind, asSpelt, owner }) => owner && asSpelt && kind === first?.kind) ?? first)?.owner;
}

export async function attempt(
  app: App,
  { decide, ownRequest, reconsent }: Enrolment,
  { target, addresses }: Located,
): Promise<Result<Enrolled> | 'conflict'> {
  const decision = decide(target.state, target.id);
  if (!decision.ok) return decision;
  // Someone keeps the address that they have, even if a twin or an erasure stands under another spelling of it.
  const holder = living(target.state);
  const gained = addresses.filter(
    ({ kind, value }) => !holder || holder.returning || addressOf(holder, kind) !== value,
  );
  const suppressed = gained.find(({ standing }) => standing === 'suppressed');
  if (suppressed && !ownRequest) return wasErased(fieldOf[suppressed.kind]);
  for (const found of gained) {
    if (!found.owner || found.owner.id === target.id) continue;
    const settled = found.standing === 'held' || (await completeClaim(app, found, found.owner));
    return settled ? taken(found, found.owner.id) : 'conflict';
  }

  const decided = after(target.state, decision.value);
  const formerHolders = reconsent
    ? []
    : gained.flatMap(({ claimant }) => (claimant?.id === target.id ? [] : (living(claimant?.state) ?? [])));
  const inherited = inheritance(decided, addresses, formerHolders, app.clock.now());
  const [state, events] = [after(decided, inherited), [...decision.value, ...inherited]];
  // With nothing to write, a claim would never be confirmed, and would keep the address from everyone else.
  if (events.length === 0) return ok({ id: target.id, state, outcome: 'unchanged' });

  if (!(await claimAll(app, gained, target))) return 'conflict';
  const bounce = decision.value.find((event) => event.type === 'SubscriberUnreachable' && event.channel === 'email');
  if (bounce && state.email !== null) await declareEmailDead(app, state.email, 'bounce', bounce.at);
  if (!(await appendTo(app, target, events))) return 'conflict';
  return ok({ id: target.id, state, outcome: target.state ? 'updated' : 'created' });
}

function after(state: SubscriberState, events: readonly SubscriberEvent[]): Subscriber {
  const person = living(events.reduce(subscriber.evolve, state));
  if (!person) throw new Error('An enrolment must leave a subscriber');
  return person;
}

const taken = ({ kind }: LookedUp, ownerId: string): Refused =>
  refuseField('conflict', 'address-taken', fieldOf[kind], { code: 'taken', values: { ownerId } });
