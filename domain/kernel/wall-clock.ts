// A "wall" is what a zone's clocks show, as milliseconds since 1970 on a clock that never changes.

const minuteMs = 60_000;
export const hourMs = 60 * minuteMs;
export const dayMs = 24 * hourMs;

/** Asking `Intl` costs more than checking a recipient, and a sender asks about the same few minutes over and over. */
const zones = new Map<string, { format: Intl.DateTimeFormat; offsets: Map<number, number> }>();
const maxRemembered = 1000;

/** How far the zone's clocks are ahead of UTC at that instant. It throws a `RangeError` for an unknown zone. */
export function offsetAt(instant: number, timeZone: string): number {
  const zone = zones.get(timeZone) ?? {
    format: new Intl.DateTimeFormat('en', { timeZone, timeZoneName: 'longOffset' }),
    offsets: new Map<number, number>(),
  };
  const minute = Math.floor(instant / minuteMs);
  const known = zone.offsets.get(minute);
  if (known !== undefined) return known;
  const [, sign, hours = 0, minutes = 0] = /GMT([+-])(\d+):(\d+)/.exec(zone.format.format(instant)) ?? [];
  const offset = (sign === '-' ? -1 : 1) * (Number(hours) * 60 + Number(minutes)) * minuteMs;
  if (zone.offsets.size >= maxRemembered) zone.offsets.clear();
  if (zones.size >= maxRemembered) zones.clear();
  zones.set(timeZone, zone);
  zone.offsets.set(minute, offset);
  return offset;
}

export const wallOf = (instant: number, zone: string): number => instant + offsetAt(instant, zone);

/**
 * When the zone's clocks show that. A time that they repeat counts the first time only. One that they jump over is
 * read by the old clock, so 02:30 becomes 03:30.
 */
export function instantOf(wall: number, zone: string): number {
  const offsets = [offsetAt(wall - dayMs, zone), offsetAt(wall + dayMs, zone)] as const;
  return wall - (offsets.find((offset) => offsetAt(wall - offset, zone) === offset) ?? offsets[0]);
}

/** From text such as `2027-01-10T10:00`. */
export const parseWall = (text: string): number => Date.parse(`${text}Z`);

export const formatWall = (wall: number): string => new Date(wall).toISOString().slice(0, 16);

/** How long after midnight a time such as `21:00` is. */
export const sinceMidnight = (timeOfDay: string): number => parseWall(`1970-01-01T${timeOfDay}`);

/** The walls of midnight in the zone: yesterday's, today's and tomorrow's. */
export function midnightsAround(instant: number, zone: string): number[] {
  const today = Math.floor(wallOf(instant, zone) / dayMs) * dayMs;
  return [today - dayMs, today, today + dayMs];
}

/** The first instant later than `after` at which the zone's clocks show a time such as `10:00`. */
export function nextTimeOfDay(timeOfDay: string, zone: string, after: number): number {
  const instants = midnightsAround(after, zone).map((midnight) => instantOf(midnight + sinceMidnight(timeOfDay), zone));
  return Math.min(...instants.filter((instant) => instant > after));
}
