import type { Collection, Key } from '../../projections/kernel/collection.js';
import { sortable } from '../../projections/kernel/page.js';
import { posts } from '../../projections/posts/posts.js';
import { seriesRows } from '../../projections/posts/series.js';
import { allEnded } from '../runtime/all-ended.js';
import type { App } from '../runtime/app.js';
import { repeatOnNews } from '../runtime/on-news.js';
import { decide } from './post-stream.js';
import { advanceSeries } from './series.js';

const seriesEveryMs = 200;
const expiryEveryMs = 1000;
const batchSize = 200;

/**
 * Makes the occurrences of series, and ends the posts that expire while they wait. It needs neither Telegram nor a
 * lease, since every step is decided on a stream. Only rows that are due are read.
 */
export async function runTimekeeper(app: App, signal: AbortSignal): Promise<void> {
  /** Gives the time until the next one is due. */
  async function forDue(rows: Collection, field: string, act: (id: string) => Promise<unknown>): Promise<number> {
    const now = app.clock.now();
    const first = (range: { gt: string; lt?: string }, limit: number): Promise<Key[]> =>
      app.documents.findKeys(rows, { where: [{ field, ...range }], orderBy: field, limit });
    const [next] = await first({ gt: '' }, 1);
    const leftMs = next ? Number(String(next.order).slice(0, -next.id.length)) - now : Infinity;
    if (leftMs > 0) return leftMs;
    const due = await first({ gt: '', lt: sortable(now + 1) }, batchSize);
    // Nothing may be made from a log that is half restored.
    await app.readModels.catchUp();
    await allEnded(due.map(({ id }) => act(id)));
    return 0;
  }

  await Promise.all([
    repeatOnNews(app, 'series', seriesEveryMs, signal, () =>
      forDue(seriesRows, 'dueKey', (id) => advanceSeries(app, id)),
    ),
    repeatOnNews(app, 'expiry', expiryEveryMs, signal, () => forDue(posts, 'lapseKey', (id) => decide(app, id))),
  ]);
}
