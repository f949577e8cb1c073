import { extended } from '../../../domain/kernel/extended.js';
import type { Rank } from '../../../projections/delivery/jobs.js';
import type { Clock } from '../../ports/clock.js';
import { createWakeup } from '../../runtime/wakeup.js';
import type { Budget, Stamp } from './budget.js';
import type { AddressLimits } from './chat-limits.js';

export interface Ticket {
  rank: 'reply' | 'progress' | Rank;
  address: string;
  weight: number;
  budgets: readonly Budget[];
  /** Asked again and again while it waits; false withdraws it. */
  wanted: () => boolean;
}

/** Leave to send one message, now. */
export interface Turn {
  answered: () => void;
}

/** Where everything on a lane waits for its turn: by rank, then in order of arrival. */
export interface Gate {
  /** Undefined when the ticket was withdrawn, or too many wait already. */
  turn: (ticket: Ticket) => Promise<Turn | undefined>;
  /** The weight of the job tickets that wait on a budget. */
  backlog: (budget: Budget) => number;
  /** The addresses whose attempts are being recorded. They count as busy, so that the other tier starts none there. */
  expected: Set<string>;
  /** How long a job's message to this address would have to wait for the address alone. */
  addressBusyMs: (address: string, weight: number) => number;
  /** The `clock.elapsed()` of the latest turn. */
  lastTurnAt: () => number;
}

interface Waiting extends Ticket {
  resolve: (turn: Turn | undefined) => void;
}

const order: Record<Ticket['rank'], number> = { reply: 0, progress: 1, prompt: 2, bulk: 3 };
/** Jobs bound their own tickets; this bounds the bot's. */
const maxWaiting = 2000;
const recheckWantedMs = 100;

const isJob = ({ rank }: Ticket): boolean => rank === 'prompt' || rank === 'bulk';

export function createGate(clock: Clock, limits: AddressLimits): Gate {
  const arrival = createWakeup(clock);
  const expected = new Set<string>();
  let waiting: Waiting[] = [];
  let admitting = false;
  let lastTurnAt = -Infinity;

  /** Lets the ticket through, or gives the time to look at it again. */
  function admit(ticket: Waiting, now: number, exhausted: Set<Budget>): number | undefined {
    const { address, weight, budgets } = ticket;
    const addressFreeAt = limits.freeAt(address, weight, !isJob(ticket));
    if (addressFreeAt > now) return addressFreeAt;
    // Nobody overtakes on a budget that an earlier ticket waits for, or small messages would starve an album.
    if (budgets.some((budget) => exhausted.has(budget))) return Infinity;
    for (const budget of budgets) {
      const freeAt = budget.freeAt(now, weight);
      if (freeAt <= now) continue;
      exhausted.add(budget);
      return freeAt;
    }
    const stamp: Stamp = { at: now };
    for (const budget of budgets) budget.take(stamp, weight);
    limits.take(address, weight, now);
    lastTurnAt = now;
    ticket.resolve({
      answered() {
        stamp.roundTripMs = clock.elapsed() - now;
        for (const budget of budgets) budget.answered(stamp.roundTripMs);
      },
    });
    return undefined;
  }

  async function admitAll(): Promise<void> {
    admitting = true;
    // Tickets that arrive together are sorted together.
    await Promise.resolve();
    while (waiting.length > 0) {
      const now = clock.elapsed();
      const exhausted = new Set<Budget>();
      let nextAt = now + recheckWantedMs;
      waiting = waiting
        .sort((a, b) => order[a.rank] - order[b.rank])
        .filter((ticket) => {
          if (!ticket.wanted()) {
            ticket.resolve(undefined);
            return false;
          }
          const againAt = admit(ticket, now, exhausted);
          nextAt = Math.min(nextAt, againAt ?? Infinity);
          return againAt !== undefined;
        });
      if (waiting.length > 0) await arrival.wait(nextAt - now);
    }
    admitting = false;
  }

  return {
    turn: (ticket) =>
      new Promise((resolve) => {
        if (!isJob(ticket) && waiting.length >= maxWaiting) {
          resolve(undefined);
          return;
        }
        waiting.push(extended(ticket, { resolve }));
        if (admitting) arrival.wake();
        else void admitAll();
      }),
    expected,
    lastTurnAt: () => lastTurnAt,
    backlog: (budget) =>
      waiting.reduce((sum, ticket) => sum + (isJob(ticket) && ticket.budgets.includes(budget) ? ticket.weight : 0), 0),
    addressBusyMs: (address, weight) =>
      expected.has(address) || waiting.some((ticket) => ticket.address === address)
        ? recheckWantedMs
        : Math.max(0, limits.freeAt(address, weight, false) - clock.elapsed()),
  };
}
