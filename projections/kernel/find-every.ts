import type { Collection, Documents, Row } from './collection.js';
import { findAll, type Listing } from './page.js';

/** Every matching row at once, for sets that stay small, such as one person's. */
export async function findEvery<R extends Row>(
  documents: Documents,
  collection: Collection<R>,
  listing: Listing<R>,
  pageSize?: number,
): Promise<R[]> {
  const found: R[] = [];
  for await (const rows of findAll(documents, collection, listing, pageSize)) found.push(...rows);
  return found;
}
