import assert from 'node:assert/strict';
import { setMaxListeners } from 'node:events';
import { type BroadcastRequest, createBroadcast } from '../../application/broadcasts/commands.js';
import { listRecipients } from '../../application/broadcasts/ledger-reports.js';
import { getBroadcast } from '../../application/broadcasts/queries.js';
import { openJobKinds } from '../../application/delivery/jobs/job-definition.js';
import type { JobKind } from '../../application/delivery/jobs/job-kind.js';
import { runSender } from '../../application/delivery/jobs/sender.js';
import { telegramChatLimits } from '../../application/delivery/pacing/chat-limits.js';
import { createLane, type LaneSettings } from '../../application/delivery/pacing/lane.js';
import { runProjector } from '../../application/operations/projector.js';
import { saveSubscriber } from '../../application/people/commands.js';
import { StoreUnavailable } from '../../application/ports/store-unavailable.js';
import { createApp, defaultTuning } from '../../application/runtime/app.js';
import { operator } from '../../domain/access/actor.js';
import type { Result } from '../../domain/kernel/result.js';
import { chatOf } from '../support/api.js';
import { features, jobKinds } from '../support/modules.js';
import { simulatedTime } from './clock.js';
import { simulatedProvider } from './provider.js';
import { quietPorts } from './quiet-ports.js';
import { memoryDocuments, memoryLeases, memoryLog, memoryWorkingState } from './stores.js';

export const addressOf = (subscriberId: string) => String(chatOf(subscriberId));

export function value<T>(result: Result<T>): T {
  assert.ok(result.ok, result.ok ? undefined : result.refusal.message);
  return result.value;
}

type NodeOptions = Partial<LaneSettings> & { roles?: string[]; wrapKind?: (kind: JobKind) => JobKind };

/** Runs `story` against the real application, on a simulated clock, stores and provider. */
export function simulate<T>(story: (world: World) => Promise<T>, chunkSize = 7): Promise<T> {
  setMaxListeners(0);
  const time = simulatedTime();
  return time.run(story(createWorld(time, chunkSize)), 6 * 3_600_000);
}

export type World = ReturnType<typeof createWorld>;

function createWorld({ clock, setBack }: ReturnType<typeof simulatedTime>, chunkSize: number) {
  const stores = {
    log: memoryLog(clock),
    documents: memoryDocuments(),
    leases: memoryLeases(clock),
    workingState: memoryWorkingState(clock),
  };
  const provider = simulatedProvider(clock);
  /** These befall the nodes, never the operator who looks on. */
  const faults = { logDown: false };
  /** What the nodes have asked of the stores and the provider, and how many rows the answers held. */
  const calls = { made: 0, rows: 0 };
  const errors: string[] = [];
  const shared = quietPorts((error) => {
    if (error instanceof Error && !(error instanceof StoreUnavailable)) errors.push(error.stack!);
  });
  const tuning = { ...defaultTuning, chunkSize };
  const app = createApp({ ...stores, ...features, clock, ...shared }, tuning);

  function startNode({
    roles = ['sender', 'projector'],
    wrapKind = (kind) => kind,
    ...laneSettings
  }: NodeOptions = {}) {
    let stalled: Promise<void> | undefined;
    const awake = async () => {
      while (stalled) await stalled;
    };
    /** A frozen or dead node hears no answer. What it had already sent still arrives. */
    const through = <Port extends object>(port: Port, isDown = () => false): Port =>
      new Proxy(port, {
        get: (target, method: string) =>
          !(method in target)
            ? undefined
            : method === 'subscribe'
              ? async function* (...args: unknown[]) {
                  for await (const batch of target[method](...args)) yield await awake().then(() => batch);
                }
              : async (...args: unknown[]) => {
                  if (method === 'append' || method === 'write') await clock.sleep(2);
                  const answer = isDown() ? undefined : { value: await target[method](...args) };
                  calls.made++;
                  if (method === 'find') calls.rows += answer?.value.length ?? 0;
                  await awake();
                  if (!answer) throw new StoreUnavailable('The store', 'it is down');
                  return answer.value;
                },
      });
    const ports = {
      log: through(stores.log, () => faults.logDown),
      documents: through(stores.documents),
      leases: through(stores.leases),
      workingState: through(stores.workingState),
      clock: { ...clock, sleep: (ms: number, signal?: AbortSignal) => clock.sleep(ms, signal).then(awake) },
    };
    const node = createApp({ ...ports, ...features, ...shared }, tuning);
    const defaults = {
      id: 'telegram',
      rate: 30,
      paidRate: 1000,
      reservedShare: 0.1,
      addressLimits: telegramChatLimits(),
    };
    const lane = createLane(node, { ...defaults, channel: through(provider.channel), ...laneSettings });
    const [sending, projecting] = [new AbortController(), new AbortController()];
    const kinds = Object.entries(openJobKinds(node, jobKinds)).map(([name, kind]) => [name, wrapKind(kind)]);
    const sender = roles.includes('sender') && runSender(node, lane, Object.fromEntries(kinds), sending.signal);
    const projector = roles.includes('projector') && runProjector(node, projecting.signal);
    return {
      app: node,
      lane,
      crash: () => void (stalled = new Promise(() => {})),
      freeze: (ms: number) => (stalled ??= clock.sleep(ms).then(() => void (stalled = undefined))),
      async stop() {
        sending.abort();
        await sender;
        projecting.abort();
        await projector;
      },
    };
  }

  const save = async (id: string, changes: object) => value(await saveSubscriber(app, operator, { id, ...changes }));

  /** `u-<from>` to `u-<to>`, in the structure of `lead`, with marketing consent. */
  async function addPeople(to: number, from = 1, changes = {}) {
    for (let number = from; number <= to; number++) {
      const id = `u-${number}`;
      await save(id, { name: id, telegramId: chatOf(id), leaderId: 'lead', optinMarketing: true, ...changes });
      await clock.sleep(1);
    }
  }

  async function until(condition: () => unknown, limitMs = 600_000) {
    const deadline = clock.elapsed() + limitMs;
    while (!(await condition())) {
      assert.ok(clock.elapsed() < deadline, `Never came true: ${condition}\n${errors.join('\n')}`);
      await clock.sleep(20);
    }
  }

  async function broadcast(request: Partial<BroadcastRequest> = {}) {
    await app.readModels.catchUpPatiently();
    const whole = { audience: { leaderId: 'lead' }, content: { text: 'Hello' }, ...request };
    return value(await createBroadcast(app, operator, shared.random.uuid(), whole)).id;
  }

  async function view(id: string) {
    await app.readModels.catchUpPatiently();
    return value(await getBroadcast(app, operator, id));
  }

  async function reaches(id: string, status: string) {
    await until(async () => (await view(id)).status === status);
    return view(id);
  }

  async function ledger(id: string) {
    await app.readModels.catchUpPatiently();
    const { items } = value(await listRecipients(app, operator, id, { limit: 100_000 }));
    return new Map(items.map((row) => [row.subscriberId, row]));
  }

  const afterSends = (count: number) => until(() => provider.received().length >= count);

  return {
    app,
    clock,
    setClockBack: setBack,
    calls,
    stores,
    provider,
    faults,
    errors,
    startNode,
    save,
    addPeople,
    until,
    broadcast,
    view,
    reaches,
    ledger,
    afterSends,
  };
}
