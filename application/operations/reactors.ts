import type { Actor } from '../../domain/access/actor.js';
import { forbidden, may } from '../../domain/access/may.js';
import { emit, parseStream, streamOf } from '../../domain/kernel/aggregate.js';
import * as rules from '../../domain/kernel/reactor.js';
import { ok, type Result } from '../../domain/kernel/result.js';
import { retention } from '../../domain/kernel/retention.js';
import { findPage, type Page, type PageRequest } from '../../projections/kernel/page.js';
import { reactors } from '../../projections/kernel/reactors.js';
import type { Position, RecordedEvent } from '../ports/event-log.js';
import { type App, causedBy } from '../runtime/app.js';
import { type Lease, whileLeased } from '../runtime/lease.js';
import { decideOnReactor, type Reactor } from '../runtime/reactor.js';
import { childOf, repeat } from '../runtime/workers.js';
import { troubleOf } from './group-status.js';

const leaseOf = (name: string): string => `reactor-${name}`;

const heldPollMs = 1000;
/** It shares a thread with the sender, whose hundreds of commits a second are cheaper to read together. */
const gatherMs = 200;
/** Its place is also recorded after this many batches that meant nothing to it, which bounds what a restart reads. */
const maxPassedOver = 100;

/** Runs it whenever this process holds its lease. The lease's note says what has stopped it, if anything has. */
export function runReactor(app: App, reactor: Reactor, signal: AbortSignal): Promise<void> {
  const { name } = reactor;
  let trouble = '';

  async function work(lease: Lease): Promise<void> {
    await app.installation();
    for (;;) {
      const state = await decideOnReactor(app, name, rules.start);
      if (state.ok && state.value === 'following') break;
      await app.clock.sleep(heldPollMs, lease.signal);
      if (lease.signal.aborted) return;
    }
    const following = repeat(app, name, gatherMs, lease.signal, () =>
      follow(app, reactor, lease, () => (trouble = '')).catch((error: unknown) => {
        trouble = troubleOf(error).detail;
        throw error;
      }),
    );
    await Promise.all([following, reactor.act?.(lease)]);
  }

  return whileLeased(app, leaseOf(name), signal, work, () => trouble);
}

/** False if it had to stop before the last of them. */
async function give(app: App, reactor: Reactor, causes: RecordedEvent[], mayGoOn: () => boolean): Promise<boolean> {
  if ('reactToAll' in reactor) {
    if (!mayGoOn()) return false;
    await reactor.reactToAll(app, causes);
    return true;
  }
  for (const cause of causes) {
    if (!mayGoOn()) return false;
    await reactor.react(causedBy(app, cause), cause);
  }
  return true;
}

async function follow(app: App, reactor: Reactor, lease: Lease, onProgress: () => void): Promise<void> {
  const wanted = new Map(Object.entries(reactor.reactsTo));
  // The stream is checked before the event is touched, since reading an event of an unknown type throws.
  const concerns = (recorded: RecordedEvent): boolean =>
    wanted.get(parseStream(recorded.stream).prefix)?.includes(recorded.event.type) === true &&
    (reactor.matters?.(recorded) ?? true);
  const { position, isStart } = await findPlace(app, reactor.name);
  if (isStart) {
    for await (const cause of reactor.inherited?.(app) ?? []) {
      if (concerns(cause)) await give(app, reactor, [cause], () => true);
    }
  }

  const reading = childOf(lease.signal);
  let passedOver = 0;
  let head = await app.log.head();
  try {
    for await (const batch of app.log.subscribe(position, reading.signal, [...wanted.keys(), retention.prefix])) {
      const causes = batch.filter(concerns);
      const reacted = causes.length > 0;
      if (reacted && !(await give(app, reactor, causes, () => !reading.signal.aborted && lease.held()))) return;
      passedOver++;
      const last = batch.at(-1);
      // Retention may delete the event at any other place, so its own events are places to fall back on.
      const lasting = batch.findLast(({ stream }) => parseStream(stream).prefix === retention.prefix);
      const isDue = reacted || passedOver >= maxPassedOver;
      for (const { stream, revision, id } of new Set([lasting ?? [], (isDue ? last : undefined) ?? []].flat())) {
        // A process that wakes after its lease has passed must not draw the new holder's place back.
        await decideOnReactor(app, reactor.name, (state) =>
          lease.held() ? rules.advance(state, { stream, revision, id }) : emit(),
        );
        passedOver = 0;
      }
      onProgress();
      if (last && last.position < head) continue;
      await app.clock.sleep(gatherMs, reading.signal);
      head = await app.log.head();
    }
  } finally {
    reading.abort();
  }
}

/** Where an erasure or retention has cut the event that it advanced to, an earlier place serves: the repeats do nothing. */
export async function findPlace({ log }: App, name: string): Promise<{ position: Position; isStart: boolean }> {
  const stream = streamOf(rules.reactor, name);
  for (let own = await log.last(stream); own; [own] = await log.read(stream, own.revision - 1, 1)) {
    const event = own.event as rules.ReactorEvent;
    if (event.type === 'ReactorStarted') return { position: own.position, isStart: true };
    if (event.type !== 'ReactorAdvanced') continue;
    const [found] = await log.read(event.to.stream, event.to.revision, 1);
    if (found?.id === event.to.id) return { position: found.position, isStart: false };
  }
  throw new Error(`The stream ${stream} does not begin with ReactorStarted`);
}

export async function holdReactor(app: App, name: string): Promise<void> {
  await decideOnReactor(app, name, rules.hold);
}

export interface ReactorView {
  name: string;
  /** It is `idle` while no process runs it, and `stopped` by a fault. */
  state: 'following' | 'held' | 'idle' | 'stopped';
  detail: string | null;
}

export async function viewReactor(app: App, { id: name, held }: { id: string; held: boolean }): Promise<ReactorView> {
  if (held) return { name, state: 'held', detail: 'Held after a restore: it may have acted since the backup' };
  const lease = await app.leases.inspect(leaseOf(name));
  if (!lease) return { name, state: 'idle', detail: null };
  return lease.note ? { name, state: 'stopped', detail: lease.note } : { name, state: 'following', detail: null };
}

export async function listReactors(app: App, actor: Actor, page: PageRequest): Promise<Result<Page<ReactorView>>> {
  if (!may(actor, 'list reactors')) return forbidden('list reactors');
  await app.readModels.catchUp();
  const found = await findPage(app.documents, reactors, { where: [], orderBy: 'id' }, page);
  return ok({ ...found, items: await Promise.all(found.items.map((row) => viewReactor(app, row))) });
}

/** It goes on from its place in the backup. Safe to repeat. */
export async function resumeReactor(app: App, actor: Actor, name: string): Promise<Result<ReactorView>> {
  if (!may(actor, 'manage reactors')) return forbidden('manage reactors');
  const resumed = await decideOnReactor(app, name, rules.resume);
  return resumed.ok ? ok(await viewReactor(app, { id: name, held: false })) : resumed;
}
