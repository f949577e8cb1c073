import { windowMsOf } from '../../domain/delivery/limits.js';
import { streamOf } from '../../domain/kernel/aggregate.js';
import { reactor } from '../../domain/kernel/reactor.js';
import { advanceRound, eventsInRound, retention, retentionId, type RoundState } from '../../domain/kernel/retention.js';
import { dayMs } from '../../domain/kernel/wall-clock.js';
import { presentEndpoints } from '../../projections/webhooks/endpoints.js';
import { findPlace } from '../operations/reactors.js';
import { currentPolicy } from '../policy/policy.js';
import { logStart, type Position } from '../ports/event-log.js';
import type { App } from '../runtime/app.js';
import { installationStream } from '../runtime/installation.js';
import { execute, loadLast } from '../runtime/streams.js';
import { reactorName } from '../webhooks/reactor.js';
import { sumUpBroadcasts } from './broadcasts.js';
import { sumUpConversations } from './conversations.js';
import { sumUpMessages } from './messages.js';
import { giveWay, type Pass, type Tenure } from './pass.js';
import type { OldRequests } from './requests.js';
import { sweep } from './sweep.js';
import { keepTotals } from './totals.js';
import { sumUpWebhooks } from './webhooks.js';

const rounds = streamOf(retention, retentionId);

const reactorPatienceMs = 60_000;
const reactorPollMs = 100;

export const roundState = async (app: App): Promise<RoundState> => (await loadLast(app, retention, retentionId)).state;

async function advance(app: App, step: RoundState): Promise<void> {
  const known = await loadLast(app, retention, retentionId);
  await execute(app, retention, retentionId, (state) => advanceRound(state, step), known);
}

/** Expires what is older than `days`. Without them it only finishes a round that was cut short. */
export async function runRound(tenure: Tenure, days: number | undefined, requests: OldRequests): Promise<void> {
  const { app } = tenure;
  const at = app.clock.now();
  const check = await watchRows(tenure);
  const cutoff = at - (days ?? Infinity) * dayMs;

  if (days !== undefined && (await roundState(app)) !== 'RoundSealed') {
    const begin = async (): Promise<void> => {
      await check();
      await refuseIfWebhooksHeld(app);
      await advance(app, 'RoundBegun');
    };
    const pass: Pass = { ...tenure, at, cutoff, begin };
    // What the cap still counts is in the ledgers.
    const { cap } = await currentPolicy(app);
    const ofJobs = { ...pass, cutoff: Math.min(cutoff, at - (cap ? windowMsOf(cap) : 0)) };
    await sumUpBroadcasts(ofJobs);
    await sumUpConversations(pass);
    await sumUpMessages(ofJobs);
    await sumUpWebhooks(pass);
    if (await requests.any(cutoff)) await begin();
  }
  await advance(app, 'RoundSealed');
  const seal = await app.log.last(rounds);
  if (seal?.event.type !== 'RoundSealed') return;

  await waitForWebhooks(tenure, seal.position);
  await giveWay(tenure);
  await keepTotals(tenure, check);
  await requests.discard(cutoff);
  await sweep(tenure, await sweptUpTo(app, seal.revision), seal.position, check);
  await advance(app, 'RoundFinished');
}

/** Rows that are being built again look as if nothing needed keeping. The check throws if they were since this call. */
async function watchRows(tenure: Tenure): Promise<() => Promise<void>> {
  const { documents } = tenure.app;
  const epochs = async (): Promise<string> =>
    [await documents.checkpoint('sending'), await documents.checkpoint('reporting')].map((each) => each?.epoch).join();
  await giveWay(tenure);
  const before = await epochs();
  await giveWay(tenure);
  return async () => {
    if ((await epochs()) !== before) throw new Error('The read models were replaced, so the round starts again');
  };
}

/**
 * Where the sweep begins: at the seal of the round before. After a restore it begins at the log's start, since a backup
 * may hold streams that were deleted while it was taken.
 */
async function sweptUpTo({ log }: App, sealRevision: number): Promise<Position> {
  const [earlier] = sealRevision > eventsInRound ? await log.read(rounds, sealRevision - eventsInRound, 1) : [];
  const restored = await log.last(installationStream);
  return earlier && earlier.position > (restored?.position ?? logStart) ? earlier.position : logStart;
}

// The webhooks' reactor is the only one that reads the streams which are deleted.

async function webhookReactorState(app: App): Promise<string | undefined> {
  const hasEndpoints = (await presentEndpoints(app.documents)).length > 0;
  return hasEndpoints ? (await app.log.last(streamOf(reactor, reactorName)))?.event.type : undefined;
}

async function refuseIfWebhooksHeld(app: App): Promise<void> {
  if ((await webhookReactorState(app)) !== 'ReactorHeld') return;
  throw new Error(
    `It waits for the reactor ${reactorName}, which is held: POST /api/v1/reactors/${reactorName}/resume`,
  );
}

async function waitForWebhooks(tenure: Tenure, seal: Position): Promise<void> {
  const { app, lease } = tenure;
  const deadline = app.clock.elapsed() + reactorPatienceMs;
  while ((await webhookReactorState(app)) && (await findPlace(app, reactorName)).position < seal) {
    await refuseIfWebhooksHeld(app);
    if (app.clock.elapsed() > deadline) throw new Error(`It waits for the reactor ${reactorName}, which is behind`);
    await app.clock.sleep(reactorPollMs, lease.signal);
    await giveWay(tenure);
  }
}
