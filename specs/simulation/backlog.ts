import { dayMs } from '../../domain/kernel/wall-clock.js';
import type { StepOf } from './history.js';
import type { Work } from './work.js';

/**
 * Several pages of jobs that cannot go now, as the simulated sender counts pages, and then one message that can. The
 * caller has the provider put off the jobs of a backlog that is `backing-off`.
 */
export function backlogOf({ channel, waitsFor, size }: StepOf<'backlog'>): Work['step'][] {
  const message = { do: 'message', channel, which: 0, onUnknown: 'resend', delayMs: 0 } as const;
  const jobOf = {
    'one-chat': () => message,
    'backing-off': (place: number) => ({ ...message, which: place }),
    'a-later-time': (place: number) => ({ ...message, which: place, delayMs: dayMs }),
  }[waitsFor];
  return [...Array.from({ length: size }, (_, place) => jobOf(place)), { ...message, which: size }];
}
