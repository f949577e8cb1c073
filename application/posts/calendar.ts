import { Cron } from 'croner';
import { DateTime } from 'luxon';
import { ok, refuse, type Result } from '../../domain/kernel/result.js';
import { dayMs, instantOf, offsetAt, wallOf } from '../../domain/kernel/wall-clock.js';
import { everyInterval, oncePerDay, type Repeat, type Schedule, within } from '../../domain/posts/schedule.js';
import type { Calendar } from '../../domain/posts/series.js';

const minuteMs = 60_000;

export const calendar: Calendar = ({ repeat, sendAt, expiresAt, lastTriedAt = null }) => {
  if (!('cron' in repeat)) return within(everyInterval(sendAt, repeat.everyMinutes * minuteMs), sendAt, expiresAt);
  const times = byCron(repeat.cron, repeat.timezone);
  const startOfDay = (at: number): number =>
    DateTime.fromMillis(at, { zone: repeat.timezone }).startOf('day').toMillis();
  return within(lastTriedAt === null ? times : oncePerDay(times, lastTriedAt, startOfDay), sendAt, expiresAt);
};

/** Croner walks the calendar on a clock that never changes, and the zone's changes are applied here. */
const wallClockCron = (pattern: string): Cron => new Cron(pattern, { utcOffset: 0, mode: '5-part' });

/** The answer does not depend on when the question is asked, which keeps occurrences from doubling. */
function byCron(pattern: string, timezone: string): Schedule {
  const cron = wallClockCron(pattern);
  const nextWall = (wall: number): number | undefined => cron.nextRun(new Date(wall))?.getTime();

  return (after) => {
    let first = Infinity;
    let wall = nextWall(after + Math.min(offsetAt(after, timezone), offsetAt(after - dayMs / 8, timezone)));
    for (; wall !== undefined; wall = nextWall(wall)) {
      const instant = instantOf(wall, timezone);
      if (instant > after) first = Math.min(first, instant);
      // A time that was jumped over may land behind a later one.
      if (instant > after && wallOf(instant, timezone) === wall) break;
    }
    return first === Infinity ? null : first;
  };
}

export function checkRepeat(repeat: Repeat): Result<null> {
  const invalid = (field: string, expected: string): Result<null> =>
    refuse('invalid', 'repeat-invalid', `repeat.${field}: expected ${expected}`, { field: `repeat.${field}` });
  if (!('cron' in repeat)) {
    const { everyMinutes } = repeat;
    const fits = Number.isInteger(everyMinutes) && everyMinutes >= 1 && everyMinutes * minuteMs <= 3660 * dayMs;
    return fits ? ok(null) : invalid('everyMinutes', 'a whole number of minutes, from one minute to ten years');
  }
  const cronForm = 'five fields (minute, hour, day, month, weekday), such as "0 9 * * 1-5"';
  // Croner would take text with a colon for a single date.
  if (repeat.cron.includes(':')) return invalid('cron', cronForm);
  try {
    wallClockCron(repeat.cron);
  } catch (error) {
    const cause = (error as Error).message.replace(/^CronPattern: /, '');
    // Croner's own words for a wrong count offer six or seven fields, which are refused too.
    return invalid('cron', cause.startsWith('invalid configuration format') ? cronForm : `${cronForm}. ${cause}`);
  }
  try {
    offsetAt(0, repeat.timezone);
  } catch {
    return invalid('timezone', 'an IANA zone, such as Europe/Moscow');
  }
  return ok(null);
}
