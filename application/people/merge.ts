import type { Actor } from '../../domain/access/actor.js';
import { forbidden, may } from '../../domain/access/may.js';
import { streamOf } from '../../domain/kernel/aggregate.js';
import { ok, refuse, type Result } from '../../domain/kernel/result.js';
import {
  checkMerge,
  finishMerge,
  freeze,
  type Merge,
  type MergeEvent,
  merges,
  mergesId,
  retire,
} from '../../domain/people/merge.js';
import { noSuchSubscriber, wasErased } from '../../domain/people/subscriber-rules.js';
import { living, stored, subscriber } from '../../domain/people/subscriber.js';
import { subscriberRow } from '../../projections/people/subscriber-projection.js';
import type { SubscriberRow } from '../../projections/people/subscribers.js';
import { StoreUnavailable } from '../ports/store-unavailable.js';
import type { App } from '../runtime/app.js';
import { whileLeased } from '../runtime/lease.js';
import { repeatOnNews } from '../runtime/on-news.js';
import { execute, load, type Loaded } from '../runtime/streams.js';
import { append } from './claims.js';
import { erasePeople } from './erasure.js';
import { loadPerson } from './person-stream.js';
import { reassignTeam } from './teams.js';

const pollMs = 2000;
const maxTurns = 100;

/**
 * Makes one person of two, under the first id. Safe to repeat. Once the request is recorded, `runMerges` finishes
 * whatever this call does not.
 */
export async function mergeSubscribers(
  app: App,
  actor: Actor,
  id: string,
  otherId: string,
): Promise<Result<SubscriberRow>> {
  if (!may(actor, 'merge subscribers')) return forbidden('merge subscribers');
  if (id === otherId)
    return refuse('invalid', 'merge-with-self', 'other must be another subscriber', { field: 'other' });
  let open = await load(app, merges, mergesId);
  for (let turns = 0; turns < maxTurns; turns++) {
    // The unfinished merge is this call's own request, or one that it has to wait for.
    if (open.state) await carryOut(app, open.state, open);
    else {
      const [survivor, other] = await Promise.all([loadPerson(app, id), loadPerson(app, otherId)]);
      const [kept, added] = [living(survivor.state), living(other.state)];
      if (!kept) return noSuchSubscriber();
      if (survivor.id === other.id) return ok(subscriberRow(survivor.id, kept));
      if (!added) return refuse('invalid', 'subscriber-not-found', 'other is no subscriber', { field: 'other' });
      if (kept.returning) return wasErased('id');
      if (added.returning) return wasErased('other');
      const refused = checkMerge(kept, added);
      if (refused) return refused;
      const request: MergeEvent = {
        type: 'MergeRequested',
        survivorId: survivor.id,
        otherId: other.id,
        at: app.clock.now(),
      };
      await append(app, streamOf(merges, mergesId), open.revision, [request]);
    }
    open = await load(app, merges, mergesId, open);
  }
  throw new StoreUnavailable('The event log', 'too many merges at once');
}

export function runMerges(app: App, signal: AbortSignal): Promise<void> {
  return whileLeased(app, 'merges', signal, async (lease) => {
    let open = await load(app, merges, mergesId);
    await repeatOnNews(app, 'merges', pollMs, lease.signal, async () => {
      open = await load(app, merges, mergesId, open);
      if (open.state && lease.held()) await carryOut(app, open.state, open);
      return open.state ? 0 : Infinity;
    });
  });
}

async function carryOut(app: App, merge: Merge, open: Loaded<Merge | undefined>): Promise<void> {
  const { survivorId, otherId } = merge;
  const frozen = await execute(app, subscriber, otherId, (state) => freeze(state, survivorId, app.clock.now()));
  // Someone who was erased before they could be frozen has nothing left to merge.
  if (frozen.ok && stored(frozen.value.state)) {
    const survivor = await loadPerson(app, otherId);
    // An erasure that came before the absorbing could not know that it covers the other too.
    if (survivor.state === 'erased') await erasePeople(app, [otherId]);
    else {
      await execute(app, subscriber, otherId, (state) => retire(state, app.clock.now()));
      await reassignTeam(app, otherId, survivor.id);
    }
  }
  await execute(app, merges, mergesId, (state) => finishMerge(state, merge, app.clock.now()), open);
}
