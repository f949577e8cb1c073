import type { Decision } from '../../domain/kernel/aggregate.js';
import * as rules from '../../domain/kernel/reactor.js';
import { ok, type Result } from '../../domain/kernel/result.js';
import type { RecordedEvent } from '../ports/event-log.js';
import type { App } from './app.js';
import type { Lease } from './lease.js';
import { execute, loadLast } from './streams.js';

/**
 * It may be given an event again, so each effect must take its id from the cause. If it throws, it is given the same
 * again, and nothing later meanwhile.
 */
type Reaction =
  /** What it appends through this `app` names the cause. */
  | { react: (app: App, cause: RecordedEvent) => Promise<void> }
  /** Up to a thousand in the log's order, so that its appends share commits. It names each cause with `causedBy`. */
  | { reactToAll: (app: App, causes: readonly RecordedEvent[]) => Promise<void> };

/** Follows the log and issues commands. One process runs it at a time, from the head of the log when it is new. */
export type Reactor = Reaction & {
  /** Its place is stored under this name, so a renamed reactor is a new one. */
  name: string;
  /** The event types that it is given, by their stream's prefix. */
  reactsTo: Readonly<Record<string, readonly string[]>>;
  /** Narrows those by what they hold. An event that does not matter costs no read and no append. */
  matters?: (cause: RecordedEvent) => boolean;
  /** Events from before its start that it must react to all the same, because it takes over unfinished work. */
  inherited?: (app: App) => AsyncIterable<RecordedEvent>;
  /** Carries out what its commands have recorded, where that may be slow. It does not run while the reactor is held. */
  act?: (lease: Lease) => Promise<void>;
};

/** Decides on the newest event alone, which is all that the state rests on. */
export async function decideOnReactor(
  app: App,
  name: string,
  rule: (state: rules.ReactorState) => Decision<rules.ReactorEvent>,
): Promise<Result<rules.ReactorState>> {
  const executed = await execute(app, rules.reactor, name, rule, await loadLast(app, rules.reactor, name));
  return executed.ok ? ok(executed.value.state) : executed;
}
