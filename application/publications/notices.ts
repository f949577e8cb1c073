import { giveNotice } from '../../domain/publication-rules.js';
import type { Notice } from '../../domain/publication.js';
import type { Page, PageRequest } from '../../projections/page.js';
import { publications } from '../../projections/publications.js';
import type { App } from '../app.js';
import { decide } from './post-stream.js';
import { type PostView, postView } from './views.js';

export interface DueNotice extends Notice {
  post: PostView;
}

/** What authors have not been told yet, oldest post first. `limit` counts posts. Send each, then mark it given. */
export async function noticesDue(app: App, page: PageRequest): Promise<Page<DueNotice>> {
  await app.readModels.catchUp();
  const where = [{ field: 'noticeKey', gt: '' }];
  const rows = await app.documents.find(publications, {
    where,
    orderBy: 'noticeKey',
    after: page.cursor,
    limit: page.limit,
  });
  const items: DueNotice[] = [];
  for (const { id, post, target } of rows) {
    const view = await postView(app, id, post, target);
    items.push(...post.notices.map((notice) => ({ ...notice, post: view })));
  }
  return { items, nextCursor: rows[page.limit - 1]?.noticeKey ?? null };
}

/** Safe to repeat. A crash before it repeats the notice, and never loses it. */
export async function markNoticeGiven(app: App, publicationId: string, number: number): Promise<void> {
  await decide(app, publicationId, (state) => giveNotice(state, number));
}
