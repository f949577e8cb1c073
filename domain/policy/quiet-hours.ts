import { dayMs, instantOf, midnightsAround, sinceMidnight } from '../kernel/wall-clock.js';
import type { QuietHours } from './policy.js';

/** From one instant up to another. */
export interface Stretch {
  from: number;
  to: number;
}

/** The quiet hours that `now` is in, or else the next ones. A change of clocks can leave a day without any. */
export function nextQuietStretch(hours: QuietHours, zone: string, now: number): Stretch | undefined {
  const [from, to] = [sinceMidnight(hours.from), sinceMidnight(hours.to)];
  return midnightsAround(now, zone)
    .map((midnight) => ({
      from: instantOf(midnight + from, zone),
      to: instantOf(midnight + to + (to < from ? dayMs : 0), zone),
    }))
    .find((stretch) => stretch.to > Math.max(now, stretch.from));
}

/** When work that takes `workMs` ends, if it begins at `from` and stands still in quiet hours. */
export function endAroundQuietHours(hours: QuietHours, zone: string, from: number, workMs: number): number {
  let [now, leftMs] = [from, workMs];
  // An estimate needs no more than a year of nights.
  for (let nights = 0; nights < 366; nights++) {
    const quiet = nextQuietStretch(hours, zone, now);
    if (!quiet || now + leftMs < quiet.from) break;
    [now, leftMs] = [quiet.to, leftMs - Math.max(0, quiet.from - now)];
  }
  return now + leftMs;
}
