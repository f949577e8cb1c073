import { type BroadcastSpec, trackingOf } from '../../domain/broadcast.js';
import type { MailContent } from '../../domain/mail-content.js';
import { ok, type Result } from '../../domain/result.js';
import type { App } from '../app.js';
import type { Render } from '../broadcasts/channels.js';
import { copyOf } from '../tracking/copies.js';
import { storeLinks, trackerFor } from '../tracking/links.js';
import { compileMail } from './compile.js';
import { messageIdFor } from './content.js';
import { fillMail } from './fill.js';
import { unsubscribeUrlOf } from './unsubscribe.js';

export async function campaignRenderer(
  app: App,
  job: string,
  spec: BroadcastSpec & { content: MailContent },
  publicUrl: string,
): Promise<Result<Render>> {
  const compiled = await compileMail(spec.content, publicUrl);
  if (!compiled.ok) return compiled;
  const { sign } = await app.installation();
  const { opens, clicks } = trackingOf(spec);
  if (clicks) await storeLinks(app, compiled.value.links);
  return ok((person, order) => {
    const copy = copyOf(sign, job, order, person.id);
    const { click, open } = trackerFor(sign, publicUrl, copy);
    return ok(
      fillMail(compiled.value, person, {
        messageId: messageIdFor(sign, copy, person.email ?? ''),
        unsubscribeUrl: unsubscribeUrlOf(sign, publicUrl, {
          subscriberId: person.id,
          category: spec.category,
          job,
          order,
        }),
        ...(clicks && { click }),
        ...(opens && { open }),
      }),
    );
  });
}
