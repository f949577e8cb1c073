import type { Actor } from '../../domain/actor.js';
import { isMail } from '../../domain/mail-content.js';
import { ok, refuse, type Result } from '../../domain/result.js';
import { living, subscriber } from '../../domain/subscriber.js';
import type { App } from '../app.js';
import { loadBroadcast } from '../broadcasts/commands.js';
import type { Channel, Dispatch } from '../ports/channel.js';
import type { MailSend } from '../ports/mail-operation.js';
import { load } from '../streams.js';
import { compileMail } from './compile.js';
import { fillMail, type Reader } from './fill.js';
import { sampleToken } from './unsubscribe.js';

interface PreviewRequest {
  broadcastId: string;
  /** Whose values to fill in. Without it, the fallbacks show. */
  subscriberId?: string;
  publicUrl?: string;
}

interface TestResult {
  to: string;
  accepted: boolean;
  reason: string | null;
}

const nobody: Reader = { name: null, email: null, language: null, fields: {} };

/** The mail as that person would get it, except that nothing in it is tracked or unsubscribes anyone. */
export async function previewMail(
  app: App,
  actor: Actor,
  request: PreviewRequest,
): Promise<Result<Dispatch<MailSend>>> {
  const { broadcastId, subscriberId, publicUrl = '' } = request;
  const campaign = await loadBroadcast(app, actor, broadcastId);
  if (!campaign.ok) return campaign;
  const { content } = campaign.value;
  if (!isMail(content)) return refuse('conflict', 'not-a-campaign', 'Only an email broadcast has this');
  const person = subscriberId === undefined ? nobody : living((await load(app, subscriber, subscriberId)).state);
  if (!person)
    return refuse('not-found', 'subscriber-not-found', 'There is no such subscriber', { field: 'subscriberId' });
  const compiled = await compileMail(content);
  const extras = { messageId: '', unsubscribeUrl: `${publicUrl}/u/${sampleToken}` };
  return compiled.ok ? ok(fillMail(compiled.value, person, extras)) : compiled;
}

/** Sends the preview at once and only once, past the queue and the ledger, and tells what the relay said. */
export async function sendTestMail(
  app: App,
  channel: Channel<MailSend>,
  actor: Actor,
  request: PreviewRequest & { to: string[] },
): Promise<Result<TestResult[]>> {
  const preview = await previewMail(app, actor, request);
  if (!preview.ok) return preview;
  const unsubscribeUrl = request.publicUrl && preview.value.operation.unsubscribeUrl;
  const send = async (to: string): Promise<TestResult> => {
    const operation = { ...preview.value.operation, messageId: `test.${app.random.uuid()}`, unsubscribeUrl };
    const outcome = await channel.perform({ ...preview.value, address: to, operation });
    return { to, accepted: outcome.kind === 'delivered', reason: 'reason' in outcome ? outcome.reason : null };
  };
  return ok(await Promise.all(request.to.map(send)));
}
