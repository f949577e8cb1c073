import type { CompiledMail } from '../../../domain/content/compiled-mail.js';
import type { MailContent } from '../../../domain/content/mail-content.js';
import { dataNameIn } from '../../../domain/content/message-data.js';
import { ok, type Result } from '../../../domain/kernel/result.js';
import type { App } from '../../runtime/app.js';
import type { Sign } from '../../runtime/tokens.js';
import type { Mailing } from '../channel-rules.js';
import { copyOf } from '../links/copy.js';
import { storeLinks, trackerFor } from '../links/links.js';
import type { Render } from '../render.js';
import { browserUrlOf, keepWebCopy } from './browser-link.js';
import { compileOn } from './compile.js';
import { type Extras, fillMail } from './fill.js';
import { withLook } from './look.js';
import { messageIdFor } from './message-id.js';
import { has } from './pieces.js';
import { unsubscribeUrlOf } from './unsubscribe-link.js';

interface Campaign extends Pick<Mailing, 'category' | 'tracking'> {
  sign: Sign;
  publicUrl: string;
  job: string;
  /** Of its stored version, if it links to a page. */
  copyId?: string;
}

type ExtrasOf = (person: { id: string; email: string | null }, order: string) => Extras;

export function campaignExtras({ sign, publicUrl, job, category, tracking, copyId }: Campaign): ExtrasOf {
  const trackerOf = trackerFor(sign, publicUrl, job);
  return ({ id: subscriberId, email }, order) => {
    const copy = copyOf(sign, job, order, subscriberId);
    const { click, open } = trackerOf(copy);
    return {
      messageId: messageIdFor(sign, copy, email ?? ''),
      unsubscribeUrl: unsubscribeUrlOf(sign, publicUrl, { subscriberId, category, job, order }),
      browserUrl: copyId && browserUrlOf(sign, publicUrl, { copyId, subscriberId, job, order }),
      click: tracking.clicks ? click : undefined,
      open: tracking.opens ? open : undefined,
    };
  };
}

/** The page does not know the data that came with one copy, so a layout offers it only for mail that names none. */
export const linksToPage = ({ html = [], mentions }: CompiledMail): boolean =>
  has(html, 'browser') || (has(html, 'browser-link') && mentions.every(({ name }) => dataNameIn(name) === undefined));

export async function campaignRenderer(
  app: App,
  job: string,
  { content, category, tracking }: Mailing & { content: MailContent },
): Promise<Result<Render>> {
  const { publicUrl = '' } = app;
  const source = await withLook(app, content);
  const compiled = await compileOn(app, source, publicUrl);
  if (!compiled.ok) return compiled;
  const { sign } = await app.installation();
  if (tracking.clicks) await storeLinks(app, compiled.value.links);
  const copyId = linksToPage(compiled.value) ? await keepWebCopy(app, { source, category, tracking }) : undefined;
  const extrasOf = campaignExtras({ sign, publicUrl, job, category, tracking, copyId });
  return ok((person, order) => {
    const { id, email } = person;
    return fillMail(compiled.value, person, () => extrasOf({ id, email }, order));
  });
}
