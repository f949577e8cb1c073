import { type About, notice, settle } from '../../domain/notices/notice.js';
import { broadcasts } from '../../projections/broadcasts/broadcasts.js';
import { findPage, type Page, type PageRequest } from '../../projections/kernel/page.js';
import { type NoticeRow, notices } from '../../projections/notices/notices.js';
import { type BroadcastView, countedView } from '../broadcasts/views.js';
import { markNoticeGiven } from '../posts/notices.js';
import { type App, causedBy } from '../runtime/app.js';
import { execute } from '../runtime/streams.js';

/** What one bot has not told yet, oldest first. Send each, then settle it. */
export async function pendingNotices(app: App, sender: string, page: PageRequest): Promise<Page<NoticeRow>> {
  await app.readModels.catchUp();
  return findPage(app.documents, notices, { where: [{ field: 'pendingFor', eq: sender }], orderBy: 'timeKey' }, page);
}

export async function noticedBroadcast(app: App, { id }: About): Promise<BroadcastView | undefined> {
  const row = await app.documents.get(broadcasts, id);
  return row && countedView(app, id, row);
}

/** Safe to repeat. A crash before it repeats the notice, and never loses it. */
export async function settleNotice(app: App, { id, about }: NoticeRow): Promise<void> {
  const [cause = id] = id.split('.');
  const caused = about.kind === 'newcomers' ? app : causedBy(app, { id: cause });
  if (about.kind === 'post') await markNoticeGiven(caused, about.id, about.number);
  await execute(caused, notice, id, settle);
}
