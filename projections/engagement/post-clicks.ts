import { postClicks } from '../../domain/engagement/post-clicks.js';
import type { Collection } from '../kernel/collection.js';
import { projection, upsert } from '../kernel/projection.js';

/** Under a post's id: its clicks, by the id of each link. */
export const clicksOfPosts: Collection<{ id: string; clicks: Record<string, number> }> = {
  name: 'postClicks',
  fields: {},
  indexes: [],
};

export const postClickProjection = projection(postClicks, {
  version: 'post-clicks-1',
  collections: [clicksOfPosts],
  project: (event, { id }) => [
    upsert(clicksOfPosts, id, (row) => {
      const clicks = { ...row?.clicks };
      for (const [link, more] of Object.entries(event.clicks)) clicks[link] = (clicks[link] ?? 0) + more;
      return { id, clicks };
    }),
  ],
});
