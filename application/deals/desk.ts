import type { App } from '../app.js';
import { noTracer, type Tracer } from '../ports/tracer.js';

/** What the deal use cases of one process share. */
export interface Desk {
  app: App;
  tracer: Tracer;
  /** Runs one piece of work at a time for each deal, so that this process's writers queue rather than conflict. */
  inTurn: <Value>(dealId: string, work: () => Promise<Value>) => Promise<Value>;
  /**
   * The deal that first brought an idempotency key here in the last few seconds. It covers the moment before the read
   * models can tell that a MessageId belongs to another deal.
   */
  firstDealOf: (key: string, dealId: string) => string;
}

const rememberMs = 5000;

export function openDesk(app: App, tracer: Tracer = noTracer): Desk {
  const lastInLine = new Map<string, Promise<unknown>>();
  let seen = { since: app.clock.elapsed(), now: new Map<string, string>(), before: new Map<string, string>() };

  return {
    app,
    tracer,
    async inTurn(dealId, work) {
      const turn = (lastInLine.get(dealId) ?? Promise.resolve()).then(work, work);
      lastInLine.set(dealId, turn);
      try {
        return await turn;
      } finally {
        if (lastInLine.get(dealId) === turn) lastInLine.delete(dealId);
      }
    },
    firstDealOf(key, dealId) {
      const age = app.clock.elapsed() - seen.since;
      if (age > rememberMs) {
        const before = age > 2 * rememberMs ? new Map<string, string>() : seen.now;
        seen = { since: seen.since + age, now: new Map(), before };
      }
      const first = seen.now.get(key) ?? seen.before.get(key);
      if (first === undefined) seen.now.set(key, dealId);
      return first ?? dealId;
    },
  };
}
