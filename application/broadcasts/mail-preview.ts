import type { Actor } from '../../domain/access/actor.js';
import { forbidden, may } from '../../domain/access/may.js';
import { isMail, type MailContent } from '../../domain/content/mail-content.js';
import type { Reason } from '../../domain/kernel/reason.js';
import { ok, refuse, type Result } from '../../domain/kernel/result.js';
import { living } from '../../domain/people/subscriber.js';
import { noteAct } from '../access/acts.js';
import { compileOn } from '../content/mail/compile.js';
import { acceptMailContent } from '../content/mail/content.js';
import { nobody, sampleOf } from '../content/mail/sample.js';
import { loadPerson } from '../people/person-stream.js';
import type { Channel, Dispatch } from '../ports/channel.js';
import type { MailSend } from '../ports/mail-operation.js';
import type { App } from '../runtime/app.js';
import { loadBroadcast } from './decide.js';

interface Viewer {
  /** Whose values to fill in. Without it, the fallbacks show. */
  subscriberId?: string;
  publicUrl?: string;
}

type PreviewRequest = Viewer & { broadcastId: string };

export interface TestResult {
  to: string;
  accepted: boolean;
  reason: Reason | null;
}

/** The mail as that person would get it, except that nothing in it is tracked or unsubscribes anyone. */
export async function previewMail(
  app: App,
  actor: Actor,
  request: PreviewRequest,
): Promise<Result<Dispatch<MailSend>>> {
  const campaign = await loadBroadcast(app, actor, request.broadcastId);
  if (!campaign.ok) return campaign;
  if (request.subscriberId !== undefined && !may(actor, 'preview content')) return forbidden('preview content');
  const { content } = campaign.value;
  if (!isMail(content)) return refuse('conflict', 'not-a-campaign', 'Only an email broadcast has this');
  return fillFor(app, content, request);
}

/** The same for content that is not saved anywhere, which is checked first as a campaign's would be. */
export async function previewUnsaved(
  app: App,
  actor: Actor,
  content: MailContent,
  viewer: Viewer,
): Promise<Result<Dispatch<MailSend>>> {
  if (!may(actor, 'preview content')) return forbidden('preview content');
  const accepted = await acceptMailContent(app, content);
  return accepted.ok ? fillFor(app, content, viewer) : accepted;
}

async function fillFor(
  app: App,
  content: MailContent,
  { subscriberId, publicUrl = '' }: Viewer,
): Promise<Result<Dispatch<MailSend>>> {
  const person = subscriberId === undefined ? nobody : living((await loadPerson(app, subscriberId)).state);
  if (!person)
    return refuse('not-found', 'subscriber-not-found', 'There is no such subscriber', { field: 'subscriberId' });
  const compiled = await compileOn(app, content);
  return compiled.ok ? sampleOf(compiled.value, person, publicUrl) : compiled;
}

/** Sends a preview at once and only once, past the queue and the ledger, and tells what the relay said. */
export async function sendTestMail(
  app: App,
  channel: Channel<MailSend>,
  preview: Result<Dispatch<MailSend>>,
  request: { to: string[]; publicUrl?: string },
): Promise<Result<TestResult[]>> {
  if (!preview.ok) return preview;
  await noteAct(app, 'mail.test-sent');
  const sample = preview.value.operation.letter();
  const unsubscribeUrl = request.publicUrl && sample.unsubscribeUrl;
  const send = async (to: string): Promise<TestResult> => {
    const letter = { ...sample, messageId: `test.${app.random.uuid()}`, unsubscribeUrl };
    const operation = { ...preview.value.operation, letter: () => letter };
    const outcome = await channel.perform({ ...preview.value, address: to, operation });
    return { to, accepted: outcome.kind === 'delivered', reason: 'reason' in outcome ? outcome.reason : null };
  };
  return ok(await Promise.all(request.to.map(send)));
}
