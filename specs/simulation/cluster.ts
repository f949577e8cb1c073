import { overseer } from '../../application/broadcasts/overseer.js';
import { runRollCalls } from '../../application/broadcasts/roll-call.js';
import { type Desk, openDesk } from '../../application/deals/desk.js';
import { runParkedRechecks } from '../../application/deals/parked.js';
import { openJobKinds } from '../../application/delivery/jobs/job-definition.js';
import { runSender } from '../../application/delivery/jobs/sender.js';
import { zoneChangesReactor } from '../../application/delivery/limits/zone-changes.js';
import { noAddressLimits, telegramChatLimits } from '../../application/delivery/pacing/chat-limits.js';
import { createLane, type Lane } from '../../application/delivery/pacing/lane.js';
import { shareLanes } from '../../application/delivery/sharing.js';
import { runProjector } from '../../application/operations/projector.js';
import { runReactor } from '../../application/operations/reactors.js';
import { runErasures } from '../../application/people/erasure.js';
import { runTimekeeper } from '../../application/posts/timekeeper.js';
import { type App, createApp } from '../../application/runtime/app.js';
import { sequenceReactor } from '../../application/sequences/reactor.js';
import { runWebhooks } from '../../bin/modules/webhooks.js';
import { laneOf } from '../../domain/kernel/sender.js';
import { jobKinds } from '../support/modules.js';
import { faultyPorts } from './faulty-ports.js';
import { type History, isByLeader } from './history.js';
import type { Stage } from './stage.js';

type ProcessRole = 'sender' | 'projector';

const layouts: Record<History['nodes'], ProcessRole[][]> = {
  one: [['sender', 'projector']],
  two: [
    ['sender', 'projector'],
    ['sender', 'projector'],
  ],
  split: [['sender'], ['projector'], ['sender']],
};

export const paidRateOf = ({ rate }: History) => rate * 2;
const parkLimitMs = 3000;
const restartMs = 300;
const clientRetryMs = 400;

/** A worker with nothing to do only costs time, so a history gets those that its steps can occupy. */
function needsOf({ steps }: History) {
  const needs = new Set<'timekeeper' | 'erasures' | 'parking' | 'roll-calls' | 'zones' | 'sequences' | 'overseer'>();
  for (const [, step] of steps) {
    if (step.do === 'post' || step.do === 'series') needs.add('timekeeper');
    if (step.do === 'person' && step.change === 'erase') needs.add('erasures');
    if (step.do === 'broadcast') needs.add('roll-calls');
    if (step.do === 'sequence') needs.add('sequences');
    // Under `hold` it is left out, since nothing may rest on it.
    if (isByLeader(step) && step.onUnknown === 'resend') needs.add('overseer');
    if (step.do === 'limiting' && step.act === 'change zone') needs.add('zones');
    if (step.do === 'crm') needs.add('parking');
  }
  return needs;
}

/** The nodes, with the projections and job kinds of the real modules. One that ends is replaced, as a supervisor would. */
export function startCluster(stage: Stage) {
  const { clock, history, reached } = stage;
  const needs = needsOf(history);
  let started = 0;
  let asked = 0;

  function startNode(roles: ProcessRole[], place: number) {
    const number = started++;
    const lanes: Lane[] = [];
    let end = () => {};
    const ended = new Promise<undefined>((resolve) => (end = () => resolve(undefined)));
    void ended.then(() => clock.sleep(restartMs)).then(() => (nodes[place] = startNode(roles, place)));
    const host = faultyPorts(stage, number, {
      crash: end,
      wake: () => lanes.some(({ driving }) => driving?.held() === false) && reached.add('fault: frozen holder woke'),
    });
    if (host.clockErrorMs !== 0) reached.add('fault: clock skew');
    const app = createApp(host.ports, stage.tuning);
    const desk = openDesk(app);
    const [working, projecting] = [new AbortController(), new AbortController()];
    const workers: Promise<void>[] = [];

    if (roles.includes('sender')) {
      for (const { channel, name } of app.senders) {
        const id = laneOf(channel, name);
        const lane = createLane(app, {
          id,
          channel: host.channelOf(id),
          addressLimits: channel === 'telegram' ? telegramChatLimits() : noAddressLimits,
          rate: history.rate,
          paidRate: channel === 'telegram' ? paidRateOf(history) : history.rate,
          maxInFlight: history.maxInFlight ?? undefined,
          reservedShare: 0,
        });
        lanes.push(lane);
      }
      async function drive(lane: Lane, signal: AbortSignal) {
        const handover = { lane: lane.id, from: Infinity, to: Infinity };
        signal.addEventListener('abort', () => {
          if (!lane.driving || working.signal.aborted) return;
          reached.add('lane: handed over');
          stage.handovers.push(Object.assign(handover, { from: clock.elapsed() }));
        });
        await runSender(app, lane, openJobKinds(app, jobKinds), signal, lanes);
        handover.to = clock.elapsed();
      }
      workers.push(shareLanes(app, lanes, drive, working.signal));
      if (needs.has('timekeeper')) workers.push(runTimekeeper(app, working.signal));
      if (needs.has('roll-calls')) workers.push(runRollCalls(app, working.signal));
      if (needs.has('sequences')) workers.push(runReactor(app, sequenceReactor(app), working.signal));
      if (needs.has('overseer')) workers.push(runReactor(app, overseer, working.signal));
      if (history.webhooks)
        workers.push(runWebhooks(app, working.signal, stage.receivers.postFrom(app.clock, host.crash)));
      if (needs.has('zones')) workers.push(runReactor(app, zoneChangesReactor, working.signal));
      if (needs.has('parking')) workers.push(runParkedRechecks(desk, parkLimitMs, working.signal));
    }
    if (roles.includes('projector') && needs.has('erasures')) workers.push(runErasures(app, working.signal));
    const projector = roles.includes('projector') && runProjector(app, projecting.signal);

    async function stop() {
      working.abort();
      await Promise.all(workers);
      projecting.abort();
      await projector;
      host.exit();
      end();
    }
    const stopping = () => working.signal.aborted;
    return { ...host, number, desk, ended, stop, stopping, drives: () => lanes.some(({ driving }) => driving) };
  }

  const nodes = layouts[history.nodes].map(startNode);

  /** Like a client behind a balancer, it repeats a request until some node answers it. */
  async function ask<Answer extends object>(request: (app: App, desk: Desk) => Promise<Answer>): Promise<Answer> {
    for (;;) {
      const { desk, ended, isStalled, stopping } = nodes[asked++ % nodes.length];
      const answer =
        !isStalled() && !stopping() && (await Promise.race([request(desk.app, desk).catch(stage.unexpected), ended]));
      if (answer) return answer;
      await clock.sleep(clientRetryMs);
    }
  }

  /** Mostly the one that drives a lane. */
  const pick = (which: number) => (which < 5 && nodes.find(({ drives }) => drives())) || nodes[which % nodes.length];

  return { ask, pick, isWhole: () => nodes.every(({ isStalled, stopping }) => !isStalled() && !stopping()) };
}

export type Cluster = ReturnType<typeof startCluster>;
