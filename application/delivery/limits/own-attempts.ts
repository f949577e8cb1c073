import type { CountedCopies } from '../../../projections/delivery/counted-copies.js';
import type { Clock } from '../../ports/clock.js';

/** One attempt's hold on a place under the cap. */
export interface Place {
  /** The attempt certainly delivered nothing, and that is in the log. */
  giveBack: () => void;
  /** All that will be recorded of the attempt has been. */
  end: () => void;
  /** The attempt was not recorded after all. */
  cancel: () => void;
}

/** The newest attempts of a lane's driver, which the read models may not hold yet. */
export interface OwnAttempts {
  take: (subscriberId: string, copy: string, at: number) => Place;
  /** Brings `stored` up to date, and tells apart the copies whose attempts may yet give their places back. */
  over: (stored: CountedCopies, subscriberIds: readonly string[]) => { settled: CountedCopies; flying: CountedCopies };
}

interface Attempt {
  subscriberId: string;
  copy: string;
  at: number;
  state: 'flying' | 'settled' | 'given-back';
}

/** No attempt starts on read models that are over a second behind, so by then they hold one that has ended. */
const keepMs = 3000;

export function ownAttempts(clock: Clock): OwnAttempts {
  const bySubscriber = new Map<string, Attempt[]>();
  /** When each ended, in that order. */
  const ended = new Map<Attempt, number>();

  function forget(attempt: Attempt): void {
    const rest = bySubscriber.get(attempt.subscriberId)?.filter((other) => other !== attempt) ?? [];
    if (rest.length > 0) bySubscriber.set(attempt.subscriberId, rest);
    else bySubscriber.delete(attempt.subscriberId);
    ended.delete(attempt);
  }

  function take(subscriberId: string, copy: string, at: number): Place {
    for (const [old, endedAt] of ended) {
      if (clock.elapsed() - endedAt < keepMs) break;
      forget(old);
    }
    const attempt: Attempt = { subscriberId, copy, at, state: 'flying' };
    bySubscriber.set(subscriberId, [...(bySubscriber.get(subscriberId) ?? []), attempt]);
    return {
      giveBack: () => void (attempt.state = 'given-back'),
      end() {
        if (attempt.state === 'flying') attempt.state = 'settled';
        ended.set(attempt, clock.elapsed());
      },
      cancel: () => forget(attempt),
    };
  }

  function over(stored: CountedCopies, subscriberIds: readonly string[]): ReturnType<OwnAttempts['over']> {
    const latest = new Map(Object.entries(stored).map(([copy, at]) => [copy, { at, state: 'settled' }]));
    for (const attempt of subscriberIds.flatMap((id) => bySubscriber.get(id) ?? [])) latest.set(attempt.copy, attempt);
    const those = (wanted: Attempt['state']): CountedCopies =>
      Object.fromEntries([...latest].flatMap(([copy, { at, state }]) => (state === wanted ? [[copy, at]] : [])));
    return { settled: those('settled'), flying: those('flying') };
  }

  return { take, over };
}
