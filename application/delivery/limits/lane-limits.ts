import { keyOfLimits, type Limits, limitsOf } from '../../../domain/delivery/limits.js';
import type { Aggregate } from '../../../domain/kernel/aggregate.js';
import { type Policy, policy, type PolicyChanged, policyId } from '../../../domain/policy/policy.js';
import { noStream } from '../../ports/event-log.js';
import type { App } from '../../runtime/app.js';
import { load, type Loaded } from '../../runtime/streams.js';
import { createWakeup, type Wakeup } from '../../runtime/wakeup.js';

/** It stays the same object until the limits change. */
export interface LimitsInForce extends Limits {
  key: string;
  /** When the cap was last turned on. Every copy since then has been counted. */
  capSetAt: number;
}

/** The limits as a lane's driver knows them. They come from the log, since half-built read models would have none. */
export interface LaneLimits {
  now: () => LimitsInForce;
  /** Reads what is new, unless that was done less than `maxAgeMs` ago. */
  refresh: (maxAgeMs?: number) => Promise<void>;
  /** Woken when the limits have changed, or something was found to wait under earlier ones. */
  changed: Wakeup;
  /** The limits for which the copies from before the cap have been counted. */
  countedBackFor?: LimitsInForce;
  /** The end of each run that is under way, and the limits that it started under. */
  runs: Map<Promise<void>, LimitsInForce>;
}

interface History {
  policy: Policy;
  capSetAt: number;
}

const history: Aggregate<History, PolicyChanged> = {
  prefix: policy.prefix,
  initial: { policy: policy.initial, capSetAt: 0 },
  evolve: (state, event) => ({
    policy: policy.evolve(state.policy, event),
    capSetAt: state.policy.cap === null && event.changes.cap ? event.at : state.capSetAt,
  }),
};

export function watchLimits(app: App): LaneLimits {
  const changed = createWakeup(app.clock);
  let loaded: Loaded<History> = { state: history.initial, revision: noStream };
  let readAt = -Infinity;

  function derive(): LimitsInForce {
    const limits = limitsOf(loaded.state.policy, app.timezone);
    return { ...limits, key: keyOfLimits(limits), capSetAt: loaded.state.capSetAt };
  }
  let inForce = derive();

  async function refresh(maxAgeMs = 0): Promise<void> {
    const asked = app.clock.elapsed();
    if (asked - readAt < maxAgeMs) return;
    const found = await load(app, history, policyId, loaded);
    readAt = Math.max(readAt, asked);
    if (found.revision <= loaded.revision) return;
    loaded = found;
    const next = derive();
    if (next.key === inForce.key && next.capSetAt === inForce.capSetAt) return;
    inForce = next;
    changed.wake();
  }

  return { now: () => inForce, refresh, changed, runs: new Map() };
}
