import { dayMs } from '../kernel/wall-clock.js';

export type FieldValue = string | number | boolean;

/** Inclusive. The bounds are numbers, or dates as text. */
export interface FieldRange {
  min?: number | string;
  max?: number | string;
}
/** Where a value lies on the scale of its kind. A day without a time spans from its first moment to its last. */
export interface Measure {
  kind: 'number' | 'date';
  from: number;
  to: number;
}

/** The form in which placeholders and conditions compare the names of fields. */
export const foldName = (field: string): string => field.normalize().trim().replace(/\s+/g, ' ').toLowerCase();

const maxChars = 40;

const plainNumber = /^[+-]?(\d+|\d{1,3}(\s\d{3})+)([.,]\d+)?(e[+-]?\d+)?$/i;
const commaGrouped = /^[+-]?\d{1,3}(,\d{3})+(\.\d+)?$/;
const yearFirst = /^(?<year>\d{4})[-./](?<month>\d\d?)[-./](?<day>\d\d?)(?<time>[t ,].*)?$/i;
const dayFirst = /^(?<day>\d\d?)\.(?<month>\d\d?)\.(?<year>\d{4})(?<time>[t ,].*)?$/i;
const timeOfDay = /^(?:t|,? )([01]?\d|2[0-3]):([0-5]\d)(?::([0-5]\d(?:\.\d+)?))? ?(?:z|([+-])(\d\d):?(\d\d)?)?$/i;

/** Undefined unless it reads as a number or a date. Stored rows depend on this, so it knows no zone but UTC. */
export function measureOf(value: FieldValue): Measure | undefined {
  const text = String(value).trim();
  if (text.length > maxChars || !/^[+-]?\d/.test(text)) return undefined;
  const number = numberIn(text);
  return Number.isFinite(number) ? { kind: 'number', from: number, to: number } : dateIn(text);
}

function numberIn(text: string): number {
  if (plainNumber.test(text)) return Number(text.replace(/\s/g, '').replace(',', '.'));
  return commaGrouped.test(text) ? Number(text.replaceAll(',', '')) : NaN;
}

function dateIn(text: string): Measure | undefined {
  const { year, month, day, time } = (yearFirst.exec(text) ?? dayFirst.exec(text))?.groups ?? {};
  const midnight = Date.UTC(Number(year), Number(month) - 1, Number(day));
  // Date.UTC carries 31 February over into March.
  if (new Date(midnight).getUTCMonth() !== Number(month) - 1) return undefined;
  if (time === undefined) return { kind: 'date', from: midnight, to: midnight + dayMs - 1 };
  const [, hours, minutes, seconds = 0, sign, aheadHours = 0, aheadMinutes = 0] = timeOfDay.exec(time) ?? [];
  if (hours === undefined) return undefined;
  const ahead = (sign === '-' ? -1 : 1) * (Number(aheadHours) * 60 + Number(aheadMinutes));
  const at = midnight + (Number(hours) * 60 + Number(minutes) - ahead) * 60_000 + Math.floor(Number(seconds) * 1000);
  return { kind: 'date', from: at, to: at };
}

/** Undefined unless there is a bound, and the bounds are both numbers or both dates. */
export function spanOf({ min, max }: FieldRange): Measure | undefined {
  const [low, high] = [min, max].map((bound) => (bound === undefined ? null : measureOf(bound)));
  const kind = (low ?? high)?.kind;
  if (low === undefined || high === undefined || !kind || kind !== (high ?? low)?.kind) return undefined;
  return { kind, from: low?.from ?? -Infinity, to: high?.to ?? Infinity };
}
