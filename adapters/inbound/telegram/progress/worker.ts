import {
  closeProgress,
  findOpenProgress,
  listOpenProgress,
  noteProgressMessage,
  type OpenProgress,
  progressMessageOf,
  waitingReporter,
} from '../../../../application/notices/progress.js';
import type { Lease } from '../../../../application/runtime/lease.js';
import { repeatOnNews } from '../../../../application/runtime/on-news.js';
import { CallFailed } from '../bot-api.js';
import type { Bot } from '../feature.js';
import { putScreen } from '../reply.js';
import type { Screen } from '../screen.js';
import { amendmentScreen } from '../screens/amendment-status.js';
import { progressScreen } from '../screens/broadcast-status.js';
import { sayIn } from '../words.js';

const lookEveryMs = 500;
/** Listing costs in proportion to what is open, so the more there is, the longer one listing serves. */
const roundMsPerMessage = 5;
const countsEveryMs = 3000;
const statusEveryMs = 1000;
const afterFaultMs = 5000;

/** What this process last did to a progress message. After a restart, the first edit may change nothing. */
interface Shown {
  look: string;
  status: string;
  /** By `clock.elapsed()`. */
  at: number;
}

/** Keeps each progress message current, one edit at a time, for as long as the lease is held. */
export function showProgress(bot: Bot, lease: Lease): Promise<void> {
  const { app, lane, settings } = bot;
  const shown = new Map<string, Shown>();
  /** Messages sent but not yet in the log. While it takes no writes, they must not be sent again. */
  const unrecorded = new Map<string, number>();
  const withWaiting = waitingReporter(app);

  function screenOf({ subject, reader }: OpenProgress): Screen {
    const say = sayIn(reader?.language);
    return 'job' in subject ? amendmentScreen(subject, say) : progressScreen(subject, say, settings.timezone);
  }
  const isCurrent = (item: OpenProgress): boolean =>
    !item.reader || shown.get(item.id)?.look === JSON.stringify(screenOf(item));

  /** Final states first, then other changes of status, then whichever has waited longest. */
  function byUrgency(open: OpenProgress[]): OpenProgress[] {
    const due = open.flatMap((item) => {
      const last = shown.get(item.id);
      const hasEnded = item.atRest || item.subject.status === 'cancelled';
      const rank = hasEnded ? 0 : last?.status === item.subject.status ? 2 : 1;
      const at = last?.at ?? -Number.MAX_SAFE_INTEGER;
      const rested = app.clock.elapsed() - at >= (rank === 2 ? countsEveryMs : statusEveryMs);
      return rested && !isCurrent(item) ? [{ item, rank, at }] : [];
    });
    return due.sort((a, b) => a.rank - b.rank || a.at - b.at).map(({ item }) => item);
  }

  async function refresh(item: OpenProgress, chatId: number): Promise<void> {
    const { id } = item;
    const { status } = item.subject;
    const screen = screenOf(item);
    const put = async (over?: number): Promise<number | 'gone' | undefined> =>
      (await lane.turn({ address: String(chatId), rank: 'progress' }, lease.signal)) && lease.held()
        ? putScreen(bot, chatId, screen, over)
        : undefined;
    const done = (): unknown => shown.set(id, { look: JSON.stringify(screen), status, at: app.clock.elapsed() });
    const postpone = (ms: number): unknown => shown.set(id, { look: '', status, at: app.clock.elapsed() + ms });
    try {
      const known = await progressMessageOf(app, id);
      let messageId = await put(known ?? undefined);
      if (messageId === 'gone') messageId = await put();
      if (typeof messageId !== 'number') return void postpone(0);
      if (messageId !== known) unrecorded.set(id, messageId);
      done();
    } catch (error) {
      if (!(error instanceof CallFailed)) throw error;
      app.logger.warn({ progress: id, error }, 'progress not shown');
      // A person who has blocked the bot cannot be shown anything, and must not keep the progress open.
      if (error.final) done();
      else postpone(error.retryAfterMs ?? afterFaultMs);
    }
  }

  async function recordMessages(): Promise<void> {
    for (const [id, messageId] of unrecorded) {
      await noteProgressMessage(app, id, messageId);
      unrecorded.delete(id);
    }
  }

  async function closeIfFinal(item: OpenProgress): Promise<void> {
    if (!item.atRest || !isCurrent(item)) return;
    await closeProgress(app, item);
    shown.delete(item.id);
  }

  return repeatOnNews(app, 'progress', 0, lease.signal, async () => {
    await recordMessages();
    await app.readModels.catchUp();
    const open = await Promise.all((await listOpenProgress(app, settings.name)).map(withWaiting));
    const roundEnd = app.clock.elapsed() + Math.max(lookEveryMs, open.length * roundMsPerMessage);
    for (const item of open) await closeIfFinal(item);
    for (const { id } of byUrgency(open)) {
      if (lease.signal.aborted || app.clock.elapsed() >= roundEnd) break;
      const found = await findOpenProgress(app, id, settings.name);
      const item = found && (await withWaiting(found));
      if (!item?.reader) continue;
      await refresh(item, item.reader.telegramId);
      await recordMessages();
      await closeIfFinal(item);
    }
    await app.clock.sleep(Math.max(0, roundEnd - app.clock.elapsed()), lease.signal);
    return open.every((item) => item.sleepsUntil !== undefined && isCurrent(item)) ? Infinity : 0;
  });
}
