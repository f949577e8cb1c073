import { type BaseOptions, NotLeaderError } from '@eventstore/db-client';
import { setMaxListeners } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { asError, type Logger } from '../../../application/ports/observability.js';
import { dial, type Dialled } from './client.js';
import { refusal, unavailable } from './errors.js';
import type { Address } from './url.js';

/** However many calls fail during an outage, they open no more than one connection in this time. */
export const redialMs = 100;
const maxAttempts = 4;

/** One use of the connection. */
export interface Line extends Pick<Dialled, 'client' | 'append' | 'subscribe'> {
  options: BaseOptions;
  isReleased: () => boolean;
  /** Called on release, if set. */
  onRelease?: () => void;
  /** After a `fault`, later calls take a new connection. */
  release: (fault?: Error) => void;
}

export interface Connection {
  timeoutMs: number;
  closed: AbortSignal;
  take: () => Line;
  /** Repeats `action` after a fault, within `budgetMs` in all, so it must be safe to repeat. */
  call: <T>(action: (line: Line) => Promise<T>, budgetMs?: number) => Promise<T>;
  /** Lets the attempts under way finish or time out, and starts no more. */
  close: () => Promise<void>;
}

interface Session extends Dialled {
  dialledAt: number;
  users: number;
  failed: boolean;
}

export function connect(address: Address, logger: Logger, timeoutMs: number): Connection {
  const closing = new AbortController();
  setMaxListeners(0, closing.signal); // One for each open subscription.
  const attempts = new Set<Promise<unknown>>();
  // A follower may lag behind a write that was just acknowledged, so reads need the leader too.
  const options = { credentials: address.credentials, requiresLeader: true, deadline: timeoutMs };
  let current: Session | undefined;
  let leader: Address | undefined;

  function take(): Line {
    if (closing.signal.aborted) throw unavailable('the connection is closed');
    if (current?.failed && (leader || performance.now() - current.dialledAt >= redialMs)) retire();
    const session = (current ??= {
      ...dial(leader ?? address, options),
      dialledAt: performance.now(),
      users: 0,
      failed: false,
    });
    leader = undefined;
    session.users++;
    let released = false;

    function release(fault?: Error): void {
      if (released) return;
      released = true;
      line.onRelease?.();
      session.users--;
      if (fault && session === current) {
        session.failed = true;
        if (fault instanceof NotLeaderError) {
          leader = { ...address, discover: false, hosts: `${fault.leader.address}:${fault.leader.port}` };
        }
      }
      hangUpIfUnused(session);
    }
    const { client, append, subscribe } = session;
    const line: Line = { client, append, subscribe, options, isReleased: () => released, release };
    return line;
  }

  function retire(): void {
    const session = current;
    current = undefined;
    if (session) hangUpIfUnused(session);
  }

  function hangUpIfUnused(session: Session): void {
    if (session === current || session.users > 0) return;
    session.hangUp().catch((thrown: unknown) => {
      logger.warn({ error: asError(thrown) }, 'Could not close a connection to EventStoreDB');
    });
  }

  async function attempt<T>(action: (line: Line) => Promise<T>, limitMs: number): Promise<T> {
    const line = take();
    let timer: NodeJS.Timeout | undefined;
    const timeout = new Promise<never>((_, reject) => {
      timer = setTimeout(() => reject(new Error(`no answer within ${timeoutMs} ms`)), limitMs);
    });
    const outcome = Promise.race([Promise.resolve(line).then(action), timeout]);
    attempts.add(outcome);
    try {
      return await outcome;
    } catch (thrown) {
      if (!refusal(asError(thrown))) line.release(asError(thrown));
      throw thrown;
    } finally {
      clearTimeout(timer);
      attempts.delete(outcome);
      line.release();
    }
  }

  async function call<T>(action: (line: Line) => Promise<T>, budgetMs = timeoutMs): Promise<T> {
    const deadline = performance.now() + budgetMs;
    for (let tries = 1; ; tries++) {
      if (closing.signal.aborted) throw unavailable('the connection is closed');
      try {
        return await attempt(action, Math.max(1, Math.min(timeoutMs, deadline - performance.now())));
      } catch (thrown) {
        const error = asError(thrown);
        const refused = refusal(error);
        if (refused) throw refused;
        if (tries === maxAttempts || performance.now() + redialMs >= deadline) throw unavailable(error.message, error);
        logger.debug({ reason: error.message, tries }, 'Repeating a call to EventStoreDB');
        await sleep(redialMs);
      }
    }
  }

  async function close(): Promise<void> {
    closing.abort();
    retire();
    await Promise.allSettled(attempts);
  }

  return { timeoutMs, closed: closing.signal, take, call, close };
}
