import type { MailContent } from '../../../domain/content/mail-content.js';
import type { Result } from '../../../domain/kernel/result.js';
import type { Category } from '../../../domain/people/consent.js';
import type { SubscriberRow } from '../../../projections/people/subscribers.js';
import type { Dispatch } from '../../ports/channel.js';
import type { MailSend } from '../../ports/mail-operation.js';
import type { App } from '../../runtime/app.js';
import { copyOf } from '../links/copy.js';
import { needsPublicUrl } from '../unset-settings.js';
import { compileOn } from './compile.js';
import { noBrowserLink } from './content.js';
import { fillMail, type Reader } from './fill.js';
import { messageIdFor } from './message-id.js';
import { has } from './pieces.js';
import { unsubscribeUrlOf } from './unsubscribe-link.js';

interface SingleMail {
  content: MailContent;
  person: Reader & Pick<SubscriberRow, 'id'>;
  job: string;
  /** Their place in the job's ledger. */
  order: string;
  category: Category | null;
}

/**
 * A mail without tracking. It has an unsubscribe link when it is marketing, or has a place for one. Its bounces find their
 * way back through `job` and `order`.
 */
export async function renderMail(app: App, mail: SingleMail): Promise<Result<Dispatch<MailSend>>> {
  const { content, person, job, order, category } = mail;
  const { publicUrl } = app;
  const [{ sign }, compiled] = await Promise.all([app.installation(), compileOn(app, content)]);
  if (!compiled.ok) return compiled;
  const messageId = messageIdFor(sign, copyOf(sign, job, order, person.id), person.email ?? '');
  const { html = [], text } = compiled.value;
  if (has(html, 'browser')) return noBrowserLink();
  const placed = has([...html, ...text], 'unsubscribe');
  if (placed && !publicUrl) return needsPublicUrl('{{unsubscribe_url}}');
  const ticket = { subscriberId: person.id, category: category ?? 'marketing', job, order };
  const unsubscribeUrl =
    publicUrl && (placed || category === 'marketing') ? unsubscribeUrlOf(sign, publicUrl, ticket) : undefined;
  return fillMail(compiled.value, person, () => ({ messageId, unsubscribeUrl }));
}
