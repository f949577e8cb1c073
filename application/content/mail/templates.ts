import type { Actor } from '../../../domain/access/actor.js';
import { forbidden, may } from '../../../domain/access/may.js';
import type { MailContent } from '../../../domain/content/mail-content.js';
import {
  applyTemplate,
  mailTemplate,
  remove,
  save,
  type Template,
  type TemplateContent,
} from '../../../domain/content/mail-template.js';
import { ok, refuse, type Refused, type Result } from '../../../domain/kernel/result.js';
import { templates } from '../../../projections/content/library.js';
import { findPage, type Page, type PageRequest } from '../../../projections/kernel/page.js';
import type { App } from '../../runtime/app.js';
import { idOfName } from '../../runtime/id-of-name.js';
import { execute, load } from '../../runtime/streams.js';
import { ifStale, type Seen, versionOf } from '../../runtime/versions.js';
import { compileOn } from './compile.js';
import { checkMailParts } from './content.js';

/** A mail as a request gives it: its own parts, over those of a template. */
type MailRequest = TemplateContent & { template?: string };

export const templateVersion = ({ content }: Template): string => versionOf(content);

const ifChangedSince = (seen: Seen, state: Template | undefined): Refused | undefined =>
  ifStale(seen, state && templateVersion(state));

/** Fields are checked when a mail uses it, since a template may be written before anyone is imported. */
export async function saveTemplate(
  app: App,
  actor: Actor,
  name: string,
  content: TemplateContent,
  seen?: Seen,
): Promise<Result<Template>> {
  if (!may(actor, 'manage templates')) return forbidden('manage templates');
  const fits = checkMailParts(content);
  const compiled = fits.ok ? await compileOn(app, { subject: '', ...content }) : fits;
  if (!compiled.ok) {
    return { ok: false, refusal: { ...compiled.refusal, field: compiled.refusal.field?.replace('content.', '') } };
  }
  const saved = await execute(
    app,
    mailTemplate,
    idOfName(name),
    (state) => ifChangedSince(seen, state) ?? save(state, name, content, app.clock.now()),
  );
  return saved.ok ? getTemplate(app, actor, name) : saved;
}

export async function getTemplate(app: App, actor: Actor, name: string): Promise<Result<Template>> {
  if (!may(actor, 'read templates')) return forbidden('read templates');
  const { state } = await load(app, mailTemplate, idOfName(name));
  return state ? ok(state) : refuse('not-found', 'template-not-found', 'There is no such template');
}

export async function deleteTemplate(app: App, actor: Actor, name: string, seen?: Seen): Promise<Result<null>> {
  if (!may(actor, 'manage templates')) return forbidden('manage templates');
  const removed = await execute(
    app,
    mailTemplate,
    idOfName(name),
    (state) => ifChangedSince(seen, state) ?? remove(state),
  );
  return removed.ok ? ok(null) : removed;
}

export async function listTemplates(app: App, actor: Actor, page: PageRequest): Promise<Result<Page<Template>>> {
  if (!may(actor, 'read templates')) return forbidden('read templates');
  await app.readModels.catchUp();
  return ok(
    await findPage(app.documents, templates, { where: [{ field: 'deleted', eq: false }], orderBy: 'name' }, page),
  );
}

/** The template is copied in, so that a later change to it alters no mail that was accepted. */
export async function resolveMail(app: App, { template, ...own }: MailRequest): Promise<Result<MailContent>> {
  if (template === undefined) return applyTemplate({}, own);
  const { state } = await load(app, mailTemplate, idOfName(template));
  return state
    ? applyTemplate(state.content, own)
    : refuse('invalid', 'template-not-found', `There is no template named "${template}"`, {
        field: 'content.template',
      });
}
