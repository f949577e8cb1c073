import { ok, type Result } from '../../../../../domain/kernel/result.js';
import { type Page, type PageRequest, sortable } from '../../../../../projections/kernel/page.js';
import { showPage } from '../../frame/schemas.js';

interface Listed {
  id: string;
  createdAt: number;
}

const keyOf = ({ id, createdAt }: Listed): string => sortable(createdAt) + id;

/** One page of the users or the keys, which are few enough to be read whole. */
export function showRoster<Item extends Listed, Shown>(
  all: Result<Item[]>,
  { limit, cursor = '' }: PageRequest,
  show: (item: Item) => Shown,
): Result<Page<Shown>> {
  if (!all.ok) return all;
  const rest = all.value.filter((item) => keyOf(item) > cursor).sort((a, b) => (keyOf(a) < keyOf(b) ? -1 : 1));
  const last = rest.length > limit ? rest[limit - 1] : undefined;
  return ok(showPage({ items: rest.slice(0, limit), nextCursor: last ? keyOf(last) : null }, show));
}
