import { createContext } from 'preact';
import { useContext } from 'preact/hooks';
import { locale } from './words.js';

/** The service's zone: every time on the page is shown and typed in it. */
export const Zone = createContext('UTC');
export const useZone = (): string => useContext(Zone);

export const dayMs = 86_400_000;

/** As a `datetime-local` input holds it: `2027-01-10T10:00`. */
export const toWallTime = (at: string | number, timeZone: string): string =>
  new Date(at).toLocaleString('sv', { timeZone }).replace(' ', 'T').slice(0, 16);

/** Such as `2027-01-10`. */
export const todayIn = (zone: string): string => toWallTime(Date.now(), zone).slice(0, 10);

export function fromWallTime(wall: string, zone: string): string {
  const asUtc = Date.parse(`${wall}Z`);
  const offsetAt = (at: number): number => Date.parse(`${toWallTime(at, zone)}Z`) - at;
  // The second step corrects a first guess that fell across a change of clocks.
  return new Date(asUtc - offsetAt(asUtc - offsetAt(asUtc))).toISOString();
}

export const hasPassed = (wall: string, zone: string): boolean => wall !== '' && wall <= toWallTime(Date.now(), zone);

/** For a request's `sendAt`, where null means now. A post with a time long past would be refused. */
export const sendAtOf = (wall: string | null, zone: string): string | null =>
  wall === null || hasPassed(wall, zone) ? null : fromWallTime(wall, zone);

/** A broadcast's time. One that goes by local time is placed by the service's own clock. */
export const plannedAt = (of: { sendAt: string | null; sendAtLocal: string | null }, zone: string): string | null =>
  of.sendAtLocal ? fromWallTime(of.sendAtLocal, zone) : of.sendAt;

export function showTime(at: string | number, timeZone: string, options?: Intl.DateTimeFormatOptions): string {
  const [day, today] = [toWallTime(at, timeZone), toWallTime(Date.now(), timeZone)];
  const year = day.slice(0, 4) === today.slice(0, 4) ? undefined : 'numeric';
  const usual = { year, month: 'short', day: 'numeric', hour: 'numeric', minute: '2-digit' } as const;
  return new Date(at).toLocaleString(locale, { timeZone, ...(options ?? usual) });
}

export function showWait(until: string): string {
  const seconds = Math.max(1, (Date.parse(until) - Date.now()) / 1000);
  const [size, unit] =
    seconds < 90
      ? ([1, 'second'] as const)
      : seconds < 5400
        ? ([60, 'minute'] as const)
        : seconds < 172_800
          ? ([3600, 'hour'] as const)
          : ([86_400, 'day'] as const);
  return new Intl.RelativeTimeFormat(locale).format(Math.round(seconds / size), unit);
}
