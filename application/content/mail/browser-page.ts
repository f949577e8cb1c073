import type { CompiledMail } from '../../../domain/content/compiled-mail.js';
import { webCopy, type WebCopy } from '../../../domain/content/web-copy.js';
import { living } from '../../../domain/people/subscriber.js';
import { loadPerson } from '../../people/person-stream.js';
import type { Letter } from '../../ports/mail-operation.js';
import type { App } from '../../runtime/app.js';
import { load } from '../../runtime/streams.js';
import { readBrowserToken } from './browser-link.js';
import { campaignExtras } from './campaign.js';
import { compileOn } from './compile.js';
import { fillMail } from './fill.js';

/** Undefined for a link that is not ours, and for a reader who has been erased. */
export type ReadPage = (token: string) => Promise<Letter | undefined>;

type Prepared = WebCopy & { mail: CompiledMail };

/** Most readers come for the last few campaigns, which are thus compiled once and not for each visit. */
const maxRemembered = 8;

/** Reads the log, not the read models, so the page works during a rebuild. */
export function pageReader(app: App): ReadPage {
  const { publicUrl = '' } = app;
  const remembered = new Map<string, Prepared>();

  async function prepare(id: string): Promise<Prepared | undefined> {
    const { state: copy } = await load(app, webCopy, id);
    const compiled = copy && (await compileOn(app, copy.source, publicUrl));
    if (!copy || !compiled?.ok) return undefined;
    if (remembered.size >= maxRemembered) remembered.delete(remembered.keys().next().value ?? '');
    return remembered.set(id, { ...copy, mail: compiled.value }).get(id);
  }

  return async (token) => {
    const { sign } = await app.installation();
    const page = readBrowserToken(sign, token);
    if (!page) return undefined;
    const person = living((await loadPerson(app, page.subscriberId)).state);
    const copy = person && (remembered.get(page.copyId) ?? (await prepare(page.copyId)));
    if (!person || !copy) return undefined;
    const extrasOf = campaignExtras({ ...copy, ...page, sign, publicUrl });
    const filled = fillMail(copy.mail, person, () => extrasOf({ id: page.subscriberId, email: null }, page.order));
    return filled.ok ? filled.value.operation.letter() : undefined;
  };
}
