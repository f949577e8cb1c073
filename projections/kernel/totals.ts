import { type Collection, type Condition, conditionsIn, type Filter, isCondition } from './collection.js';

export interface Fitting {
  /** In the collection's `totals`. */
  place: number;
  /** The condition that names one value of their first field. */
  lead: Condition | undefined;
}

/** The first totals that know every field which the filter or `alsoNamed` names. */
export function totalsFor(collection: Collection, where: Filter, alsoNamed: readonly string[]): Fitting | undefined {
  for (const [place, [field = '', ...rest]] of (collection.totals ?? []).entries()) {
    const isMultiValued = collection.fields[field] === 'strings';
    // A row is in the totals of each of its elements, so just one of those may be asked for.
    const lead = where.filter(isCondition).find((condition) => condition.field === field && namesOne(condition));
    if (isMultiValued && !lead) continue;
    const known = isMultiValued ? rest : [field, ...rest];
    const named = conditionsIn(where).flatMap((condition) => (condition === lead ? [] : condition.field));
    if ([...named, ...alsoNamed].every((name) => known.includes(name))) return { place, lead };
  }
  return undefined;
}

const namesOne = (condition: Condition): boolean =>
  'eq' in condition || ('in' in condition && condition.in.length === 1);
