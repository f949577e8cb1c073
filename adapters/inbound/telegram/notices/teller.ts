import { pendingNotices, settleNotice } from '../../../../application/notices/pending.js';
import { noticeReactor } from '../../../../application/notices/reactor.js';
import { raiseTeamNotes } from '../../../../application/notices/team-notes.js';
import { findByTelegram } from '../../../../application/people/telegram-people.js';
import { findReader, type Reader } from '../../../../application/posts/editors.js';
import type { Lease } from '../../../../application/runtime/lease.js';
import type { Reactor } from '../../../../application/runtime/reactor.js';
import { createWakeup, type Wakeup } from '../../../../application/runtime/wakeup.js';
import { repeat } from '../../../../application/runtime/workers.js';
import type { NoticeRow } from '../../../../projections/notices/notices.js';
import { CallFailed } from '../bot-api.js';
import type { Bot } from '../feature.js';
import { putScreen } from '../reply.js';
import { sayIn } from '../words.js';
import { type Telling, tellingOf, type Told } from './tellings.js';

const lookEveryMs = 1000;
const idleMs = 600_000;
const noticesPerLook = 50;
const afterFaultMs = 5000;

/** The reactor that records which notices this bot owes, and sends them. */
export function noticesOf(bot: Bot): Reactor {
  const raised = { count: 0, wakeup: createWakeup(bot.app.clock) };
  function onRaised(): void {
    raised.count++;
    raised.wakeup.wake();
  }
  return {
    ...noticeReactor(bot.settings.name, onRaised),
    async act(lease) {
      await Promise.all([
        tellNotices(bot, lease, raised),
        raiseTeamNotes(bot.app, bot.settings.name, onRaised, lease.signal),
      ]);
    },
  };
}

/** A notice is settled only after it has been sent. */
function tellNotices(bot: Bot, lease: Lease, raised: { count: number; wakeup: Wakeup }): Promise<void> {
  const { app, lane, settings } = bot;
  /** By notice, then by chat: those who need not be written to again while someone else still waits for it. */
  const reached = new Map<string, Map<number, Told>>();
  /** By chat, until when to leave it alone. One notice a look for each chat keeps a long backlog from delaying others. */
  const resting = new Map<number, number>();
  let cursor: string | undefined;

  async function send(id: string, telling: Telling, reader: Reader): Promise<Told> {
    const { telegramId, language } = reader;
    if (resting.has(telegramId)) return 'later';
    resting.set(telegramId, 0);
    const screen = await telling.screen(sayIn(language), reader);
    const turn = await lane.turn({ address: String(telegramId), rank: 'reply' }, lease.signal);
    if (!turn || !lease.held()) return 'later';
    try {
      await putScreen(bot, telegramId, screen);
      return 'told';
    } catch (error) {
      if (!(error instanceof CallFailed)) throw error;
      app.logger.warn({ notice: id, error }, 'notice not sent');
      if (error.final) return 'unreachable';
      // Tried without end: the notice must outlive an outage of any length.
      resting.set(telegramId, app.clock.elapsed() + (error.retryAfterMs ?? afterFaultMs));
      return 'later';
    }
  }

  async function tellAll(id: string, telling: Telling): Promise<Told[]> {
    const outcomes = reached.get(id) ?? new Map<number, Told>();
    async function tell(reader: Reader): Promise<Told> {
      const told = outcomes.get(reader.telegramId) ?? (await send(id, telling, reader));
      if (told !== 'later') reached.set(id, outcomes.set(reader.telegramId, told));
      return told;
    }

    const author = await findReader(app, telling.authorId, bot.settings.name);
    const ofAuthor = author ? await tell(author) : 'unreachable';
    const told = [ofAuthor];
    for (const telegramId of (await telling.needsAdmins?.(ofAuthor)) ? settings.adminTelegramIds : []) {
      told.push(await tell({ telegramId, language: (await findByTelegram(app, telegramId))?.language ?? null }));
    }
    return told;
  }

  async function give(notice: NoticeRow, epoch: string | undefined): Promise<void> {
    const { id, about } = notice;
    const telling = await tellingOf(bot, about);
    const told = telling && (await tellAll(id, telling));
    // Rows that were dropped meanwhile may have hidden the subject or its author.
    if (told?.includes('later') || (await app.readModels.epoch()) !== epoch) return;
    if (told && !told.includes('told')) app.logger.warn({ [about.kind]: about.id }, 'nobody to tell of a notice');
    await settleNotice(app, notice);
    reached.delete(id);
  }

  return repeat(app, 'notices', 0, lease.signal, async () => {
    for (const [chatId, until] of resting) if (until <= app.clock.elapsed()) resting.delete(chatId);
    const [known, epoch] = [raised.count, await app.readModels.epoch()];
    const { items, nextCursor } = await pendingNotices(app, settings.name, { limit: noticesPerLook, cursor });
    const isDone = items.length === 0 && cursor === undefined && (await app.readModels.epoch()) === epoch;
    cursor = nextCursor ?? undefined;
    for (const notice of items) if (!lease.signal.aborted) await give(notice, epoch);
    if (isDone && raised.count === known) await raised.wakeup.wait(idleMs, lease.signal);
    else await app.clock.sleep(lookEveryMs, lease.signal);
  });
}
