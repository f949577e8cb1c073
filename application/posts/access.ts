import { type Actor, botOf, personIdOf } from '../../domain/access/actor.js';
import { forbidden, may } from '../../domain/access/may.js';
import { ok, refuse, type Refused, type Result } from '../../domain/kernel/result.js';
import { living, subscriber } from '../../domain/people/subscriber.js';
import { noSuchPost } from '../../domain/posts/post-rules.js';
import type { ChatId } from '../../domain/posts/telegram-chat.js';
import type { ChatDirectory } from '../ports/chat-directory.js';
import type { App } from '../runtime/app.js';
import { findSender } from '../runtime/senders.js';
import { load } from '../runtime/streams.js';

export const directoryOf = async (app: App, bot: string | undefined): Promise<ChatDirectory | undefined> =>
  findSender(app, 'telegram', bot)?.chats?.();

export const telegramUnavailable = (reason: string): Refused =>
  refuse('conflict', 'telegram-unavailable', `Telegram could not be asked about this chat: ${reason}`);

/** Asks Telegram every time: rights are taken away without the bot hearing of it. */
export async function mayPostTo(app: App, actor: Actor, chatId: ChatId): Promise<Result<null>> {
  if (may(actor, "post without Telegram's word")) return ok(null);
  const id = personIdOf(actor);
  if (id === null) return forbidden("post without Telegram's word");
  const chats = await directoryOf(app, botOf(actor));
  if (!chats) return telegramUnavailable('there is no bot token');
  const telegramId = id ? living((await load(app, subscriber, id)).state)?.telegramId : undefined;
  const right = typeof telegramId === 'number' ? await chats.mayPost(chatId, telegramId) : undefined;
  if (right?.kind === 'unavailable') return telegramUnavailable(right.reason);
  return right?.kind === 'found' && right.value
    ? ok(null)
    : refuse('forbidden', 'not-an-editor', 'Telegram does not say that you may post in this chat', { field: 'chatId' });
}

/** A post in someone else's chat looks the same as none. */
export async function visible<Found extends { chatId: ChatId }>(
  app: App,
  actor: Actor,
  found: Found | undefined,
): Promise<Result<Found>> {
  if (!found) return noSuchPost();
  const allowed = await mayPostTo(app, actor, found.chatId);
  if (allowed.ok) return ok(found);
  return allowed.refusal.kind === 'forbidden' ? noSuchPost() : allowed;
}
