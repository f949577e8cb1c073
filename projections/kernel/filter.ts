import { type Condition, type Filter, isCondition, type Row, type Scalar } from './collection.js';

/** What a store's `find` would decide, for a row already in hand. */
export function matches(row: Row, where: Filter): boolean {
  const fields = row as unknown as Record<string, unknown>;
  return where.every((condition) => {
    if (!isCondition(condition)) return condition.anyOf.some((filter) => matches(row, filter));
    const value = fields[condition.field] as Scalar | string[] | null | undefined;
    return holds(condition, Array.isArray(value) ? value : value === null || value === undefined ? [] : [value]);
  });
}

function holds(condition: Condition, values: Scalar[]): boolean {
  if ('eq' in condition) return values.includes(condition.eq);
  if ('in' in condition) return values.some((value) => condition.in.includes(value));
  if ('notIn' in condition) return !values.some((value) => condition.notIn.includes(value));
  const { gt, gte, lt, lte } = condition;
  return values.some(
    (value) =>
      (gt === undefined || value > gt) &&
      (gte === undefined || value >= gte) &&
      (lt === undefined || value < lt) &&
      (lte === undefined || value <= lte),
  );
}
