import type { Channel } from '../../application/ports/channel.js';
import type { Batch } from '../../application/ports/document-store.js';
import type { Ports } from '../../application/ports/ports.js';
import { StoreUnavailable } from '../../application/ports/store-unavailable.js';
import { type PortCall, portCalls, type StepOf } from './history.js';
import type { LaneId } from './outside.js';
import type { Stage } from './stage.js';

type Trap = StepOf<'trap'>;
type Call = (...args: unknown[]) => Promise<unknown>;

/** One process's view of the world. A frozen or dead one starts nothing and hears nothing; what had left still arrives. */
export function faultyPorts(stage: Stage, node: number, on: { crash: () => void; wake: () => void }) {
  const { clock, stores, faults, history, outside, reached } = stage;
  const clockErrorMs = history.clockErrorsMs[node % history.clockErrorsMs.length];
  let stalled: Promise<void> | undefined;
  let dead = false;

  const suffer = (ms: number) => stage.mishaps.push({ node, from: clock.elapsed(), to: clock.elapsed() + ms });

  function exit() {
    [dead, stalled] = [true, new Promise(() => {})];
  }

  function crash() {
    if (dead) return;
    exit();
    suffer(Infinity);
    on.crash();
  }

  function freeze(ms: number) {
    if (stalled) return;
    suffer(ms);
    stalled = clock.sleep(ms).then(() => {
      if (dead) return;
      stalled = undefined;
      on.wake();
    });
  }

  async function awake() {
    while (stalled) await stalled;
  }

  function trapAt(call: PortCall): Trap | undefined {
    if (stalled) return undefined;
    const isNew = !faults.called.has(call);
    faults.called.add(call);
    const meets = ({ at }: Trap) => at === call || at === 'any' || (at === 'new' && isNew);
    const sprung = faults.traps.findIndex((trap) => meets(trap) && trap.skip-- <= 0);
    return sprung < 0 ? undefined : faults.traps.splice(sprung, 1)[0];
  }

  function unavailable(why: string) {
    suffer(0);
    return new StoreUnavailable('The store', why);
  }

  function spring({ effect, ms }: Trap, call: PortCall) {
    if (effect === 'fail' && call.startsWith('channel')) return;
    reached.add(`fault: ${effect} at a port call`).add(`trapped call: ${call}`);
    if (effect === 'crash') crash();
    else if (effect === 'freeze') freeze(ms);
    else throw unavailable('the call timed out');
  }

  /** The call is cut off in the middle: a batch is half written, and an append lands after its caller has given up. */
  async function cutOff(trap: Trap, call: PortCall, perform: Call, args: unknown[]) {
    if (call === 'documents.write') {
      const batch = args[0] as Batch;
      const puts = batch.puts.filter((_, place) => (place + trap.ms / 100) % 3 !== 0 || trap.ms > 5000);
      await stores.documents.write({ ...batch, to: batch.from.position, puts });
      if (puts.length > 0) reached.add('fault: batch half written');
      if (puts.length > 0 && trap.effect !== 'freeze') reached.add('fault: batch redelivered');
    }
    if (call === 'log.append' && trap.effect !== 'freeze') {
      const landing = clock.sleep(trap.ms).then(() => perform(...args) as Promise<{ conflict: boolean }>);
      stage.mishaps.push({ node, from: clock.elapsed(), to: clock.elapsed() + trap.ms });
      const late = { stream: args[0] as string, landing };
      faults.onTheirWay.add(late);
      void landing.then(({ conflict }) => {
        faults.onTheirWay.delete(late);
        if (!conflict) reached.add('fault: append landed late');
      });
    }
    spring(trap, call);
  }

  async function meetOutage(store: 'log' | 'documents') {
    reached.add(`fault: outage of the ${store}`);
    await awake();
    throw unavailable('it is down');
  }

  const isDown = (store: 'log' | 'documents') =>
    faults.outages.some(
      (outage) => outage.store === store && (outage.node ?? node) === node && outage.until > clock.elapsed(),
    );

  function guarded(call: PortCall, perform: Call): Call {
    const store = call.startsWith('log') ? 'log' : 'documents';
    const ms = history.storeMs + (call === 'log.append' || call === 'documents.write' ? 2 : 0);
    return async (...args) => {
      const trap = trapAt(call);
      if (trap?.when === 'before') spring(trap, call);
      if (trap?.when === 'midway') await cutOff(trap, call, perform, args);
      if (stalled) await awake();
      if (ms > 0) await clock.sleep(ms);
      if (isDown(store)) await meetOutage(store);
      const value = await perform(...args);
      if (trap?.when === 'after') {
        const landed = call === 'log.append' && !(value as { conflict: boolean }).conflict;
        if (landed && trap.effect === 'fail') reached.add('fault: append landed and timed out');
        spring(trap, call);
      }
      if (stalled) await awake();
      return value;
    };
  }

  function guardAll<Name extends keyof typeof stores>(name: Name) {
    const port = { ...stores[name] } as Record<string, Call>;
    for (const method of Object.keys(port)) {
      const call = portCalls.find((known) => known === `${name}.${method}`);
      port[method] = call
        ? guarded(call, port[method])
        : () => Promise.reject(new Error(`No fault can strike ${name}.${method}: add it to portCalls`));
    }
    return port as unknown as (typeof stores)[Name];
  }

  async function* subscribe(after: string, signal: AbortSignal) {
    for await (const batch of stores.log.subscribe(after, signal)) {
      if (faults.lagUntil > clock.elapsed()) {
        reached.add('fault: lagging projections');
        await clock.sleep(faults.lagUntil - clock.elapsed(), signal);
      }
      // As the adapters do, it waits out an outage.
      while (isDown('log') && !signal.aborted) await clock.sleep(200, signal);
      const trap = trapAt('log.subscribe');
      if (trap) spring(trap, 'log.subscribe');
      if (stalled) await awake();
      yield batch;
    }
    await awake();
  }

  const channelOf = (lane: LaneId): Channel => ({
    async perform(dispatch) {
      const trap = trapAt('channel.perform');
      const leftAt = clock.elapsed();
      if (trap?.when === 'before') spring(trap, 'channel.perform');
      const sender = { node, leftAt, stalled: stalled !== undefined };
      if (stalled) await awake();
      await clock.sleep(history.roundTripMs / 2 + (outside.arrivals.length % 4) * 3);
      const { arrival, outcome } = outside.receive(lane, dispatch, sender);
      if (trap?.when === 'midway') spring(trap, 'channel.perform');
      await clock.sleep(history.roundTripMs / 2);
      if (trap?.when === 'after') spring(trap, 'channel.perform');
      if (stalled) await awake();
      arrival.heardAt = clock.elapsed();
      return outcome;
    },
    async probe() {
      const trap = trapAt('channel.probe');
      if (trap) spring(trap, 'channel.probe');
      await clock.sleep(history.roundTripMs);
      await awake();
      return outside.probe();
    },
  });

  const whenAwake = () => stalled && awake();
  const ports: Ports = {
    ...stage.shared,
    log: { ...guardAll('log'), subscribe },
    // These two change no row that is in use, and are too rare to be trapped.
    documents: { ...guardAll('documents'), sources: stores.documents.sources, dropNext: stores.documents.dropNext },
    // Only a rebuild inspects one, and only when it meets read models that were dropped.
    leases: { ...guardAll('leases'), inspect: stores.leases.inspect },
    workingState: guardAll('workingState'),
    clock: {
      now: () => clock.now() + clockErrorMs,
      elapsed: () => clock.elapsed() + node * 1e6,
      sleep: (ms, signal) => clock.sleep(ms, signal).then(whenAwake),
    },
  };
  return { ports, channelOf, exit, crash, freeze, clockErrorMs, isStalled: () => stalled !== undefined };
}
