import { type AnyBulkWriteOperation, type Document, type FindOptions, type IndexDescription, MinKey } from 'mongodb';
import { createHash, randomBytes } from 'node:crypto';
import type { Versioned } from '../../../application/ports/document-store.js';
import {
  type Collection,
  type Condition,
  fieldsIn,
  type Filter,
  isCondition,
  type Query,
} from '../../../projections/kernel/collection.js';
import { countedCopiesOf, countedIndexOf, type Lines } from './counted-elements.js';

/** The row is one JSON string, since BSON cannot hold every key or string. Its declared fields are copied beside it. */
export interface StoredRow {
  _id: string;
  version: string;
  json: string;
}

/** Undefined for a collection that holds no read model, ours or not. Format 1 had the shorter names. */
export const generationOf = (physical: string): string | undefined =>
  /^rows\.([0-9a-f]{12}|[0-9a-f]{16})\./.exec(physical)?.[1];

export const newGeneration = (): string => randomBytes(8).toString('hex');

const digests = new WeakMap<Collection, string>();

/** Holds a digest of the definition, so two versions of the program never share a collection. */
export function physicalName(generation: string, collection: Collection): string {
  const digest = digests.get(collection) ?? digestOf(collection);
  digests.set(collection, digest);
  return `rows.${generation}.${collection.name}_${digest}`;
}

function digestOf(collection: Collection): string {
  const { fields, indexes, totals = [], ranges = [] } = collection;
  const forCounts = [...totals, ...ranges, ...countedIndexOf(collection)];
  const definition = JSON.stringify([Object.entries(fields).map(String).sort(), indexes, ...forCounts]);
  return createHash('sha256').update(definition).digest('hex').slice(0, 8);
}

/** A field of `ranges` is indexed as a copy, false where it is absent, so that no page is ever planned by that index. */
export const rangeCopyOf = (field: string): string => `${field}#range`;

export function indexesOf(collection: Collection): IndexDescription[] {
  const { fields, indexes, totals = [], ranges = [] } = collection;
  // With these in the index, a count need not fetch the rows.
  const counted = totals.find((group) => group.every((field) => fields[field] !== 'strings')) ?? [];
  return [...indexes, ...ranges.map((field) => [rangeCopyOf(field), ...counted]), countedIndexOf(collection)]
    .filter((index) => index.length > 0 && index.join() !== 'id')
    .map((index) => ({ key: keyOf(collection, index) }));
}

export function toStored(collection: Collection, { row, version }: Versioned): StoredRow {
  const fields = row as unknown as Record<string, unknown>;
  const stored: StoredRow & Document = { _id: row.id, version, json: JSON.stringify(row) };
  for (const field of Object.keys(collection.fields)) {
    const value = fields[field];
    if (value !== undefined && value !== null) stored[pathOf(collection, field)] = value;
  }
  for (const field of collection.ranges ?? []) stored[pathOf(collection, rangeCopyOf(field))] = fields[field] ?? false;
  for (const [name, value] of countedCopiesOf(collection, fields)) stored[prefix + name] = value;
  return stored;
}

/** The comparison is part of the update, so that an upsert which meets a newer row is no error. */
export function putUnlessStale(stored: StoredRow): AnyBulkWriteOperation<StoredRow> {
  const isNewer = { $lt: ['$version', { $literal: stored.version }] };
  const update = [{ $replaceWith: { $cond: [isNewer, { $literal: stored }, '$$ROOT'] } }];
  return { updateOne: { filter: { _id: stored._id }, update, upsert: true } };
}

export function toFind(collection: Collection, query: Query): { filter: Document; options: FindOptions } {
  const { where, orderBy: field, descending, after, limit } = query;
  const cursor = after === undefined ? [] : [descending ? { field, lt: after } : { field, gt: after }];
  return {
    filter: toFilter(collection, [...where, ...cursor]),
    options: {
      sort: { [pathOf(collection, field)]: descending ? -1 : 1 },
      limit: Math.min(limit, 2 ** 31 - 1),
      batchSize: 1000,
      projection: { _id: 0, json: 1 },
    },
  };
}

export function toCount(collection: Collection, where: Filter): Document {
  const { fields, indexes } = collection;
  const named = fieldsIn([where]);
  const leading = where.filter(isCondition).map(({ field }) => field);
  const filter = toFilter(collection, where);
  if (leading.includes('id') || indexes.some(([first = '']) => leading.includes(first))) return filter;
  // MongoDB uses an index only if the filter names its first field, so a test that always holds is added.
  const [first] =
    indexes.find(
      (index) => index.every((field) => fields[field] !== 'strings') && named.every((field) => index.includes(field)),
    ) ?? [];
  return first === undefined ? filter : { ...filter, [pathOf(collection, first)]: { $gte: new MinKey() } };
}

export function toCountBy(collection: Collection, where: Filter, fields: readonly string[], lines: Lines): Document[] {
  const valueOf = (field: string): string => `$${pathOf(collection, field)}`;
  const values: Document = Object.fromEntries(fields.map((field) => [field, valueOf(field)]));
  for (const [field, { copy, among }] of Object.entries(lines)) {
    values[field] = { $setIntersection: [{ $split: [valueOf(copy), '\n'] }, { $literal: among }] };
  }
  return [
    { $match: toCount(collection, where) },
    { $group: { _id: Object.keys(values).length > 0 ? values : null, count: { $sum: 1 } } },
  ];
}

export function toFilter(collection: Collection, where: Filter): Document {
  const tests = where.map((part): Document => {
    if (isCondition(part))
      return { [pathOf(collection, part.field)]: toTest(part, collection.fields[part.field] === 'strings') };
    // MongoDB refuses an empty $or.
    return part.anyOf.length > 0 ? { $or: part.anyOf.map((each) => toFilter(collection, each)) } : { _id: { $in: [] } };
  });
  return tests.length > 0 ? { $and: tests } : {};
}

function toTest(condition: Condition, multiValued: boolean): Document {
  if ('eq' in condition) return { $eq: condition.eq };
  if ('in' in condition) return { $in: condition.in };
  if ('notIn' in condition) return { $nin: condition.notIn };
  const { gt: $gt, gte: $gte, lt: $lt, lte: $lte } = condition;
  const bounds = Object.entries({ $gt, $gte, $lt, $lte }).filter(([, bound]) => bound !== undefined);
  const range = bounds.length > 0 ? Object.fromEntries(bounds) : { $exists: true };
  return multiValued ? { $elemMatch: range } : range;
}

const keyOf = (collection: Collection, index: readonly string[]): Record<string, 1> =>
  Object.fromEntries(index.map((field) => [pathOf(collection, field), 1]));

/** Keeps fields apart from our own keys. */
const prefix = 'f_';

function pathOf(collection: Collection, field: string): string {
  const { name, fields, ranges = [] } = collection;
  if (field === 'id') return '_id';
  if (
    !Object.hasOwn(fields, field) &&
    !ranges.map(rangeCopyOf).includes(field) &&
    !countedIndexOf(collection).includes(field)
  )
    throw new Error(`${name} declares no field "${field}" to filter or order by`);
  return prefix + field;
}
