import type { Actor } from '../../domain/actor.js';
import type { Category } from '../../domain/audience.js';
import { ok, refuse, type Result } from '../../domain/result.js';
import type { TelegramContent } from '../../domain/telegram-content.js';
import { subscribers } from '../../projections/subscribers.js';
import { operatorOnly } from '../access.js';
import type { App } from '../app.js';
import { renderFor } from '../broadcasts/render.js';
import { acceptContent } from '../content/accept-content.js';
import type { TelegramCopy } from '../ports/telegram-operation.js';

/** The copy that this person would get, or why the content would be refused. Nothing is sent. */
export async function previewContent(
  app: App,
  actor: Actor,
  { subscriberId, content, category }: { subscriberId: string; content: TelegramContent; category: Category },
): Promise<Result<TelegramCopy>> {
  if (actor.kind !== 'operator') return operatorOnly('preview content');
  await app.readModels.catchUp();
  const person = await app.documents.get(subscribers, subscriberId);
  if (!person || person.erased) {
    return refuse('invalid', 'subscriber-not-found', 'There is no such subscriber', { field: 'subscriberId' });
  }
  const accepted = await acceptContent(app, content);
  const rendered = accepted.ok ? renderFor(person, { content, category, paid: false }) : accepted;
  return rendered.ok ? ok(rendered.value.operation) : rendered;
}
