import { flood } from './refusal.js';
import type { Chat } from './types.js';

/** `Infinity` turns a limit off. */
export interface Limits {
  perSecond: number;
  paidPerSecond: number;
  perChatBurst: number;
  groupPerMinute: number;
}

interface Load {
  messages: number;
  paid?: boolean;
  /** Absent when only the bot-wide limits apply. */
  chat?: Chat;
}

export interface RateLimits {
  /** Counts the load, or throws a 429 and counts nothing. */
  admit(load: Load, now: number): void;
  set(changes: Partial<Limits>): void;
}

const SECOND_MS = 1000;
const MINUTE_MS = 60_000;

export function rateLimits(initial: Partial<Limits> = {}): RateLimits {
  const limits: Limits = { perSecond: 30, paidPerSecond: 1000, perChatBurst: 5, groupPerMinute: 20, ...initial };
  const unpaid: number[] = [];
  const all: number[] = [];
  const groups = new Map<number, number[]>();
  /** When each private chat's burst is whole again; every message adds a second. */
  const restedAt = new Map<number, number>();
  let sweptAt = 0;

  function sweep(now: number): void {
    if (now - sweptAt < SECOND_MS) return;
    sweptAt = now;
    for (const [id, at] of restedAt) if (at <= now) restedAt.delete(id);
  }

  function groupWindow(id: number): number[] {
    const times = groups.get(id) ?? [];
    groups.set(id, times);
    return times;
  }

  return {
    set(changes) {
      Object.assign(limits, changes);
    },
    admit({ messages, paid, chat }, now) {
      sweep(now);
      const windows: Window[] = [{ times: all, limit: limits.paidPerSecond, spanMs: SECOND_MS }];
      if (!paid) windows.push({ times: unpaid, limit: limits.perSecond, spanMs: SECOND_MS });
      if (chat && chat.type !== 'private') {
        windows.push({ times: groupWindow(chat.id), limit: limits.groupPerMinute, spanMs: MINUTE_MS });
      }
      const active = windows.filter(({ limit }) => limit !== Infinity);
      const isPaced = chat?.type === 'private' && limits.perChatBurst !== Infinity;
      const rested = isPaced ? Math.max(now, restedAt.get(chat.id) ?? now) + SECOND_MS : now;

      const waitMs = Math.max(
        rested - now - limits.perChatBurst * SECOND_MS,
        ...active.map((window) => waitForRoom(window, messages, now)),
      );
      if (waitMs > 0) throw flood(Math.ceil(waitMs / SECOND_MS));

      for (const { times } of active) times.push(...Array<number>(messages).fill(now));
      if (isPaced) restedAt.set(chat.id, rested);
    },
  };
}

interface Window {
  times: number[];
  limit: number;
  spanMs: number;
}

function waitForRoom({ times, limit, spanMs }: Window, messages: number, now: number): number {
  while ((times[0] ?? now) <= now - spanMs) times.shift();
  const excess = times.length + messages - limit;
  return excess <= 0 ? 0 : (times[excess - 1] ?? now) + spanMs - now;
}
