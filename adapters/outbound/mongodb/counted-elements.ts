import {
  type Collection,
  fieldsIn,
  type Filter,
  isCondition,
  type Scalar,
} from '../../../projections/kernel/collection.js';

// Rows are large and far apart: to fetch 20,000 of a million, the server reads 600 MB. So a collection's
// `countedElements` have an index that holds all that their counts ask. An index has room for one multi-valued field,
// so it holds each other one as JSON, by which the server groups and which is tested here.

type Fields = Record<string, unknown>;

const copyOf = (field: string): string => `${field}#counted`;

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
    ...sets.map((name): [string, string] => [copyOf(name), JSON.stringify(elementsOf(name))]),
  ];
}

/** A count, as that index answers it. */
export interface ByElements {
  /** The part of the filter that leads into the index. */
  lead: Filter;
  where: Filter;
  groupBy: string[];
  /** Turns a group's copies back into fields. */
  restore: (group: Fields) => Fields;
  /** What a restored group has still to satisfy. */
  untested: Filter;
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
  const wanted = [...new Set([...fields, ...fieldsIn([untested])])];
  const valueOf = (group: Fields, name: string): unknown =>
    isMultiValued(collection, name) ? JSON.parse(group[copyOf(name)] as string) : group[name];
  return {
    lead: [{ field, in: elements }],
    where: [{ field: copyOf(field), in: elements }, ...rest.filter((part) => !untested.includes(part))],
    groupBy: wanted.map((name) => nameInIndex(collection, name)),
    restore: (group) => Object.fromEntries(wanted.map((name) => [name, valueOf(group, name)])),
    untested,
  };
}
