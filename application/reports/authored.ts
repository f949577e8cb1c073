import { broadcasts } from '../../projections/broadcasts/broadcasts.js';
import type { Collection } from '../../projections/kernel/collection.js';
import { findAll, type Listing } from '../../projections/kernel/page.js';
import { posts } from '../../projections/posts/posts.js';
import { seriesRows } from '../../projections/posts/series.js';
import { knownChats } from '../../projections/posts/telegram-chats.js';
import { wizardKey } from '../people/wizard-state.js';
import type { App } from '../runtime/app.js';

/** What a person has done as a writer. The lists are of ids. */
export interface Authored {
  wrote: string[];
  /** Posts and series. */
  posted: string[];
  /** The channels and groups that the bot offers them to post in. */
  chats: string[];
  /** As it is stored, for each of their ids that has one. */
  wizards: unknown[];
}

export async function authoredBy(app: App, ids: string[]): Promise<Authored> {
  async function idsOf<Row extends { id: string }>(
    collection: Collection<Row>,
    listing: Listing<Row>,
    isTheirs: (row: Row) => boolean = () => true,
  ): Promise<string[]> {
    const found: string[] = [];
    for await (const rows of findAll(app.documents, collection, listing)) {
      found.push(...rows.filter(isTheirs).map(({ id }) => id));
    }
    return found;
  }
  const byThem = ({ authorId }: { authorId: string | null }): boolean => authorId !== null && ids.includes(authorId);
  // An export is rare, so it reads every post instead of having an index of its own.
  const all = { where: [], orderBy: 'timeKey' } as const;
  const wizards = await Promise.all(ids.map((id) => app.workingState.get(wizardKey(id))));
  return {
    wrote: await idsOf(broadcasts, { where: [{ field: 'authorId', in: ids }], orderBy: 'createdKey' }),
    posted: [
      ...(await idsOf(seriesRows, all, ({ state }) => byThem(state))),
      ...(await idsOf(posts, all, ({ post }) => byThem(post))),
    ],
    chats: await idsOf(knownChats, { where: [{ field: 'people', in: ids }], orderBy: 'id' }),
    wizards: wizards.flatMap((stored) => (stored ? [stored.value] : [])),
  };
}
