import { createHash } from 'node:crypto';
import type { Collection, Row } from '../../../projections/kernel/collection.js';
import { countedIndexOf } from './counted-elements.js';

// A running total is a row like any other, in a collection of its own: one combination of values, and how many rows
// have it. A multi-valued field gives a combination for each element if it comes first, and otherwise is one value.

type Fields = Record<string, unknown>;

/** Some values of fields, and how many rows have them. */
export type Total = Row & Fields & { runningTotal: number };

const shapes = new WeakMap<Collection, Collection<Total>>();

export function totalsOf(collection: Collection): Collection<Total> {
  const { name, fields, totals = [], ranges = [] } = collection;
  const isSingle = (field: string): boolean => fields[field] !== 'strings';
  const leading = totals.map(([first = '', ...rest]) => ['totalsPlace', first, ...rest.slice(0, 1).filter(isSingle)]);
  const shape = shapes.get(collection) ?? {
    name: `${name}.totals`,
    fields: { ...fields, totalsPlace: 'number' },
    indexes: [...new Map(leading.map((index) => [index.join(), index])).values()],
    // These make its name change whenever that of the rows' collection does.
    totals: [
      ...collection.indexes,
      ranges,
      ...totals,
      ...(collection.countedElements ? [countedIndexOf(collection)] : []),
    ],
  };
  shapes.set(collection, shape);
  return shape;
}

/** By how much each total changes when the rows `gone` give way to the rows `come`. */
export function changesOf(collection: Collection, gone: readonly Row[], come: readonly Row[]): Total[] {
  const { fields, totals = [] } = collection;
  const isMultiValued = (field: string): boolean => fields[field] === 'strings';
  // The rows of a batch share few combinations, so they are first gathered by all their counted fields.
  const counted = [...new Set(totals.flat())];
  const alike = new Map<string, { row: Fields; change: number }>();
  for (const [rows, change] of [[gone, -1] as const, [come, 1] as const]) {
    for (const row of rows as readonly (Row & Fields)[]) {
      const key = JSON.stringify(counted.map((field) => row[field]));
      alike.set(key, { row, change: change + (alike.get(key)?.change ?? 0) });
    }
  }

  const changes = new Map<string, number>();
  for (const { row, change } of alike.values()) {
    const valueOf = (field: string): unknown => (isMultiValued(field) ? elementsOf(row[field]) : (row[field] ?? null));
    for (const [totalsPlace, [first = '', ...rest]] of totals.entries()) {
      const others = Object.fromEntries(rest.map((field) => [field, valueOf(field)]));
      for (const value of isMultiValued(first) ? elementsOf(row[first]).map((each) => [each]) : [valueOf(first)]) {
        const combination = JSON.stringify({ totalsPlace, [first]: value, ...others });
        changes.set(combination, change + (changes.get(combination) ?? 0));
      }
    }
  }
  return [...changes]
    .filter(([, change]) => change !== 0)
    .map(([combination, runningTotal]) => ({
      ...(JSON.parse(combination) as Fields),
      id: createHash('sha256').update(combination).digest('base64url').slice(0, 22),
      runningTotal,
    }));
}

/** An erased person's leader or source must not stay behind. The id does, so that no late writer can bring it back. */
export function changed(before: Total | undefined, change: Total): Total {
  const runningTotal = (before?.runningTotal ?? 0) + change.runningTotal;
  return runningTotal === 0 ? { id: change.id, runningTotal } : { ...change, runningTotal };
}

const elementsOf = (value: unknown): unknown[] => (Array.isArray(value) ? [...new Set(value)].sort() : []);
