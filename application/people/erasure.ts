import type { Actor } from '../../domain/access/actor.js';
import { forbidden, may } from '../../domain/access/may.js';
import { emit, streamOf } from '../../domain/kernel/aggregate.js';
import { ok, type Result } from '../../domain/kernel/result.js';
import { address, suppress } from '../../domain/people/address.js';
import { type Erasures, erasures, erasuresId, finish, request } from '../../domain/people/erasures.js';
import { erase, noSuchSubscriber } from '../../domain/people/subscriber-rules.js';
import { addressKinds, type Subscriber, subscriber } from '../../domain/people/subscriber.js';
import { StoreUnavailable } from '../ports/store-unavailable.js';
import type { App } from '../runtime/app.js';
import { whileLeased } from '../runtime/lease.js';
import { repeatOnNews } from '../runtime/on-news.js';
import { execute, load, type Loaded, maxConflicts } from '../runtime/streams.js';
import { addressStreamId } from './addresses.js';
import { twinsOf } from './same-person.js';

const pollMs = 2000;

/** Safe to repeat. Once the request is recorded, `runErasures` finishes whatever this call does not. */
export async function eraseSubscriber(app: App, actor: Actor, id: string): Promise<Result<{ id: string }>> {
  if (!may(actor, 'erase a subscriber', { ownerId: id })) return forbidden('erase a subscriber');
  const { state } = await load(app, subscriber, id);
  if (!state) return noSuchSubscriber();
  await (state === 'erased' ? erasing(app).carryOut([id]) : erasePeople(app, [id]));
  return ok({ id });
}

/** Erases these subscribers, and every other record of the same humans. */
export async function erasePeople(app: App, ids: readonly string[]): Promise<void> {
  const work = erasing(app);
  await work.request(ids);
  await work.carryOut(ids);
}

export function runErasures(app: App, signal: AbortSignal): Promise<void> {
  return whileLeased(app, 'erasures', signal, (lease) => {
    const work = erasing(app);
    const goesOn = (): boolean => lease.held() && !lease.signal.aborted;
    return repeatOnNews(app, 'erasures', pollMs, lease.signal, async () => {
      const unfinished = await work.unfinished();
      for (const id of unfinished) if (goesOn()) await work.carryOut([id]);
      return unfinished.length > 0 ? 0 : Infinity;
    });
  });
}

interface Erasing {
  unfinished: () => Promise<Erasures>;
  request: (ids: readonly string[]) => Promise<void>;
  carryOut: (ids: readonly string[]) => Promise<void>;
}

/** It keeps what it has read of the stream of requests, which only grows. */
function erasing(app: App): Erasing {
  let open: Loaded<Erasures> | undefined;
  const refresh = async (): Promise<Loaded<Erasures>> => (open = await load(app, erasures, erasuresId, open));

  async function record(ids: readonly string[]): Promise<void> {
    await execute(app, erasures, erasuresId, (state) => request(state, ids, app.clock.now()), await refresh());
  }

  async function carryOut(ids: readonly string[]): Promise<void> {
    // Iterating a set also visits what is added to it on the way.
    const all = new Set(ids);
    const include = async (others: readonly string[]): Promise<void> => {
      const found = others.filter((other) => !all.has(other));
      if (found.length > 0) await record(found);
      for (const other of found) all.add(other);
    };
    for (const id of all) {
      await app.log.truncate(streamOf(subscriber, id), await mark(app, id, include));
      for (const eraser of app.erasers) await eraser(app, id);
      // The projector overwrites the row when it meets the marker.
      await app.readModels.catchUp();
      await execute(app, erasures, erasuresId, (state) => finish(state, id, app.clock.now()), await refresh());
    }
  }

  return { unfinished: async () => (await refresh()).state, request: record, carryOut };
}

/**
 * Suppresses the addresses and appends the marker, again if the person changed in between. Gives its revision. Their
 * other records go to `include` first, because the marker leaves no way to find them.
 */
async function mark(app: App, id: string, include: (others: readonly string[]) => Promise<void>): Promise<number> {
  let loaded = await load(app, subscriber, id);
  for (let conflicts = 0; conflicts < maxConflicts; conflicts++) {
    const { state: person, revision } = loaded;
    if (person === 'erased') return revision;
    if (!person) throw new Error(`The erasure of ${id} was requested, but the log holds no such subscriber`);
    // The address of someone who only asked to come back was never theirs, and its owner may be back under another id.
    if (!person.returning) {
      await include(await otherRecordsOf(app, id, person));
      await suppressAddresses(app, person);
    }
    const marked = await execute(
      app,
      subscriber,
      id,
      (state) => (state === person ? erase(state, app.clock.now()) : emit()),
      loaded,
    );
    if (marked.ok) loaded = marked.value;
  }
  throw new StoreUnavailable('The event log', 'too many writers at once on one subscriber');
}

async function otherRecordsOf(
  app: App,
  id: string,
  { absorbed = [], mergedInto, email }: Subscriber,
): Promise<string[]> {
  if (mergedInto !== undefined) return [mergedInto, ...absorbed];
  if (email === null) return absorbed;
  await app.readModels.catchUp();
  const twins = (await twinsOf(app, [{ id, email }])).get(id) ?? [];
  return [...absorbed, ...twins.map((twin) => twin.id)];
}

async function suppressAddresses(app: App, { addressHistory }: Subscriber): Promise<void> {
  for (const kind of addressKinds) {
    for (const value of new Set(addressHistory[kind])) {
      if (value !== null) await execute(app, address, await addressStreamId(app, { kind, value }), suppress);
    }
  }
}
