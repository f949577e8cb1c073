import type { Endpoint } from '../../domain/webhooks/endpoint.js';
import { type Attempt, goneStatus, retryWaitMs } from '../../domain/webhooks/outbox.js';
import type { WebhookRow } from '../../projections/webhooks/webhooks.js';
import type { LaneClock } from '../delivery/pacing/lane-clock.js';
import type { Clock } from '../ports/clock.js';
import type { Lease } from '../runtime/lease.js';
import type { SendWebhook } from './request.js';

/** The requests under way to one endpoint. */
export interface Flights {
  /** Replaces what waits to go. Whatever is taken already is left out. */
  offer: (to: Endpoint, rows: readonly WebhookRow[]) => void;
  withdraw: () => void;
  /** The ids of those that have begun, until the courier sees their outcomes in the read models. */
  taken: Set<string>;
  /** Outcomes for the courier to record. `goneUrl` is an address that has asked for no more. */
  landed: { attempt: Attempt; goneUrl?: string }[];
  /** Waits briefly for those under way. The rest are cut off unrecorded, and will be sent again. */
  end: () => Promise<void>;
}

interface Crew {
  clock: Clock;
  time: LaneClock;
  lease: Lease;
  send: SendWebhook;
  onLanded: () => void;
}

export const maxInFlight = 32;
/** Once everything fails, each request holds its place this long, so a dead endpoint cannot take the sender's CPU. */
const restMs = 1000;
const graceMs = 1000;

export function createFlights({ clock, time, lease, send, onLanded }: Crew): Flights {
  const [taken, flying, cutOff] = [new Set<string>(), new Set<Promise<void>>(), new AbortController()];
  const landed: Flights['landed'] = [];
  let waiting: { to: Endpoint; row: WebhookRow }[] = [];
  let failuresInARow = 0;

  async function fly(to: Endpoint, { event, failures }: WebhookRow): Promise<void> {
    const { attempt, outcome } = await send(to, event, cutOff.signal);
    if (cutOff.signal.aborted) return;
    const waitMs = attempt.reason && retryWaitMs(failures, outcome);
    const goneUrl = outcome.status === goneStatus ? to.url : undefined;
    if (goneUrl) waiting = [];
    landed.push({ attempt: waitMs === undefined ? attempt : { ...attempt, retryAt: time.now() + waitMs }, goneUrl });
    onLanded();
    failuresInARow = attempt.reason ? failuresInARow + 1 : 0;
    if (failuresInARow > maxInFlight) await clock.sleep(restMs, lease.signal);
  }

  function launch(): void {
    while (flying.size < maxInFlight && !lease.signal.aborted && lease.held()) {
      const next = waiting.shift();
      if (!next) return;
      taken.add(next.row.event.id);
      const flight = fly(next.to, next.row).finally(() => {
        flying.delete(flight);
        launch();
      });
      flying.add(flight);
    }
  }

  return {
    taken,
    landed,
    offer(to, rows) {
      waiting = rows.filter(({ event }) => !taken.has(event.id)).map((row) => ({ to, row }));
      launch();
    },
    withdraw: () => (waiting = []),
    async end() {
      waiting = [];
      await Promise.race([Promise.all(flying), clock.sleep(graceMs, cutOff.signal)]);
      cutOff.abort();
      await Promise.all(flying);
    },
  };
}
