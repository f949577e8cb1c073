import { type Actor, botOf, operator, personIdOf } from '../../domain/access/actor.js';
import { forbidden, may } from '../../domain/access/may.js';
import { type Manner, type TelegramContent, weightOf } from '../../domain/content/telegram-content.js';
import { ok, type Result } from '../../domain/kernel/result.js';
import { isReachable } from '../../domain/people/reachability.js';
import { type SubscriberRow, subscribers } from '../../projections/people/subscribers.js';
import type { Lane } from '../delivery/pacing/lane.js';
import { type Preview, sendPreview } from '../delivery/preview.js';
import type { App } from '../runtime/app.js';
import { mayPostTo } from './access.js';
import type { DueNotice } from './notices.js';

export interface Reader {
  telegramId: number;
  language: string | null;
}

/** A post's author is a subscriber, and so is the owner of a draft. */
export const requireJoined = (actor: Actor): Result<null> =>
  may(actor, 'write posts') ? ok(null) : forbidden('write posts');

/** Administrators get the notices that no author can, so they may answer them without a right in the chat. */
export const answeringNotices = (actor: Actor): Actor => (may(actor, "answer for others' posts") ? operator : actor);

/** Undefined when this bot cannot write to them. */
export function asReader(person: SubscriberRow, bot: string | undefined): Reader | undefined {
  const { telegramId, language } = person;
  return telegramId !== null && isReachable(person, 'telegram', bot) ? { telegramId, language } : undefined;
}

export async function findReader(app: App, id: string | null, bot: string | undefined): Promise<Reader | undefined> {
  const person = id ? await app.documents.get(subscribers, id) : undefined;
  return person && asReader(person, bot);
}

/** A question whose author has no right in the chat would stay unanswered, so others must be asked too. */
export async function authorCannotAnswer(app: App, { kind, post }: DueNotice): Promise<boolean> {
  if (kind !== 'unknown') return false;
  const right = await mayPostTo(
    app,
    { kind: 'person', id: post.authorId ?? '', admin: false, bot: post.sender },
    post.chatId,
  );
  return !right.ok && right.refusal.kind === 'forbidden';
}

/** Sends an editor a post in their own chat, through the channel that will publish it. It bypasses the log. */
export async function previewPost(
  app: App,
  lane: Lane,
  actor: Actor,
  content: TelegramContent,
  { linkPreview }: Manner = {},
): Promise<Result<Preview>> {
  await app.readModels.catchUp();
  const reader = await findReader(app, personIdOf(actor), botOf(actor));
  if (!reader) return forbidden('write posts');
  const to = { address: String(reader.telegramId), weight: weightOf(content) };
  return ok(
    await sendPreview(app, lane, { ...to, operation: { type: 'telegram-send', content, linkPreview }, paid: false }),
  );
}
