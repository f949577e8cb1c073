import type { Collection, Documents, Query, Row } from './collection.js';

export interface PageRequest {
  limit: number;
  /** A `nextCursor` from an earlier page. */
  cursor?: string;
}

export interface Page<Item> {
  items: Item[];
  nextCursor: string | null;
}

export type Listing<R> = Pick<Query, 'where' | 'descending'> & { orderBy: StringField<R> };
type StringField<R> = { [Field in keyof R & string]: R[Field] extends string ? Field : never }[keyof R & string];

export async function findPage<R extends Row>(
  documents: Documents,
  collection: Collection<R>,
  listing: Listing<R>,
  { limit, cursor }: PageRequest,
): Promise<Page<R>> {
  const rows = await documents.find(collection, { ...listing, after: cursor, limit: limit + 1 });
  const items = rows.slice(0, limit);
  const last = rows.length > limit ? items.at(-1) : undefined;
  return { items, nextCursor: last ? String(last[listing.orderBy]) : null };
}

/** For a list that is worked out afresh each time, and so has no key to page by. */
export function pageByPlace<Item>(all: readonly Item[], { limit, cursor = '0' }: PageRequest): Page<Item> {
  const end = Number(cursor) + limit;
  return { items: all.slice(Number(cursor), end), nextCursor: end < all.length ? String(end) : null };
}

/** Unlike a count, it stops at the first match. */
export async function hasAny<R extends Row>(
  documents: Documents,
  collection: Collection<R>,
  listing: Listing<R>,
): Promise<boolean> {
  return (await documents.find(collection, { ...listing, limit: 1 })).length > 0;
}

/** Every matching row, a page at a time. */
export async function* findAll<R extends Row>(
  documents: Documents,
  collection: Collection<R>,
  listing: Listing<R>,
  pageSize = 500,
): AsyncGenerator<R[]> {
  let cursor: string | undefined;
  do {
    const page = await findPage(documents, collection, listing, { limit: pageSize, cursor });
    if (page.items.length > 0) yield page.items;
    cursor = page.nextCursor ?? undefined;
  } while (cursor !== undefined);
}

/** A number as a string that sorts the same way. For whole, non-negative numbers such as times and counters. */
export const sortable = (value: number, digits = 15): string => String(value).padStart(digits, '0');
