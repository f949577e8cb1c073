export type Scalar = string | number | boolean;

/** `strings` is multi-valued: an array of strings. */
export type FieldType = 'string' | 'number' | 'boolean' | 'strings';

export interface Row {
  id: string;
  /** Asks the store to keep no trace of what this or any other row held before, as far as it can. */
  erased?: boolean;
}

/** Each group follows the log by itself, so one that is behind or at fault holds up only those who read it. */
export const groups = ['sending', 'reporting', 'deals'] as const;
export type Group = (typeof groups)[number];

/** A read model's shape, as data. Store adapters create what it needs on first use and know none by name. */
export interface Collection<R extends Row = Row> {
  name: string;
  /** `sending` unless it says another. A query that reads another must wait for it, with `catchUpOn`. */
  group?: Group;
  /** The top-level fields that filters and orders may name, beside `id`. Any may be null or absent in a row. */
  fields: Readonly<Record<string, FieldType>>;
  /** Equality fields first, then the order, then further fields to filter on. Only the first may be multi-valued. */
  indexes: readonly (readonly string[])[];
  /**
   * Groups of fields that have few combinations of values. A store may keep a running total for each combination, and
   * answer a count that names no other field from the first group that fits. A multi-valued field that comes first
   * serves only counts that name one element of it.
   */
  totals?: readonly (readonly string[])[];
  /** Number fields with too many values for totals, which counts narrow by a range. A store may index them for that. */
  ranges?: readonly string[];
  /**
   * Elements of a multi-valued field, `from` this one on, that are too many for totals and that counts name together
   * with the fields `by`. A store may index them for that.
   */
  countedElements?: { field: string; from: string; by: readonly string[] };
  /**
   * A field whose value, followed by a slash, begins the id of each row, and has no slash of its own. A store may keep
   * each value once, and order ids by it first. Ask for an owner's rows by this field: a condition on `id` may scan.
   */
  owner?: string;
  /** Single-valued fields that few rows have. A store may leave the other rows out of an index that begins with one. */
  sparse?: readonly string[];
  /** For a collection that has very many rows, and no multi-valued field. */
  packing?: Packing<R>;
  /** Never set; it carries the row type. */
  rowType?: R;
}

/** A short form in which a store may keep the rows. */
export interface Packing<R extends Row> {
  /** Declared string fields, or `id`, that every row has. The store holds them anyway, so the short form need not. */
  given: readonly string[];
  pack(row: R): unknown;
  /** `packed` has been through JSON, and `given` are the values of those fields. */
  unpack(packed: unknown, given: readonly string[]): R;
}

export const groupOf = ({ group = 'sending' }: Collection): Group => group;

/**
 * On a multi-valued field, `eq`, `in` and a range hold when one element satisfies all of it, and `notIn` when none is
 * listed. A null or absent field satisfies only `notIn`. Strings compare by code point.
 */
export type Condition = {
  field: string;
  /** A promise that no row has two elements which satisfy it, so a store need not watch for meeting a row twice. */
  oneAtMost?: true;
  /** A promise that the rows `among` are just those that satisfy either it or one of `outside`, and none does two. */
  complement?: { among: Filter; outside: readonly Condition[] };
} & (
  | { eq: Scalar }
  | { in: readonly Scalar[] }
  | { notIn: readonly Scalar[] }
  | { gt?: Scalar; gte?: Scalar; lt?: Scalar; lte?: Scalar }
);

/** One of the filters must hold. No index leads into it, so it is tested on each row that the rest lets through. */
export interface Alternatives {
  anyOf: readonly Filter[];
}

/** All of it must hold. */
export type Filter = readonly (Condition | Alternatives)[];

export const isCondition = (part: Filter[number]): part is Condition => 'field' in part;

/** Those inside alternatives too. */
export const conditionsIn = (where: Filter): Condition[] =>
  where.flatMap((part) => (isCondition(part) ? [part] : part.anyOf.flatMap(conditionsIn)));

export const fieldsIn = (filters: readonly Filter[]): string[] => [
  ...new Set(filters.flatMap(conditionsIn).map(({ field }) => field)),
];

export interface Query {
  where: Filter;
  /** A single-valued field that is set, and unique, among the matching rows; or `id`. */
  orderBy: string;
  descending?: boolean;
  /** The `orderBy` value of the previous page's last row. */
  after?: string | number;
  limit: number;
}

export interface Key {
  id: string;
  order: string | number;
}

export const keyOf = (row: Row, { orderBy }: Query): Key => ({
  id: row.id,
  order: row[orderBy as keyof Row] as Key['order'],
});

/** The reading half of the document store: all that a query needs. */
export interface Documents {
  get<R extends Row>(collection: Collection<R>, id: string): Promise<R | undefined>;
  /** The rows that exist, by id. */
  getMany<R extends Row>(collection: Collection<R>, ids: readonly string[]): Promise<Map<string, R>>;
  find<R extends Row>(collection: Collection<R>, query: Query): Promise<R[]>;
  /** Like `find`, for a caller that needs only each row's id and its `orderBy` value. */
  findKeys(collection: Collection, query: Query): Promise<Key[]>;
  count(collection: Collection, where: Filter): Promise<number>;
  /** For each of `parts`, how many of the matching rows satisfy it too. A store may need only one pass for all. */
  countEach(collection: Collection, where: Filter, parts: readonly Filter[]): Promise<number[]>;
  /** How many of the matching rows have each value of a single-valued string field. Null stands for none. */
  countBy(collection: Collection, where: Filter, field: string): Promise<Map<string | null, number>>;
}
