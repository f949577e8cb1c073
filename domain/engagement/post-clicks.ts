import type { Aggregate } from '../kernel/aggregate.js';

/** People's clicks since the event before, by the id of each link. */
export interface PostClicked {
  type: 'PostClicked';
  clicks: Record<string, number>;
  at: number;
}

/** Under a post's id. All its readers follow the same links, so it counts clicks and cannot count people. */
export const postClicks: Aggregate<null, PostClicked> = { prefix: 'postclicks', initial: null, evolve: () => null };
