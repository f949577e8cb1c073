import { sentenceOf } from '../../domain/kernel/reason.js';
import { laneOf } from '../../domain/kernel/sender.js';
import { type Group, groups } from '../../projections/kernel/collection.js';
import { reportStall } from '../delivery/metrics.js';
import { examineLane, type LaneStatus } from '../delivery/pacing/lane-status.js';
import { asError } from '../ports/observability.js';
import type { App } from '../runtime/app.js';
import { inspectGroup } from './group-status.js';

export interface Check {
  ok: boolean;
  /** The cause, when it is not ok. */
  detail?: string;
}

export interface Health {
  ready: boolean;
  checks: Record<string, Check>;
  lanes: Record<string, LaneStatus>;
}

export interface HealthCheck {
  name: string;
  /** Its trouble leaves the copy ready. */
  advisory?: true;
  /** Gives what is wrong, if anything. */
  trouble: () => string | undefined;
}

/** Health must answer while a store hangs, sooner than the store's own timeout. */
const timeoutMs = 1500;

/** Gives what is wrong, if anything. It says which store it is asking, so that a silent one can be named. */
type Probe = (asking: (store: { server?: string }) => void) => Promise<string | undefined>;

const checkOf = (group: Group): string => (group === 'sending' ? 'readModels' : `${group}ReadModels`);

/** A copy that is not ready gets no requests, and the other groups' trouble must not stop those that send. */
const advisory = groups.filter((group) => group !== 'sending').map(checkOf);

export async function checkHealth(app: App, more: readonly HealthCheck[]): Promise<Health> {
  const lanes: Health['lanes'] = {};
  const probes: Record<string, Probe> = {
    eventLog: async (asking) => {
      asking(app.log);
      await app.log.head();
      return (await app.writeTrouble()) ?? app.readTrouble();
    },
  };
  for (const group of groups) {
    probes[checkOf(group)] = async (asking) => {
      asking(app.documents);
      await app.documents.checkpoint(group);
      asking({});
      return (await inspectGroup(app, group, timeoutMs - 500))?.detail;
    };
  }
  for (const { name, trouble } of more) probes[name] = () => Promise.resolve(trouble());
  for (const { channel, name } of app.senders) {
    const lane = laneOf(channel, name);
    probes[`${lane}Lane`] = async () => {
      const status = (lanes[lane] = await examineLane(app, lane));
      const { state, detail, stall } = status;
      reportStall(app.metrics, lane, stall);
      if (stall) return `due work has made no progress for ${stall.seconds} s. ${sentenceOf(stall.reason)}`;
      return state === 'down' || state === 'undriven' ? detail : undefined;
    };
  }
  const checks = await Promise.all(
    Object.entries(probes).map(async ([name, probe]) => [name, await check(app, probe)] as const),
  );
  // Taking the copies out of service would not shorten the provider's wait, and would break readers' links meanwhile.
  const toldToWait = Object.keys(lanes).flatMap((lane) => (lanes[lane]?.state === 'waiting' ? `${lane}Lane` : []));
  const excused = [...advisory, ...toldToWait, ...more.flatMap((each) => (each.advisory ? each.name : []))];
  return {
    ready: checks.every(([name, { ok }]) => ok || excused.includes(name)),
    checks: Object.fromEntries(checks),
    lanes,
  };
}

async function check({ clock }: App, probe: Probe): Promise<Check> {
  let asked: string | undefined;
  const timer = new AbortController();
  const detail = await Promise.race([
    probe(({ server }) => (asked = server)).catch((error: unknown) => asError(error).message),
    clock.sleep(timeoutMs, timer.signal).then(() => `${asked ?? 'its store'} gave no answer within ${timeoutMs} ms`),
  ]);
  timer.abort();
  return detail === undefined ? { ok: true } : { ok: false, detail };
}
