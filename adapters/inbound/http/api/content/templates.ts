import { z } from 'zod';
import { mailParts } from '../../../../../application/content/mail/content.js';
import {
  deleteTemplate,
  getTemplate,
  listTemplates,
  saveTemplate,
  templateVersion,
} from '../../../../../application/content/mail/templates.js';
import { contentWarnings } from '../../../../../application/content/warnings.js';
import { once } from '../../../../../application/runtime/idempotency.js';
import type { Template } from '../../../../../domain/content/mail-template.js';
import { ok } from '../../../../../domain/kernel/result.js';
import { route, type Route } from '../../frame/route.js';
import { formatTime, identifier, pageOf, pageQuery, showing, timeAnswer, versionAnswer } from '../../frame/schemas.js';
import { shownPage } from '../kernel/pages.js';
import { warned, warnings } from '../kernel/warnings.js';

const params = z.object({ name: identifier });

const templateAnswer = z.object({
  name: z.string(),
  version: versionAnswer,
  ...mailParts.shape,
  updatedAt: timeAnswer,
});

type Shown = z.output<typeof templateAnswer>;

const show = (template: Template): Shown => ({
  name: template.name,
  version: templateVersion(template),
  ...template.content,
  updatedAt: formatTime(template.updatedAt),
});

const shown = showing(show);

export const templateRoutes = (): Route[] => [
  route({
    method: 'POST',
    path: '/templates',
    summary: 'Save a mail template under its name. Mail that was already accepted keeps the old one',
    right: 'manage templates',
    body: mailParts.extend({ name: identifier }),
    idempotent: true,
    conditional: true,
    status: 201,
    answer: templateAnswer.extend({ warnings }),
    async handle({ app, actor, body: { name, ...content }, idempotency, seen }) {
      const saved = await once(app, idempotency, async () => {
        const result = await saveTemplate(app, actor, name, content, seen);
        return result.ok ? ok(null) : result;
      });
      return saved.ok ? warned(shown(await getTemplate(app, actor, name)), () => contentWarnings(app, content)) : saved;
    },
  }),
  route({
    method: 'GET',
    path: '/templates',
    summary: 'List mail templates by name',
    right: 'read templates',
    query: pageQuery,
    answer: pageOf(templateAnswer),
    handle: async ({ app, actor, query }) => shownPage(await listTemplates(app, actor, query), show),
  }),
  route({
    method: 'GET',
    path: '/templates/{name}',
    summary: 'Read a mail template',
    right: 'read templates',
    params,
    answer: templateAnswer,
    handle: async ({ app, actor, params: { name } }) => shown(await getTemplate(app, actor, name)),
  }),
  route({
    method: 'DELETE',
    path: '/templates/{name}',
    summary: 'Delete a mail template',
    right: 'manage templates',
    params,
    answer: z.object({}),
    conditional: true,
    async handle({ app, actor, params: { name }, seen }) {
      const deleted = await deleteTemplate(app, actor, name, seen);
      return deleted.ok ? ok({}) : deleted;
    },
  }),
];
