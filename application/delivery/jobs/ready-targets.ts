import { isPending, type Target } from '../../../domain/delivery/target.js';
import type { Dispatch } from '../../ports/channel.js';
import { maxClockSkewMs } from '../../ports/clock.js';
import type { ChunkWriter } from './chunk-writer.js';
import type { Drive } from './drive.js';

/** Which of a run's targets can be tried now. It adds the short waits that are not worth recording to those that are. */
export interface ReadyTargets {
  /** Up to `limit` targets of one chunk. */
  take: (limit: number) => { writer: ChunkWriter; targets: string[] } | undefined;
  any: () => boolean;
  count: () => number;
  /** Whether everyone who is not backing off has been tried at least once. */
  allTried: () => boolean;
  /** How long until the next one's wait is over. Infinity when nobody waits. */
  nextInMs: () => number;
  /** The chats that were found busy, if everyone who is pending was held up by one. */
  chats: () => string[] | undefined;
  postpone: (target: string, ms: number) => void;
  /** Nobody is tried for that long. They are still counted, so that no more are loaded in their place. */
  postponeAll: (ms: number) => void;
  /** Postpones the target if its chat is busy, and says whether it is. */
  waitsForChat: (target: string, dispatch: Dispatch) => boolean;
  /** Its attempt never left. If that keeps happening to one target, it must not keep the lane from the others. */
  standBack: (target: string) => void;
  /** Whether someone is due, and waits only because their attempts do not leave. */
  anyStandsBack: () => boolean;
  /** The waits in a chunk that was just read may have been set by a process whose clock is behind. */
  allowForSkew: (writer: ChunkWriter) => void;
}

const maxStandBackMs = 30_000;

/** `writers` gives the chunks that may be sent from. */
export function readyTargets({ app, lane, laneClock }: Drive, writers: () => ChunkWriter[]): ReadyTargets {
  const { clock } = app;
  /** Until when, as `clock.elapsed()`. */
  const postponed = new Map<string, number>();
  const busyChats = new Map<string, Pick<Dispatch, 'address' | 'weight'>>();
  const unsent = new Map<string, number>();
  let allPostponedUntil = -Infinity;
  const allPostponedMs = (): number => allPostponedUntil - clock.elapsed();
  const triesOf = ({ id, attempts }: Target): number => attempts + (unsent.get(id) ?? 0);
  const postpone = (target: string, ms: number): void => void postponed.set(target, clock.elapsed() + ms);
  // Not `flatMap`, which is many times slower, and this runs after every outcome.
  const all = (): Target[] => Array<Target>().concat(...writers().map((writer) => writer.chunk().targets));

  function waitsForChat(target: string, { address, weight }: Pick<Dispatch, 'address' | 'weight'>): boolean {
    const busyMs = lane.gate.addressBusyMs(address, weight);
    if (busyMs <= 0) return false;
    postpone(target, busyMs);
    busyChats.set(target, { address, weight });
    return true;
  }

  function dueNow(): (target: Target) => boolean {
    const now = laneClock.now();
    return ({ state, notBefore = 0 }) => state === 'waiting' && notBefore <= now;
  }

  function readyNow(): (target: Target) => boolean {
    const [isDue, now] = [dueNow(), clock.elapsed()];
    for (const [id, until] of postponed) {
      const chat = busyChats.get(id);
      // Another job may have taken the chat meanwhile, and finding that out here needs no store.
      if (until <= now && !(chat && waitsForChat(id, chat))) postponed.delete(id);
    }
    return (target) => isDue(target) && !postponed.has(target.id);
  }

  function take(limit: number): ReturnType<ReadyTargets['take']> {
    const isReady = readyNow();
    const readyIn = (writer: ChunkWriter): Target[] => writer.chunk().targets.filter(isReady);
    if (lane.condition.cautious) {
      // The message that tests a troubled lane must not fall to the same person each time.
      const ready = writers().flatMap((writer) => readyIn(writer).map((target) => ({ writer, target })));
      const [least] = ready.sort((a, b) => triesOf(a.target) - triesOf(b.target));
      return least && { writer: least.writer, targets: [least.target.id] };
    }
    for (const writer of writers()) {
      const ready = readyIn(writer);
      if (ready.length > 0) return { writer, targets: ready.slice(0, limit).map(({ id }) => id) };
    }
    return undefined;
  }

  function nextInMs(): number {
    const [now, elapsed] = [laneClock.now(), clock.elapsed()];
    let soonest = allPostponedMs() > 0 ? allPostponedMs() : Infinity;
    for (const { id, state, notBefore = 0 } of all()) {
      const leftMs = Math.max(notBefore - now, (postponed.get(id) ?? -Infinity) - elapsed);
      if (state === 'waiting' && leftMs > 0) soonest = Math.min(soonest, leftMs);
    }
    return soonest;
  }

  function chats(): string[] | undefined {
    if (busyChats.size === 0) return undefined;
    const pending = all().filter(({ state }) => isPending(state));
    const addresses = pending.flatMap(({ id }) => busyChats.get(id)?.address ?? []);
    return addresses.length > 0 && addresses.length === pending.length ? addresses : undefined;
  }

  return {
    take,
    nextInMs,
    chats,
    postpone,
    postponeAll: (ms) => void (allPostponedUntil = clock.elapsed() + ms),
    any() {
      if (allPostponedMs() > 0) return false;
      const isReady = readyNow();
      return writers().some((writer) => writer.chunk().targets.some(isReady));
    },
    count: () => all().filter(readyNow()).length,
    allTried: () =>
      all()
        .filter(dueNow())
        .every((target) => triesOf(target) > 0),
    waitsForChat(target, dispatch) {
      busyChats.delete(target);
      return waitsForChat(target, dispatch);
    },
    standBack(target) {
      const times = unsent.get(target) ?? 0;
      unsent.set(target, times + 1);
      if (times > 0) postpone(target, Math.min(1000 * 2 ** times, maxStandBackMs));
    },
    anyStandsBack: () =>
      all()
        .filter(dueNow())
        .some(({ id }) => unsent.has(id) && !busyChats.has(id)),
    allowForSkew(writer) {
      for (const { id, state, refusals, notBefore = 0 } of writer.chunk().targets) {
        if (state === 'waiting' && refusals !== undefined) postpone(id, notBefore + maxClockSkewMs - laneClock.now());
      }
    },
  };
}
