import type { Cell } from './records.js';
import { isPlaceholder } from './values.js';

const month =
  '(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec|янв|фев|мар|апр|ма[йя]|июн|июл|авг|сен|окт|ноя|дек)\\p{L}*';
const besideDigits = new RegExp(`${month}|[ap]m|руб|[\\d\\s.,:/()%+\\-etzгр\\p{Sc}]`, 'giu');

/**
 * Whether a spreadsheet would run this as a formula, or turn it into a number, a date or a truth value; or an
 * import would trim it or take it for no value.
 */
function needsGuard(text: string): boolean {
  if (/^[=+\-@＝＋－＠'#\s]|\s$|^(true|false|истина|ложь)$/i.test(text) || isPlaceholder(text)) return true;
  // Up to 11 digits, a whole number is shown and saved as it was written.
  if (/^(0|[1-9]\d{0,10})$/.test(text)) return false;
  return /\d/.test(text) && text.replace(besideDigits, '') === '';
}

/** A leading apostrophe keeps a cell text in a spreadsheet. */
export const guard = (text: string): string => (needsGuard(text) ? `'${text}` : text);

/**
 * A cell's value: '' when it is empty. `exact` says that it was marked as text, by `guard` or as ="007", so no
 * spreadsheet has changed it. An apostrophe that guards nothing is part of the text, as in 't Hart.
 */
export function unguard({ text }: Cell): { text: string; exact: boolean } {
  if (text.startsWith("'") && needsGuard(text.slice(1))) return { text: text.slice(1), exact: true };
  const formula = /^="([^"]*)"$/.exec(text)?.[1];
  return formula === undefined ? { text: text.trim(), exact: false } : { text: formula, exact: true };
}

export const timeCell = (ms: number | undefined): string => (ms === undefined ? '' : new Date(ms).toISOString());
