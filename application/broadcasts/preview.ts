import type { Actor } from '../../domain/actor.js';
import { ok, refuse, type Result } from '../../domain/result.js';
import type { TelegramContent } from '../../domain/telegram-content.js';
import { subscribers } from '../../projections/subscribers.js';
import type { App } from '../app.js';
import type { Lane } from '../delivery/lane.js';
import type { Dispatch } from '../ports/channel.js';
import { renderFor } from './render.js';

export type Preview = { delivered: true } | { delivered: false; reason: string; contentRefused: boolean };

const maxWaitMs = 5000;
const maxTries = 3;

/** Sends a leader their own copy, rendered and sent by the same code as everyone's. It bypasses the log. */
export async function previewBroadcast(
  app: App,
  lane: Lane,
  actor: Actor,
  content: TelegramContent,
): Promise<Result<Preview>> {
  await app.readModels.catchUp();
  const person = actor.kind === 'person' ? await app.documents.get(subscribers, actor.id) : undefined;
  if (person?.role !== 'leader') return refuse('forbidden', 'not-a-leader', 'Only a leader can broadcast');
  const rendered = renderFor(person, { content, category: 'marketing', paid: false });
  return rendered.ok ? ok(await sendPreview(app, lane, rendered.value)) : rendered;
}

/** Someone is waiting for it, so only a short wait that Telegram asks for is sat out. */
export async function sendPreview(app: App, lane: Lane, dispatch: Dispatch): Promise<Preview> {
  for (let tries = 1; ; tries++) {
    if (!(await lane.turn({ address: dispatch.address, weight: dispatch.weight, rank: 'reply' }))) {
      return { delivered: false, reason: 'The bot is too busy', contentRefused: false };
    }
    const outcome = await lane.channel.perform(dispatch);
    if (outcome.kind === 'delivered') return { delivered: true };
    if (outcome.kind !== 'slow-down' || outcome.retryAfterMs > maxWaitMs || tries === maxTries) {
      const reason = 'reason' in outcome ? outcome.reason : 'The chat has moved';
      const contentRefused = outcome.kind === 'content-refused' || (outcome.kind === 'rejected' && !outcome.explained);
      return { delivered: false, reason, contentRefused };
    }
    await app.clock.sleep(outcome.retryAfterMs);
  }
}
