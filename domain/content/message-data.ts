import { type FieldValue, foldName } from '../people/field-values.js';

/** The values that come with one message or event, for `{{data.NAME}}`. Null counts as missing. */
export type MessageData = Record<string, FieldValue | null>;

/** What content may name: the data that it will go with, or `any` while that is still to come. */
export type ExpectedData = MessageData | 'any';

/** The NAME of `data.NAME`. Undefined for any other placeholder. */
export const dataNameIn = (field: string): string | undefined => /^data\.\s*(.+)$/i.exec(field)?.[1];

/** If no name matches exactly, case is ignored. */
export function valueNamed(values: MessageData, name: string): FieldValue | null | undefined {
  if (Object.hasOwn(values, name)) return values[name];
  const folded = foldName(name);
  return Object.entries(values).find(([key]) => foldName(key) === folded)?.[1];
}
