import { type FieldValue, foldName, type Measure, measureOf } from '../../domain/people/field-values.js';
import type { Condition } from '../kernel/collection.js';

// One multi-valued index serves custom fields, names, usernames, addresses and rare marks. A field's name holds no control
// character, so the kinds of term cannot meet.

const fullTextChars = 64;
const wordChars = 24;
const maxWords = 12;
const addressChars = 40;
const maxAddressWords = 3;

/** A field's name counts in any case, as it does in a placeholder. */
const termsOfField = (name: string): string => `${foldName(name)}\u001f`;

/**
 * Values compare as text, because a spreadsheet's "3" and an API's 3 are the same to their owner. A number or a date
 * leads with its place on the scale, so the same term serves a range.
 */
export function fieldTerm(name: string, value: FieldValue): string {
  const text = String(value);
  const measure = measureOf(text);
  return `${measure ? placeOn(name, measure.kind, measure.from) : `${termsOfField(name)}t`} ${shortened(text)}`;
}

export function rangeOfTerms(name: string, { kind, from, to }: Measure): Condition {
  const field = 'terms';
  // The upper bound is just after the space that ends a place.
  const [gte, lt] = [placeOn(name, kind, from), `${placeOn(name, kind, to)}!`];
  // The empty text, which is no value, comes after every place and before all other text.
  const empty = fieldTerm(name, '');
  const outside = [
    { field, gte: termsOfField(name), lt: gte },
    { field, gte: lt, lt: empty },
    { field, gt: empty, lt: `${termsOfField(name)}u` },
  ];
  return { field, gte, lt, oneAtMost: true, complement: { among: [hasField(name)], outside } };
}

export function indexedFields(fields: Record<string, FieldValue>): { terms: string[]; filled: string[] } {
  // Conditions rely on one value for each name, so of two spellings on one person the later stands.
  const values = [...new Map(Object.entries(fields).map(([name, value]) => [foldName(name), value]))];
  return {
    terms: values.map(([name, value]) => fieldTerm(name, value)),
    filled: values.filter(([, value]) => value !== '').map(([name]) => name),
  };
}

export const hasField = (name: string): Condition => ({ field: 'filled', eq: foldName(name) });

export const lacksField = (name: string): Condition => ({ field: 'filled', notIn: [foldName(name)] });

/** For a status or a role that few have. */
export const markTerm = (mark: string): string => `\u001e${mark}`;

export function nameTerms(name: string, limit = maxWords): string[] {
  const words =
    name
      .normalize('NFC')
      .toLowerCase()
      .replaceAll('ё', 'е')
      .match(/[\p{L}\p{M}\p{N}]+/gu) ?? [];
  return [...new Set(words.slice(0, limit).map((word) => `\u001d${start(word, wordChars)}`))];
}

/** Only for an email that others may hold in another spelling. */
export const mailboxTerm = (mailbox: string): string => `\u001b${mailbox}`;

export const usernameTerm = (username: string): string => `\u001c${username.toLowerCase()}`;

const addressTerm = (text: string): string => `\u001a${start(text.toLowerCase(), addressChars)}`;

/** The address from each of its first words on, and its domain. */
export function addressTerms(email: string): string[] {
  const at = email.lastIndexOf('@');
  const words = [...email.slice(0, at).matchAll(/[^._+-]+/g)].slice(0, maxAddressWords);
  return [...new Set([...words.map(({ index }) => index), at + 1].map((from) => addressTerm(email.slice(from))))];
}

const beginningWith = (term: string): Condition => ({ field: 'terms', gte: term, lt: `${term}\u{10ffff}` });

/** Each word of `text` begins some word of the name. */
export const nameConditions = (text: string): Condition[] => nameTerms(text).map(beginningWith);

/** `text`, with or without its @, begins the username. */
export const usernameConditions = (text: string): Condition[] =>
  /^@?\w+$/.test(text) ? [beginningWith(usernameTerm(text.replace('@', '')))] : [];

/** `text` begins the address, a word of it, or its domain. */
export const addressConditions = (text: string): Condition[] =>
  /^@?[^\s@]\S*$/.test(text) ? [beginningWith(addressTerm(text.replace(/^@/, '')))] : [];

/** The number's bits, turned so that they sort as text in the numbers' order. */
function placeOn(name: string, kind: Measure['kind'], value: number): string {
  const bits = new DataView(new ArrayBuffer(8));
  bits.setFloat64(0, Math.abs(value));
  const turned = bits.getBigUint64(0) ^ (value < 0 ? (1n << 63n) - 1n : 1n << 63n);
  return `${termsOfField(name)}${kind.charAt(0)}${turned.toString(16).padStart(16, '0').replace(/0+$/, '')}`;
}

/** Never half a surrogate pair. */
const start = (text: string, chars: number): string =>
  text.length <= chars ? text : text.slice(0, chars).replace(/\p{Cs}$/u, '');

/** A long text is indexed by its start, its length and a 64-bit digest. */
function shortened(text: string): string {
  if (text.length <= fullTextChars) return text;
  let [left, right] = [0x811c9dc5, 0x2545f491];
  for (let place = 0; place < text.length; place++) {
    left = Math.imul(left ^ text.charCodeAt(place), 0x01000193);
    right = Math.imul((right ^ (right >>> 15)) + text.charCodeAt(place), 0x85ebca6b);
  }
  return `${start(text, fullTextChars)} ${[text.length, left >>> 0, right >>> 0].map((n) => n.toString(36)).join()}`;
}
