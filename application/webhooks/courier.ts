import { type Endpoint, endpoint, markGone } from '../../domain/webhooks/endpoint.js';
import { lastAttempts, lineOf, type WebhookRow, webhooks } from '../../projections/webhooks/webhooks.js';
import { startLaneClock } from '../delivery/pacing/lane-clock.js';
import { asError } from '../ports/observability.js';
import type { App } from '../runtime/app.js';
import type { Lease } from '../runtime/lease.js';
import { execute, load, type Loaded } from '../runtime/streams.js';
import type { Wakeup } from '../runtime/wakeup.js';
import { childOf, repeat } from '../runtime/workers.js';
import { createFlights } from './flights.js';
import { maxInEvent, record } from './outbox.js';
import type { SendWebhook } from './request.js';

/** Outcomes gather for this long, so that one append serves many. */
const gatherMs = 50;
/** The longest sleep. It is only a safeguard, since the reactor wakes the courier whenever there is work. */
const maxQuietMs = 60_000;

export const headOfLine = (app: App, line: string, limit: number): Promise<WebhookRow[]> =>
  app.documents.find(webhooks, { where: [{ field: 'line', eq: line }], orderBy: 'place', limit });

const interleaved = (one: WebhookRow[], other: WebhookRow[]): WebhookRow[] =>
  Array.from({ length: Math.max(one.length, other.length) }, (_, place) => [one[place] ?? [], other[place] ?? []]).flat(
    2,
  );

/**
 * Sends one endpoint's webhooks until it is removed or the lease ends. An outcome is recorded after its request, so a
 * crash repeats a request under the same id and loses none.
 */
export async function runCourier(app: App, id: string, send: SendWebhook, wakeup: Wakeup, lease: Lease): Promise<void> {
  const { clock, documents } = app;
  const [shift, time] = [childOf(lease.signal), startLaneClock(clock)];
  const flights = createFlights({ clock, time, lease, send, onLanded: wakeup.wake });
  let loaded: Loaded<Endpoint | undefined> | undefined;
  const recorded: string[] = [];

  async function recordOutcomes(): Promise<void> {
    const landed = flights.landed.slice(0, maxInEvent);
    if (landed.length === 0) return;
    const goneUrl = landed.find((each) => each.goneUrl)?.goneUrl;
    if (goneUrl) await execute(app, endpoint, id, (state) => markGone(state, goneUrl, clock.now()));
    const attempts = landed.map(({ attempt }) => attempt);
    await record(app, id, { type: 'WebhooksAttempted', attempts, clock: time.now() });
    flights.landed.splice(0, landed.length);
    recorded.push(...attempts.map((attempt) => attempt.id));
  }

  /** Hands the due webhooks to `flights`, and gives the time until the next retry is due. */
  async function offerDue(to: Endpoint): Promise<number> {
    const epochNow = async (): Promise<string | undefined> => (await documents.checkpoint('reporting'))?.epoch;
    const epoch = await epochNow();
    await app.readModels.catchUpOn('reporting');
    for (const seen of recorded.splice(0)) flights.taken.delete(seen);
    time.reached((await documents.get(lastAttempts, id))?.clock ?? 0);
    const retries = await headOfLine(app, lineOf(id, 'retry'), maxInEvent);
    const fresh = await headOfLine(app, lineOf(id, 'fresh'), maxInEvent);
    // Rows that are being built again show as pending what was delivered long ago.
    if ((await epochNow()) !== epoch) return 0;
    const now = time.now();
    const due = retries.filter(({ dueAt }) => dueAt <= now);
    flights.offer(to, interleaved(due, fresh));
    return (retries[due.length]?.dueAt ?? Infinity) - now;
  }

  async function round(): Promise<void> {
    const wakes = wakeup.wakes();
    await recordOutcomes();
    const { state } = (loaded = await load(app, endpoint, id, loaded));
    if (!state?.active) flights.withdraw();
    if (!state || state.removed) {
      shift.abort();
      return;
    }
    const quietMs = state.active ? await offerDue(state) : Infinity;
    const until = clock.elapsed() + Math.min(quietMs, maxQuietMs);
    await clock.sleep(gatherMs, shift.signal);
    if (wakeup.wakes() === wakes && flights.landed.length === 0) {
      await wakeup.wait(Math.max(0, until - clock.elapsed()), shift.signal);
    }
  }

  await repeat(app, 'webhook courier', 0, shift.signal, () =>
    round().catch((error: unknown) => {
      flights.withdraw();
      throw error;
    }),
  );
  await flights.end();
  await recordOutcomes().catch((error: unknown) =>
    app.logger.warn({ endpoint: id, error: asError(error) }, 'webhooks were not recorded, and will be sent again'),
  );
}
