import type { Actor } from '../../domain/access/actor.js';
import { ok, type Result } from '../../domain/kernel/result.js';
import { links } from '../../projections/content/library.js';
import { clicksOfPosts } from '../../projections/engagement/post-clicks.js';
import { postLinks } from '../content/links/telegram-links.js';
import { getPost } from '../posts/queries.js';
import type { App } from '../runtime/app.js';
import { type PollResults, pollResultsOf } from './polls.js';

export interface PostStatistics {
  /** The content's links in its order, then those of earlier versions that were clicked. */
  links: { url: string; clicks: number }[];
  poll: PollResults | null;
}

/** A series has none of its own: each of its posts has. */
export async function getPostStatistics(app: App, actor: Actor, id: string): Promise<Result<PostStatistics>> {
  const found = await getPost(app, actor, id);
  if (!found.ok) return found;
  const post = found.value;
  if (post.kind === 'series') return ok({ links: [], poll: null });
  await app.readModels.catchUp();
  const { clicks = {} } = (await app.documents.get(clicksOfPosts, id)) ?? {};
  const clicked = await app.documents.getMany(links, Object.keys(clicks));
  const current = post.tracking ? postLinks(post.content) : [];
  const urls = new Map([...current, ...clicked.values()].map((link) => [link.id, link.url]));
  return ok({
    links: [...urls].map(([link, url]) => ({ url, clicks: clicks[link] ?? 0 })),
    poll: await pollResultsOf(app, post.job, post.content),
  });
}
