import {
  type Condition,
  fieldsIn,
  type Filter,
  isCondition,
  type Row,
} from '../../../projections/kernel/collection.js';
import { matches } from '../../../projections/kernel/filter.js';
import { totalsFor } from '../../../projections/kernel/totals.js';
import { type ByElements, byElements, type Lines, passes } from './counted-elements.js';
import { readTotals } from './journal.js';
import { rangeCopyOf, type StoredRow, toCountBy } from './rows.js';
import { rowsOf, type Table } from './table.js';
import type { Total } from './totals.js';

// Looking at a row costs the server microseconds, so a count looks at as few as it can. If one part of the filter is
// all that keeps the totals from answering, they are corrected by the rows which that part adds or takes away.

const sampleRows = 100;
/** Fetching a row costs about as much as reading this many entries of an index. */
const entriesPerFetch = 8;

/** Totals and their correction are two reads, and a batch may come between them. */
const sumOf = (totals: readonly Total[]): number =>
  Math.max(
    0,
    totals.reduce((sum, { runningTotal }) => sum + runningTotal, 0),
  );

export async function countEach(table: Table, where: Filter, parts: readonly Filter[]): Promise<number[]> {
  const { collection } = table;
  const named = fieldsIn(parts);
  if (named.length > 0 && !totalsFor(collection, where, named) && !totalsFor(collection, [], named)) {
    // These fields may have too many values to group by.
    return Promise.all(parts.map(async (part) => sumOf(await tally(table, [...where, ...part], []))));
  }
  const totals = await tally(table, where, named);
  return parts.map((part) => sumOf(totals.filter((total) => matches(total, part))));
}

export async function countBy(table: Table, where: Filter, field: string): Promise<Map<string | null, number>> {
  const totals = await tally(table, where, [field]);
  const counts = new Map<string | null, number>();
  for (const total of totals) {
    const value = (total[field] ?? null) as string | null;
    counts.set(value, (counts.get(value) ?? 0) + total.runningTotal);
  }
  return new Map([...counts].filter(([, count]) => count > 0));
}

/** The matching rows by their values of `fields`. A combination may come several times, and then adds up. */
async function tally(table: Table, where: Filter, fields: readonly string[]): Promise<Total[]> {
  const kept = await keptTotals(table, where, fields);
  if (kept) return kept;
  for (const part of table.collection.totals ? where : []) {
    const rest = where.filter((other) => other !== part);
    const corrected = await (!isCondition(part)
      ? withAlternatives(table, rest, part.anyOf, fields)
      : 'notIn' in part
        ? withLack(table, rest, part, fields)
        : withRange(table, rest, part, fields));
    if (corrected) return corrected;
  }
  return grouped(table, where, fields);
}

/** The totals tell who meets the alternatives that they know, and only those who meet another are looked at. */
async function withAlternatives(
  table: Table,
  rest: Filter,
  anyOf: readonly Filter[],
  fields: readonly string[],
): Promise<Total[] | undefined> {
  const known = anyOf.filter((each) => totalsFor(table.collection, [...rest, { anyOf: [each] }], fields));
  const kept = known.length > 0 && (await keptTotals(table, [...rest, { anyOf: known }], fields));
  if (!kept) return undefined;
  const others = { anyOf: anyOf.filter((each) => !known.includes(each)) };
  const found = await grouped(table, [...rest, others], [...fields, ...fieldsIn(known)]);
  return [...kept, ...found.filter((total) => !matches(total, [{ anyOf: known }]))];
}

/** No index finds the rows that lack an element, so those that have it are taken away from all. */
async function withLack(
  table: Table,
  rest: Filter,
  { field, notIn }: Extract<Condition, { notIn: unknown }>,
  fields: readonly string[],
): Promise<Total[] | undefined> {
  const all = table.collection.fields[field] === 'strings' && (await keptTotals(table, rest, fields));
  return all ? [...all, ...negated(await tally(table, [...rest, { field, in: notIn }], fields))] : undefined;
}

/** Looks at the rows inside the range, or at those outside it, whichever are fewer. */
async function withRange(
  table: Table,
  rest: Filter,
  range: Condition,
  fields: readonly string[],
): Promise<Total[] | undefined> {
  const sides = sidesOf(table, range);
  const all = sides && (await keptTotals(table, [...rest, ...sides.among], fields));
  if (!all) return undefined;
  const sizeOf = await sampled(table);
  const inside = sizeOf([range]);
  const outside = sizeOf(sides.among) - inside;
  // The index that the rest of the filter leads into is then the shorter way.
  if (Math.min(inside, outside) > sizeOf(rest)) return undefined;
  if (inside <= outside) return grouped(table, [...rest, sides.inside], fields);
  const beyond = await Promise.all(sides.outside.map((side) => grouped(table, [...rest, side], fields)));
  return [...all, ...negated(beyond.flat())];
}

/** Tells how many of some random rows satisfy a filter. A wrong guess costs only time. */
async function sampled(table: Table): Promise<(where: Filter) => number> {
  const stages = [{ $sample: { size: sampleRows } }, { $project: { json: 1 } }];
  const stored = await rowsOf(table).aggregate<StoredRow>(stages).toArray();
  const rows = stored.map(({ json }) => JSON.parse(json) as Row);
  return (where) => rows.filter((row) => matches(row, where)).length;
}

/** Each side has an index, and each row `among` is on just one of them. */
function sidesOf(
  { collection }: Table,
  range: Condition,
): { among: Filter; inside: Condition; outside: readonly Condition[] } | undefined {
  if (range.complement) return { ...range.complement, inside: range };
  if (!collection.ranges?.includes(range.field) || 'eq' in range || 'in' in range || 'notIn' in range) return undefined;
  const field = rangeCopyOf(range.field);
  const { gt, gte = -Infinity, lt, lte = Infinity } = range;
  // Both kinds of bound at one end would give sides that overlap.
  if ((gt !== undefined && gte !== -Infinity) || (lt !== undefined && lte !== Infinity)) return undefined;
  const below = gt === undefined ? { field, lt: gte } : { field, lte: gt };
  const above = lt === undefined ? { field, gt: lte } : { field, gte: lt };
  return { among: [], inside: { field, gt, gte, lt, lte }, outside: [{ field, eq: false }, below, above] };
}

const negated = (totals: readonly Total[]): Total[] =>
  totals.map((total) => ({ ...total, runningTotal: -total.runningTotal }));

async function keptTotals(table: Table, where: Filter, fields: readonly string[]): Promise<Total[] | undefined> {
  const fitting = totalsFor(table.collection, where, fields);
  return fitting && readTotals(table, fitting.place, where);
}

async function grouped(table: Table, where: Filter, fields: readonly string[]): Promise<Total[]> {
  const plan = byElements(table.collection, where, fields);
  if (!plan || (await isLongerWay(table, plan))) return groupedByServer(table, where, fields);
  return (await groupedByServer(table, plan.where, fields, plan.lines)).filter((group) => passes(group, plan));
}

/** It is, if another index leads to so few rows that fetching them is quicker, as for a small team. */
async function isLongerWay(table: Table, { lead, untested }: ByElements): Promise<boolean> {
  const otherLeads = untested.filter((part) => isCondition(part) && !('notIn' in part));
  if (otherLeads.length === 0) return false;
  const sizeOf = await sampled(table);
  return otherLeads.some((other) => sizeOf([other]) * entriesPerFetch < sizeOf(lead));
}

async function groupedByServer(
  table: Table,
  where: Filter,
  fields: readonly string[],
  lines: Lines = {},
): Promise<Total[]> {
  const stages = toCountBy(table.collection, where, fields, lines);
  // The groups are few, and a server that may spill them to disk takes four times as long over each row (seen on 8.3.7).
  const groups = await rowsOf(table)
    .aggregate<{ _id: object | null; count: number }>(stages, { allowDiskUse: false })
    .toArray();
  return groups.map(({ _id: values, count }) => ({ ...values, id: '', runningTotal: count }));
}
