import type { Actor } from '../../domain/access/actor.js';
import { forbidden, may } from '../../domain/access/may.js';
import { ok, type Result } from '../../domain/kernel/result.js';
import type { Warning } from '../../domain/kernel/warning.js';
import { notASeries } from '../../domain/posts/post-rules.js';
import { type Repeat, upcoming } from '../../domain/posts/schedule.js';
import { firstTime } from '../../domain/posts/series.js';
import type { ChatFacts, ChatId } from '../../domain/posts/telegram-chat.js';
import { findPage, type Page, type PageRequest } from '../../projections/kernel/page.js';
import { knownChats } from '../../projections/posts/telegram-chats.js';
import type { App } from '../runtime/app.js';
import { unknownSender } from '../runtime/senders.js';
import { directoryOf, telegramUnavailable } from './access.js';
import { calendar, checkRepeat } from './calendar.js';
import { knownChat } from './chats.js';
import { getPost } from './queries.js';

/** The channels and groups that the bot has met, each under its present id. */
export async function listKnownChats(app: App, actor: Actor, page: PageRequest): Promise<Result<Page<ChatFacts>>> {
  if (!may(actor, 'list every chat')) return forbidden('list every chat');
  await app.readModels.catchUp();
  const { items, nextCursor } = await findPage(app.documents, knownChats, { where: [], orderBy: 'id' }, page);
  return ok({ items: items.flatMap(({ facts, movedTo }) => (facts && movedTo === null ? [facts] : [])), nextCursor });
}

/** What Telegram says of a chat right now. `chat` is null when the bot sees no such channel or group. */
export async function lookAtChat(
  app: App,
  actor: Actor,
  chatId: ChatId,
  sender?: string,
): Promise<Result<{ chat: ChatFacts | null; botMayPost: boolean }>> {
  if (!may(actor, 'list every chat')) return forbidden('list every chat');
  const chats = await directoryOf(app, sender);
  if (!chats) return unknownSender(app, 'telegram', sender) ?? telegramUnavailable('there is no bot token');
  const [chat, right] = await Promise.all([chats.resolve(chatId), chats.admitsBot(chatId)]);
  if (chat.kind === 'unavailable') return telegramUnavailable(chat.reason);
  if (right.kind === 'unavailable') return telegramUnavailable(right.reason);
  return ok({ chat: chat.kind === 'found' ? chat.value : null, botMayPost: right.kind === 'found' && right.value });
}

/** It does not ask Telegram, since a post must be accepted while that is down. */
export async function chatWarnings(app: App, chatId: ChatId): Promise<Warning[]> {
  if (await knownChat(app, chatId)) return [];
  const message = `The bot has not met ${chatId}: check its spelling, and that the bot is an administrator there`;
  return [{ code: 'chat-not-met', message, field: 'chatId', details: { chatId } }];
}

const timesTried = 3;

/** The first times of a new series, or of the series `seriesId` if it were given this schedule. Nothing is saved. */
export async function trySchedule(
  app: App,
  actor: Actor,
  { repeat, sendAt, seriesId }: { repeat: Repeat; sendAt?: number | null; seriesId?: string },
): Promise<Result<number[]>> {
  const checked = checkRepeat(repeat);
  if (!checked.ok) return checked;
  const found = seriesId === undefined ? ok(undefined) : await getPost(app, actor, seriesId);
  if (!found.ok) return found;
  const now = app.clock.now();
  const schedule = calendar({ sendAt: now, expiresAt: null, ...found.value, ...(sendAt && { sendAt }), repeat });
  const first = firstTime(schedule, now - 1);
  return first.ok ? ok(upcoming(schedule, first.value, timesTried)) : first;
}

/** A series' coming times from `from` on, and before `to`. */
export async function comingTimes(
  app: App,
  actor: Actor,
  id: string,
  { from, to, limit }: { from: number; to: number; limit: number },
): Promise<Result<number[]>> {
  const found = await getPost(app, actor, id);
  if (!found.ok) return found;
  const series = found.value;
  if (series.kind !== 'series') return notASeries();
  const schedule = calendar(series);
  const first = series.nextAt === null || series.nextAt >= from ? series.nextAt : schedule(from - 1);
  return ok(upcoming(schedule, first, limit).filter((at) => at < to));
}
