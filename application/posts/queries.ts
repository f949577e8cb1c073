import type { Actor } from '../../domain/access/actor.js';
import { may } from '../../domain/access/may.js';
import { ok, refuse, type Result } from '../../domain/kernel/result.js';
import { type PostStatus, postStatuses } from '../../domain/posts/post.js';
import type { ChatId } from '../../domain/posts/telegram-chat.js';
import type { Condition } from '../../projections/kernel/collection.js';
import { type Page, type PageRequest, sortable } from '../../projections/kernel/page.js';
import { type PostRow, posts } from '../../projections/posts/posts.js';
import { type SeriesRow, seriesRows } from '../../projections/posts/series.js';
import type { App } from '../runtime/app.js';
import { mayPostTo, visible } from './access.js';
import { aliasesOf } from './chats.js';
import { type PostOrSeriesView, postView, seriesView } from './views.js';

export const postOrSeriesStatuses = [...postStatuses, 'paused'] as const;

interface PostFilter extends PageRequest {
  /** A person must name one. */
  chatId?: ChatId;
  /** Any of these. */
  statuses?: readonly (PostStatus | 'paused')[];
  kind?: PostOrSeriesView['kind'];
  /** The occurrences of that series. */
  seriesId?: string;
  /** A post's `sendAt`, or a series' next time: from `from` on, and before `to`. */
  from?: number;
  to?: number;
  latestFirst?: boolean;
}

const viewOf = async (app: App, row: PostRow | SeriesRow): Promise<PostOrSeriesView> =>
  'post' in row ? postView(app, row.id, row.post, row.target) : seriesView(row.id, row.state);

export async function getPost(app: App, actor: Actor, id: string): Promise<Result<PostOrSeriesView>> {
  await app.readModels.catchUp();
  const row = (await app.documents.get(posts, id)) ?? (await app.documents.get(seriesRows, id));
  const view = row && (await viewOf(app, row));
  return view && may(actor, 'see every post') ? ok(view) : visible(app, actor, view);
}

/** Posts and series together, in order of their time. */
export async function listPosts(
  app: App,
  actor: Actor,
  { chatId, statuses, kind, seriesId, from, to, latestFirst = false, limit, cursor }: PostFilter,
): Promise<Result<Page<PostOrSeriesView>>> {
  if (chatId === undefined && !may(actor, 'list every chat')) {
    return refuse('forbidden', 'chat-required', 'Name the chat whose posts to list', { field: 'chatId' });
  }
  await app.readModels.catchUp();
  const where: Condition[] = [];
  if (chatId !== undefined) {
    const chats = await permitted(app, actor, chatId);
    if (!chats.ok) return chats;
    where.push({ field: 'chat', in: chats.value });
  }
  if (statuses) where.push({ field: 'status', in: statuses });
  if (from !== undefined) where.push({ field: 'timeKey', gte: sortable(Math.max(from, 0)) });
  if (to !== undefined) where.push({ field: 'timeKey', lt: sortable(Math.max(to, 0)) });
  if (seriesId !== undefined) where.push({ field: 'seriesId', eq: seriesId });

  const query = { where, orderBy: 'timeKey', descending: latestFirst, after: cursor, limit: limit + 1 };
  const rows = [
    ...(kind === 'series' ? [] : await app.documents.find(posts, query)),
    ...(kind === 'post' || seriesId !== undefined ? [] : await app.documents.find(seriesRows, query)),
  ].sort((a, b) => (a.timeKey < b.timeKey === latestFirst ? 1 : -1));
  const shown = rows.slice(0, limit);
  return ok({
    items: await Promise.all(shown.map((row) => viewOf(app, row))),
    nextCursor: rows.length > limit ? (shown.at(-1)?.timeKey ?? null) : null,
  });
}

/** Each address is checked by itself, since a @username may have passed to another chat since it was noted. */
async function permitted(app: App, actor: Actor, chatId: ChatId): Promise<Result<string[]>> {
  if (may(actor, 'see every post')) return ok(await aliasesOf(app, chatId));
  const allowed = await mayPostTo(app, actor, chatId);
  if (!allowed.ok) return allowed;
  const aliases = await aliasesOf(app, chatId);
  const rights = await Promise.all(
    aliases.map(async (alias) => alias === String(chatId) || (await mayPostTo(app, actor, alias)).ok),
  );
  return ok(aliases.filter((_, index) => rights[index]));
}
