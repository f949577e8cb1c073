import type { ComponentChildren, VNode } from 'preact';
import { useState } from 'preact/hooks';
import { withQuery } from '../lib/api.js';
import type { Page } from '../lib/types.js';
import { useGet } from '../lib/use-load.js';
import { say } from '../lib/words.js';
import { Empty, Loaded } from './states.js';

interface Props<Item> {
  route: string;
  empty: ComponentChildren;
  limit?: number;
  everyMs?: number;
  children: (items: Item[]) => ComponentChildren;
}

/** Holds one page at a time, however long the collection is. */
export function Paged<Item>({ route, empty, limit = 25, everyMs, children }: Props<Item>): VNode {
  const [trail, setTrail] = useState({ route, cursors: [] as string[] });
  const cursors = trail.route === route ? trail.cursors : [];
  const page = useGet<Page<Item>>(withQuery(route, { limit, cursor: cursors.at(-1) }), { everyMs });
  const next = page.stale ? null : page.data?.nextCursor;
  return (
    <>
      <Loaded from={page}>{({ items }) => (items.length > 0 ? children(items) : <Empty>{empty}</Empty>)}</Loaded>
      {(cursors.length > 0 || next) && (
        <div class="row end">
          <span class="muted">
            {say('Страница', 'Page')} {cursors.length + 1}
          </span>
          <button
            type="button"
            disabled={cursors.length === 0}
            onClick={() => setTrail({ route, cursors: cursors.slice(0, -1) })}
          >
            {say('Назад', 'Previous')}
          </button>
          <button
            type="button"
            aria-disabled={!next}
            onClick={() => {
              if (next) setTrail({ route, cursors: [...cursors, next] });
            }}
          >
            {say('Дальше', 'Next')}
          </button>
        </div>
      )}
    </>
  );
}
