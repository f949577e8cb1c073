import {
  type Alternatives,
  type Condition,
  fieldsIn,
  type Filter,
  isCondition,
} from '../../../projections/kernel/collection.js';
import { totalsFor } from '../../../projections/kernel/totals.js';
import { isRange, listed, namesValues } from './conditions.js';
import { sideOf, sizeOf, type Sizes } from './driver.js';
import type { Layout } from './layout.js';

/** One of several counts that add up to the one that was asked for, and together look at fewer rows. */
export interface Term {
  sign: '' | '-';
  where: Filter;
  /** Only the rows that do not satisfy this. */
  failing?: Condition;
  sizes?: Sizes;
}

/** Each is walked twice, so beyond this many, one walk of all the rows is the safer bet. */
const maxWalkedAlternatives = 3;

const without = (where: Filter, unwanted: Filter): Filter => where.filter((part) => !unwanted.includes(part));

const hasTotals = ({ collection }: Layout, where: Filter, parts: readonly Filter[]): boolean =>
  totalsFor(collection, where, fieldsIn(parts)) !== undefined;

/** Looking up every row costs far more than counting all of them and taking away those who are listed. */
export function byLacks(layout: Layout, where: Filter, sizes: Sizes): Term[] {
  const unwanted = where.filter(isCondition).filter((condition) => 'notIn' in condition && sideOf(layout, condition));
  const taken = unwanted.map((condition, place): Term => {
    const has = listed(condition);
    const rest = without(where, unwanted.slice(0, place + 1));
    return { sign: '-', where: [...rest, has], sizes: new Map(sizes).set(has, sizeOf(sizes, condition)) };
  });
  return [{ sign: '', where: without(where, unwanted) }, ...taken];
}

/** The totals tell who meets the alternatives that they know, and an index leads to those who meet each other one. */
export function byAlternatives(layout: Layout, where: Filter, parts: readonly Filter[]): Term[] | undefined {
  const choice = where.find((part): part is Alternatives => !isCondition(part));
  if (!choice || where.some((part) => isCondition(part) && sideOf(layout, part))) return undefined;
  const rest = without(where, [choice]);
  const known = choice.anyOf.filter((each) => hasTotals(layout, [...rest, { anyOf: [each] }], parts));
  const others = choice.anyOf.filter((each) => !known.includes(each));
  const hasLead = (filter: Filter): boolean =>
    filter.some((part) => isCondition(part) && namesValues(part) && sideOf(layout, part));
  if (others.length > maxWalkedAlternatives || !others.every(hasLead)) return undefined;
  return [
    { sign: '', where: [...rest, { anyOf: known }] },
    ...others.flatMap((each, place): Term[] => [
      { sign: '', where: [...rest, ...each] },
      { sign: '-', where: [...rest, ...each, { anyOf: [...known, ...others.slice(0, place)] }] },
    ]),
  ];
}

/** The range that is all that keeps the totals from answering, if there is one. */
export function loneRange(layout: Layout, where: Filter, parts: readonly Filter[]): Condition | undefined {
  const amongOf = ({ field, complement }: Condition): Filter | undefined =>
    complement?.among ?? (layout.collection.ranges?.includes(field) ? [] : undefined);
  return where.filter(isCondition).find((range) => {
    const among = isRange(range) && amongOf(range);
    return among && hasTotals(layout, [...without(where, [range]), ...among], parts);
  });
}

/** The rows outside such a range are taken away from the totals. */
export function byRange(where: Filter, range: Condition): Term[] {
  const rest = without(where, [range]);
  if (!range.complement)
    return [
      { sign: '', where: rest },
      { sign: '-', where: rest, failing: range },
    ];
  const { among, outside } = range.complement;
  return [
    { sign: '', where: [...rest, ...among] },
    ...outside.map((side): Term => ({ sign: '-', where: [...rest, { ...side, oneAtMost: true }] })),
  ];
}
