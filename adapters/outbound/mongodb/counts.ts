import { conditionsIn, type Filter, isCondition } from '../../../projections/kernel/collection.js';
import { matches } from '../../../projections/kernel/filter.js';
import { totalsFor } from '../../../projections/kernel/totals.js';
import { readTotals } from './journal.js';
import { toCount, toCountBy } from './rows.js';
import { rowsOf, type Table } from './table.js';
import type { Total } from './totals.js';

const fieldsIn = (parts: readonly Filter[]): string[] => [
  ...new Set(parts.flatMap(conditionsIn).map(({ field }) => field)),
];

const sumOf = (totals: readonly Total[]): number => totals.reduce((sum, { runningTotal }) => sum + runningTotal, 0);

export async function countEach(table: Table, where: Filter, parts: readonly Filter[]): Promise<number[]> {
  const { collection } = table;
  const named = fieldsIn(parts);
  const byParts = (totals: Total[]): number[] =>
    parts.map((part) => sumOf(totals.filter((each) => matches(each, part))));
  const kept = await keptTotals(table, where, named);
  if (kept) return byParts(kept);

  // No index finds the rows that lack an element, so those that have it are taken away from all.
  const lack = where.filter(isCondition).find((each) => 'notIn' in each && collection.fields[each.field] === 'strings');
  const rest = where.filter((part) => part !== lack);
  if (lack && 'notIn' in lack && totalsFor(collection, rest, named)) {
    const has = { field: lack.field, in: lack.notIn };
    const [all, having] = await Promise.all([countEach(table, rest, parts), countEach(table, [...rest, has], parts)]);
    // A batch may have come between the two.
    return all.map((count, place) => Math.max(0, count - (having[place] ?? 0)));
  }

  // Fields that have totals have few values, so one pass that groups by them serves every part.
  if (parts.length > 1 && totalsFor(collection, [], named)) return byParts(await grouped(table, where, named));
  return Promise.all(parts.map((part) => rowsOf(table).countDocuments(toCount(collection, [...where, ...part]))));
}

export async function countBy(table: Table, where: Filter, field: string): Promise<Map<string | null, number>> {
  const counts = new Map<string | null, number>();
  for (const total of (await keptTotals(table, where, [field])) ?? (await grouped(table, where, [field]))) {
    const value = (total[field] ?? null) as string | null;
    counts.set(value, (counts.get(value) ?? 0) + total.runningTotal);
  }
  return counts;
}

async function keptTotals(table: Table, where: Filter, named: readonly string[]): Promise<Total[] | undefined> {
  const fitting = totalsFor(table.collection, where, named);
  return fitting && readTotals(table, fitting.place, where);
}

async function grouped(table: Table, where: Filter, fields: readonly string[]): Promise<Total[]> {
  const stages = toCountBy(table.collection, where, fields);
  const groups = await rowsOf(table).aggregate<{ _id: object; count: number }>(stages).toArray();
  return groups.map(({ _id: values, count }) => ({ ...values, id: '', runningTotal: count }));
}
