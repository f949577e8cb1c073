import {
  type Collection,
  fieldsIn,
  type Filter,
  isCondition,
  type Row,
  type Scalar,
} from '../../../projections/kernel/collection.js';
import { matches } from '../../../projections/kernel/filter.js';

// Rows are large and far apart: to fetch 20,000 of a million, the server reads 600 MB. So a collection's
// `countedElements` have an index that holds all that their counts ask. An index has room for one multi-valued field,
// so it holds each other one as text, with an element's JSON on each line.

type Fields = Record<string, unknown>;

const copyOf = (field: string): string => `${field}#counted`;

const lineOf = (element: Scalar): string => JSON.stringify(element);

const isMultiValued = ({ fields }: Collection, field: string): boolean => fields[field] === 'strings';

const nameInIndex = (collection: Collection, field: string): string =>
  isMultiValued(collection, field) ? copyOf(field) : field;

/** Empty for a collection that needs none. */
export function countedIndexOf(collection: Collection): string[] {
  const { field, by = [] } = collection.countedElements ?? {};
  return field === undefined ? [] : [field, ...by].map((each) => nameInIndex(collection, each));
}

/** What is stored beside a row for that index. */
export function countedCopiesOf(collection: Collection, row: Fields): [name: string, value: unknown][] {
  if (!collection.countedElements) return [];
  const { field, from, by } = collection.countedElements;
  const elementsOf = (name: string): string[] => (row[name] ?? []) as string[];
  const sets = by.filter((name) => isMultiValued(collection, name));
  return [
    [copyOf(field), elementsOf(field).filter((element) => element >= from)],
    ...sets.map((name): [string, string] => [copyOf(name), elementsOf(name).map(lineOf).join('\n')]),
  ];
}

export type Lines = Record<string, { copy: string; among: string[] }>;

/** A count, as that index answers it. */
export interface ByElements {
  /** The part of the filter that leads into the index. */
  lead: Filter;
  where: Filter;
  /** The conditions on the other multi-valued fields. To test them itself, the server would fetch the rows. */
  untested: Filter;
  /** For each of those fields, its copy and the lines that decide them. The server groups by which of them a row has. */
  lines: Lines;
}

/** The elements of `field`, if having one of them is all that `part` asks. */
function elementsNamedBy(part: Filter[number], field: string): readonly Scalar[] | undefined {
  if (isCondition(part)) {
    if (part.field !== field) return undefined;
    return 'eq' in part ? [part.eq] : 'in' in part ? part.in : undefined;
  }
  const each = part.anyOf.map(([only, ...more]) =>
    only && more.length === 0 ? elementsNamedBy(only, field) : undefined,
  );
  return each.every((elements) => elements !== undefined) ? each.flat() : undefined;
}

/** Undefined if the index lacks something that the filter or `fields` name. */
export function byElements(collection: Collection, where: Filter, fields: readonly string[]): ByElements | undefined {
  if (!collection.countedElements) return undefined;
  const { field, from, by } = collection.countedElements;
  const lead = where.find((part) => elementsNamedBy(part, field));
  const elements = lead && elementsNamedBy(lead, field);
  if (!elements?.every((element) => element >= from)) return undefined;
  const rest = where.filter((part) => part !== lead);
  if (![...fieldsIn([rest]), ...fields].every((name) => by.includes(name))) return undefined;

  const untested = rest.filter((part) => fieldsIn([[part]]).some((name) => isMultiValued(collection, name)));
  if (fields.some((name) => isMultiValued(collection, name))) return undefined;
  const lines: Lines = {};
  for (const part of untested) {
    const named = isCondition(part) && ('notIn' in part ? part.notIn : elementsNamedBy(part, part.field));
    if (!named) return undefined;
    (lines[part.field] ??= { copy: copyOf(part.field), among: [] }).among.push(...named.map(lineOf));
  }
  return {
    lead: [{ field, in: elements }],
    where: [{ field: copyOf(field), in: elements }, ...rest.filter((part) => !untested.includes(part))],
    untested,
    lines,
  };
}

/** Whether the rows of a group satisfy what the server left untested. */
export function passes(group: Row & Fields, { untested, lines }: ByElements): boolean {
  const elementsIn = (name: string): unknown[] => (group[name] as string[]).map((line): unknown => JSON.parse(line));
  return matches(
    { id: '', ...Object.fromEntries(Object.keys(lines).map((name) => [name, elementsIn(name)])) },
    untested,
  );
}
