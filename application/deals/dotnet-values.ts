import { z } from 'zod';

const emptyGuid = '00000000-0000-0000-0000-000000000000';
const guidForms = /^[{(]?([0-9a-f]{8})-?([0-9a-f]{4})-?([0-9a-f]{4})-?([0-9a-f]{4})-?([0-9a-f]{12})[})]?$/i;

/** Any of .NET's forms of a Guid, in lower case with dashes. */
export const canonicalGuid = (text: string): string | undefined =>
  guidForms.exec(text)?.slice(1).join('-').toLowerCase();

/** Ids that are not Guids are opaque, and keep their case. */
export const canonicalId = (text: string): string => canonicalGuid(text) ?? text;

/** `Guid.ToByteArray()` writes the first three groups backwards. */
export const guidFromBytes = (bytes: Buffer): string =>
  Buffer.from([3, 2, 1, 0, 5, 4, 7, 6, 8, 9, 10, 11, 12, 13, 14, 15].map((at) => bytes.readUInt8(at))).toString('hex');

/** Null, a blank and `Guid.Empty` are all how .NET says that there is no id. */
function presentId(value: unknown): unknown {
  if (typeof value !== 'string') return Number.isSafeInteger(value) ? String(value) : (value ?? undefined);
  const id = canonicalId(value.trim());
  return id === '' || id === emptyGuid ? undefined : id;
}

export const missingOr = (problem: string): { error: (issue: { input: unknown }) => string } => ({
  error: ({ input }) => (input === undefined || input === null ? 'is missing' : problem),
});

const idText = z
  .string(missingOr('must be a string'))
  .regex(/^\P{C}{1,128}$/u, 'must be 1 to 128 printable characters');

export const id = z.preprocess(presentId, idText);
export const optionalId = z.preprocess(presentId, idText.optional());
export const guid = z.preprocess(presentId, z.guid(missingOr('must be a Guid')));

const isoTime = /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d)(:\d\d)?(\.\d+)?)? ?(Z|[+-]\d\d:?\d\d)?$/i;
const microsoftTime = /^\/Date\((-?\d{1,15})(?:[+-]\d{4})?\)\/$/;
const afterLastTime = Date.UTC(10_000, 0);
/** `default(DateTime)` is year 1 in whatever zone, and means that there is no time. */
const firstTime = Date.parse('0001-01-03T00:00:00Z');

/** Milliseconds, with their fraction; null when there is no time, and NaN when it is unreadable. No zone means UTC. */
export function readTime(value: unknown): number | null {
  if (value === undefined || value === null || value === '') return null;
  const time = typeof value === 'string' ? parseTime(value.trim()) : NaN;
  return time < firstTime ? null : Math.min(time, afterLastTime - 1);
}

function parseTime(text: string): number {
  const [, date, minutes = '00:00', seconds = ':00', fraction = '0', zone = 'Z'] = isoTime.exec(text) ?? [];
  if (date === undefined) return Number(microsoftTime.exec(text)?.[1]);
  // Date.parse would roll 30 February over into March.
  if (new Date(date).getUTCDate() !== Number(date.slice(-2))) return NaN;
  return Date.parse(`${date}T${minutes}${seconds}${zone.toUpperCase()}`) + Number(fraction) * 1000;
}
