import { describeFault, type Fault } from '../../../domain/kernel/fault.js';
import type { FieldValue } from '../../../domain/people/field-values.js';

/** A cell that cannot be read. The message gives the cause but not the value, which may be personal. */
export class BadCell extends Error {
  override readonly name = 'BadCell';

  constructor(
    readonly fault: Fault,
    options?: ErrorOptions,
  ) {
    super(describeFault(fault), options);
  }
}

/** Without case, accents, spaces and punctuation: how names and keywords are compared. */
export const plain = (text: string): string =>
  text
    .normalize('NFKC')
    .toLowerCase()
    .replaceAll('ё', 'е')
    .replace(/[^\p{L}\p{N}]/gu, '');

/** What programs and people write for "no value". In a column of free text, these are text like any other. */
export const isPlaceholder = (text: string): boolean => /^(null|n\/a|#n\/a|#н\/д|н\/д|nan|\\N|[-–—])$/i.test(text);

const yes =
  /^(y|yes|t|true|on|1([.,]0+)?|\+|[✓✔✅☑]\ufe0f?|д|да|истина|есть|вкл|согласен|согласна|так|ja|oui|s[ií]|sì|sim|tak|evet|wahr|vrai|verdadero|是|はい)\.?$/iu;
const no =
  /^(n|no|f|false|off|0([.,]0+)?|[-–—]|[✗✘❌☐]\ufe0f?|н|нет|ложь|выкл|отказ|не согласен|не согласна|ні|nein|non|n[aã]o|nee|nej|nie|hayır|falsch|faux|falso|否|いいえ)\.?$/iu;

export const saysYes = (text: string): boolean => yes.test(text);
export const saysNo = (text: string): boolean => no.test(text);

export function yesOrNo(text: string): boolean | undefined {
  if (yes.test(text)) return true;
  if (no.test(text)) return false;
  if (isPlaceholder(text)) return undefined;
  throw new BadCell({ code: 'not-yes-or-no' });
}

const scientific = /^\d([.,]\d+)?e\+\d+$/i;
const grouped = /^[1-9]\d{0,2}([\s,.'’])\d{3}(\1\d{3})*$/;

/** `exact`: the cell was marked as text, so it is what it seems. */
export function telegramId(text: string, exact: boolean): number {
  if (scientific.test(text)) {
    const [mantissa = '', exponent] = text.replace(/[.,]/, '').split(/e/i);
    if (mantissa.length !== Number(exponent) + 1 || mantissa.endsWith('0'))
      throw new BadCell({ code: 'rounded-to-exponent' });
    return Number(mantissa);
  }
  const whole = text.replace(/[.,]0{1,2}$/, '');
  const digits = grouped.test(whole) ? whole.replace(/\D/g, '') : whole;
  if (!/^-?\d+$/.test(digits)) throw new BadCell({ code: 'not-telegram-id' });
  if (!exact && /^\d{6,}0{6}$/.test(digits)) throw new BadCell({ code: 'rounded-to-millions' });
  return Number(digits);
}

/** An opaque key, which a spreadsheet may have taken for a number. */
export function key(text: string, exact: boolean): string {
  if (exact) return text;
  if (scientific.test(text)) throw new BadCell({ code: 'rounded-to-exponent' });
  if (/^[1-9]\d{14}0{2,}$/.test(text)) throw new BadCell({ code: 'rounded-to-15-digits' });
  if (/^#(n\/a|н\/д|ref!|value!|name\?|ссылка!|знач!|имя\?|#+)$/i.test(text))
    throw new BadCell({ code: 'spreadsheet-error' });
  if (/^\d+[.,]00?$/.test(text) || grouped.test(text)) {
    throw new BadCell({ code: 'formatted-as-number' });
  }
  return text;
}

export function wholeNumber(text: string): number {
  const written = text.normalize('NFKC').replace(',', '.');
  // Three decimals are left out: 3.000 may be three or three thousand.
  if (/^[+-]?\d+(\.0{1,2}|(\.\d+)?e\+?\d+)?$/i.test(written) && Number.isInteger(Number(written)))
    return Number(written);
  throw new BadCell({ code: 'not-whole-number' });
}

function parseJson(text: string, expected: Fault): unknown {
  try {
    return JSON.parse(text);
  } catch (cause) {
    throw new BadCell(expected, { cause });
  }
}

/** Names with a separator in them are written as a JSON array. */
export const joinNames = (names: readonly string[]): string =>
  names.some((name) => /[,;|[]/.test(name)) ? JSON.stringify(names) : names.join(';');

export function splitNames(text: string): string[] {
  if (!/^\[\s*["\]]/.test(text)) return text.split(/[,;|\r\n]/).flatMap((name) => name.trim() || []);
  const expected: Fault = { code: 'not-names' };
  const names = parseJson(text, expected);
  if (Array.isArray(names) && names.every((name) => typeof name === 'string')) return names;
  throw new BadCell(expected);
}

/** Mailchimp puts each tag in quotation marks, and a tag may hold a comma. */
export const splitTags = (text: string): string[] =>
  /^".*"$/s.test(text)
    ? text
        .slice(1, -1)
        .split(/"\s*,\s*"/)
        .flatMap((tag) => tag.trim() || [])
    : splitNames(text);

/** The keys of a JSON object as custom fields. A nested value stays JSON, as text. */
export function jsonFields(text: string): [string, FieldValue][] {
  const expected: Fault = { code: 'not-json-object' };
  const object = parseJson(text, expected);
  if (typeof object !== 'object' || object === null || Array.isArray(object)) throw new BadCell(expected);
  return Object.entries(object as Record<string, FieldValue | object | null>).flatMap(([name, value]) =>
    value === null || value === ''
      ? []
      : [[name.trim(), typeof value === 'object' ? JSON.stringify(value) : value] as const],
  );
}
