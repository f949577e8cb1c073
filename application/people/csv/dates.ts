import { DateTime } from 'luxon';
import { dayMs } from '../../../domain/kernel/wall-clock.js';
import { BadCell } from './values.js';

type Day = Record<'year' | 'month' | 'day', number>;

const spreadsheetEpoch = Date.UTC(1899, 11, 30);
const months = 'jan|янв feb|фев mar|мар apr|апр may|ма[йя] jun|июн jul|июл aug|авг sep|сен oct|окт nov|ноя dec|дек'
  .split(' ')
  .map((starts) => new RegExp(`^(${starts})`, 'i'));

const timeOfDay =
  /(?:t|,?\s+(?:at\s+|в\s+)?)(\d{1,2}):(\d\d)(?::(\d\d)(?:[.,](\d+))?)?\s*([ap]\.?m\.?)?\s*(z|utc|gmt|msk|мск)?\s*(?:([+-])(\d\d?):?(\d\d)?)?$/i;

const unknownForm = (): BadCell => new BadCell({ code: 'not-date' });

/** Gives a reader of dates as milliseconds since the epoch. One without an offset is in `zone`. */
export function dateReader(zone: string, dayFirst = false): (text: string) => number {
  // Asking a zone for its offset is slow, and most days have just one. A list holds a few thousand different days.
  const offsets = new Map<number, number>();
  const offsetOn = (day: number): number => {
    const offset = offsets.get(day) ?? DateTime.fromMillis(day * dayMs, { zone }).offset;
    if (offsets.size < 20_000) offsets.set(day, offset);
    return offset;
  };

  function inZone(wallClock: number): number {
    const day = Math.floor(wallClock / dayMs);
    const offset = offsetOn(day - 1);
    if (offset === offsetOn(day + 2)) return wallClock - offset * 60_000;
    return DateTime.fromMillis(wallClock, { zone: 'utc' }).setZone(zone, { keepLocalTime: true }).toMillis();
  }

  return (written) => {
    // Go, and so listmonk, names the zone after its offset: +0300 MSK.
    const text = written.replace(/( [+-]\d{4}) (?:[A-Z]{2,5}|[+-]\d{2,4})$/, '$1');
    if (/^\d{10}([.,]\d+)?$/.test(text)) return Math.round(Number(text.replace(',', '.')) * 1000);
    if (/^\d{13}$/.test(text)) return Number(text);
    // A spreadsheet's count of days, from 1982 to 2064.
    if (/^[3-5]\d{4}([.,]\d+)?$/.test(text)) {
      return inZone(spreadsheetEpoch + Math.round(Number(text.replace(',', '.')) * 86_400) * 1000);
    }
    const time = timeOfDay.exec(text);
    const [, hours = '0', minute = '0', second = '0', fraction = '', half, named, sign, aheadHours, aheadMinutes] =
      time ?? [];
    if (half && Number(hours) > 12) throw unknownForm();
    const hour = half ? (Number(hours) % 12) + (/p/i.test(half) ? 12 : 0) : Number(hours);
    const sinceMidnight =
      ((hour * 60 + Number(minute)) * 60 + Number(second)) * 1000 + Number(fraction.padEnd(3, '0').slice(0, 3));
    const { year, month, day } = dayIn(text.slice(0, time?.index), dayFirst);
    const midnight = Date.UTC(year, month - 1, day);
    // Date.UTC carries 31 February over into March.
    if (
      new Date(midnight).getUTCMonth() !== month - 1 ||
      sinceMidnight > dayMs ||
      Math.max(Number(minute), Number(second)) > 59
    ) {
      throw new BadCell({ code: 'no-such-date' });
    }
    const wallClock = midnight + sinceMidnight;
    if (!named && !sign) return inZone(wallClock);
    const ahead = (sign === '-' ? -1 : 1) * (Number(aheadHours ?? 0) * 60 + Number(aheadMinutes ?? 0));
    if (Math.abs(ahead) > 14 * 60) throw unknownForm();
    return wallClock - (sign || !/msk|мск/i.test(named ?? '') ? ahead : 180) * 60_000;
  };
}

function dayIn(written: string, dayFirst: boolean): Day {
  const text = written.replace(/\s*(г\.?|года)$/i, '').replace(/^(mon|tue|wed|thu|fri|sat|sun)[a-z]*,?\s+/i, '');
  const iso = /^(\d{4})[-./](\d\d?)[-./](\d\d?)$/.exec(text) ?? /^((?:19|20)\d\d)(\d\d)(\d\d)$/.exec(text);
  if (iso) return dayOf(iso[1], iso[2], iso[3]);

  const [, first, separator, second, year] = /^(\d\d?)([-./])(\d\d?)\2(\d{4}|\d\d)$/.exec(text) ?? [];
  if (year) {
    // With dots the day comes first everywhere. Otherwise only a number above 12 tells.
    if (separator === '.' || Number(first) > 12 || Number(first) === Number(second)) return dayOf(year, second, first);
    if (Number(second) > 12) return dayOf(year, first, second);
    if (dayFirst) return dayOf(year, second, first);
    throw new BadCell({ code: 'date-ambiguous' });
  }

  const named = (
    /^(?<day>\d\d?)(?:st|nd|rd|th)?[\s.-]*(?<month>\p{L}{3,})[\s.,-]*(?<year>\d{4}|\d\d)$/iu.exec(text) ??
    /^(?<month>\p{L}{3,})[\s.-]+(?<day>\d\d?)(?:st|nd|rd|th)?[\s,-]+(?<year>\d{4})$/iu.exec(text)
  )?.groups;
  const month = months.findIndex((name) => name.test(named?.month ?? '')) + 1;
  if (!named || month === 0) throw unknownForm();
  return dayOf(named.year, String(month), named.day);
}

function dayOf(year = '', month = '', day = ''): Day {
  const century = Number(year) < 70 ? 2000 : 1900;
  return { year: Number(year) + (year.length === 2 ? century : 0), month: Number(month), day: Number(day) };
}
