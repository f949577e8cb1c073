import { type FieldValue, foldName } from '../people/field-values.js';
import { dataNameIn, type MessageData, valueNamed } from './message-data.js';

export interface Person {
  name: string | null;
  fields: Record<string, FieldValue>;
  /** What came with this one message to them. */
  data?: MessageData;
}

export interface Placeholder {
  field: string;
  fallback: string;
}

/** A stretch of a template that is not plain text. `start` and `end` are in UTF-16 units. */
type Token = { start: number; end: number } & (
  ({ kind: 'placeholder' } & Placeholder) | { kind: 'escape' } | { kind: 'malformed' }
);

export interface Replacement {
  start: number;
  end: number;
  value: string;
}

export type Fill = (placeholder: Placeholder) => string;

const tokenPattern = /\\\{\{|\{\{(?!\{)(?:([^{}\n]*)\}\})?/g;

function tokenOf({ 0: source, 1: inside = '', index: start }: RegExpExecArray): Token {
  const end = start + source.length;
  if (source.startsWith('\\')) return { kind: 'escape', start, end };
  const [field = '', ...fallback] = inside.split('|');
  if (field.trim() === '') return { kind: 'malformed', start, end };
  return { kind: 'placeholder', field: field.trim(), fallback: fallback.join('|').trim(), start, end };
}

/** Finds each `{{field}}`, `{{field|fallback}}`, escaped `\{{`, and `{{` that begins none of these. */
export function scan(template: string): Token[] {
  const tokens: Token[] = [];
  // `matchAll` would copy the pattern for each of a broadcast's copies.
  for (let match = tokenPattern.exec(template); match; match = tokenPattern.exec(template)) tokens.push(tokenOf(match));
  return tokens;
}

export const replacementsIn = (template: string, fill: Fill): Replacement[] =>
  scan(template)
    .filter(({ kind }) => kind !== 'malformed')
    .map((token) => ({ start: token.start, end: token.end, value: token.kind === 'placeholder' ? fill(token) : '{{' }));

export function replace(template: string, replacements: Replacement[]): string {
  let text = '';
  let copied = 0;
  for (const { start, end, value } of replacements) {
    text += template.slice(copied, start) + value;
    copied = end;
  }
  return text + template.slice(copied);
}

/** One pass, so a value that looks like a placeholder stays as it is. */
export const fillText = (template: string, fill: Fill): string => replace(template, replacementsIn(template, fill));

export const fillUrl = (template: string, fill: Fill): string =>
  fillText(urlTemplate(template), (placeholder) => encodeURIComponent(fill(placeholder)));

/** Editors percent-encode a link as it is typed, placeholders included. This undoes that, for placeholders only. */
export const urlTemplate = (url: string): string =>
  url.replace(/(?:\{\{|%7B%7B)((?:(?!%7[BD])[^{}])*)(?:\}\}|%7D%7D)/gi, (_, inside: string) => `{{${decode(inside)}}}`);

function decode(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    // Not percent-encoded after all: a fallback such as "5%".
    return text;
  }
}

function lookUp({ name, fields, data }: Person, field: string): FieldValue | null | undefined {
  if (field === 'name') return name;
  const dataName = data && dataNameIn(field);
  const given = data && dataName ? valueNamed(data, dataName) : undefined;
  if (given !== undefined) return given;
  if (Object.hasOwn(fields, field)) return fields[field];
  return foldName(field) === 'name' ? name : valueNamed(fields, field);
}

/** A blank value counts as missing; `0` and `false` do not. */
export const valuesOf =
  (person: Person): Fill =>
  ({ field, fallback }) => {
    const value = String(lookUp(person, field) ?? '');
    // Half of a surrogate pair, left where another program cut a name short, can be neither sent nor URL-encoded.
    return (value.trim() === '' ? fallback : value).replace(/\p{Surrogate}/gu, '\uFFFD');
  };
