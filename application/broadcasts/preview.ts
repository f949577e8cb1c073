import { type Actor, personIdOf } from '../../domain/access/actor.js';
import { forbidden, may } from '../../domain/access/may.js';
import type { Manner, TelegramContent } from '../../domain/content/telegram-content.js';
import { ok, type Result } from '../../domain/kernel/result.js';
import { type SubscriberRow, subscribers } from '../../projections/people/subscribers.js';
import { renderFor } from '../content/telegram/render.js';
import type { Lane } from '../delivery/pacing/lane.js';
import { type Preview, sendPreview } from '../delivery/preview.js';
import { asTheyAreNow } from '../people/current-actor.js';
import type { App } from '../runtime/app.js';

/** Sends a leader their own copy, rendered and sent by the same code as everyone's. It bypasses the log. */
export async function previewBroadcast(
  app: App,
  lane: Lane,
  actor: Actor,
  content: TelegramContent,
  manner: Manner = {},
): Promise<Result<Preview>> {
  await app.readModels.catchUp();
  const person = await app.documents.get(subscribers, personIdOf(actor) ?? '');
  if (!person || !may(await asTheyAreNow(app, actor), 'lead a structure')) return forbidden('lead a structure');
  return sendSample(app, lane, person, content, manner);
}

/** A copy whose buttons change nothing. */
export async function sendSample(
  app: App,
  lane: Lane,
  person: SubscriberRow,
  content: TelegramContent,
  { linkPreview }: Manner = {},
): Promise<Result<Preview>> {
  const rendered = renderFor(person, { content, linkPreview, category: 'marketing', paid: false });
  if (!rendered.ok) return rendered;
  return ok(
    await sendPreview(app, lane, { ...rendered.value, operation: { ...rendered.value.operation, sample: true } }),
  );
}
