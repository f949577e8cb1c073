import { z } from 'zod';
import { acceptUploads } from '../../../../../application/content/telegram/accept-uploads.js';
import { contentAnswer, contentInput } from '../../../../../application/content/telegram/content-schema.js';
import { previewContent } from '../../../../../application/content/telegram/preview.js';
import { contentWarnings } from '../../../../../application/content/warnings.js';
import { checkContent } from '../../../../../domain/content/telegram-limits.js';
import { ok } from '../../../../../domain/kernel/result.js';
import { categories } from '../../../../../domain/people/consent.js';
import { route, type Route } from '../../frame/route.js';
import { identifier } from '../../frame/schemas.js';
import { warned, warnings } from '../kernel/warnings.js';

export const previewRoutes = (): Route[] => [
  route({
    method: 'POST',
    path: '/previews',
    summary: 'Show Telegram content as one subscriber would get it, without tracking',
    right: 'preview content',
    body: z.strictObject({
      subscriberId: identifier,
      content: contentInput,
      category: z.enum(categories).default('marketing'),
    }),
    answer: z.object({
      content: contentAnswer,
      unsubscribeLabel: z.string().nullable().describe('Of the button that is added under the others'),
      warnings,
    }),
    async handle({ app, actor, body }) {
      const copy = await previewContent(app, actor, body);
      if (!copy.ok) return copy;
      const { content, unsubscribeLabel = null } = copy.value;
      return warned(ok({ content, unsubscribeLabel }), () => contentWarnings(app, body.content));
    },
  }),
  route({
    method: 'POST',
    path: '/previews/post',
    summary: 'Show Telegram content as a channel post, in which nothing is filled in',
    right: 'preview content',
    body: z.strictObject({ content: contentInput }),
    answer: z.object({ content: contentAnswer, warnings }),
    async handle({ app, body: { content } }) {
      const checked = checkContent(content);
      const accepted = checked.ok ? await acceptUploads(app, content) : checked;
      return accepted.ok ? warned(ok({ content }), () => contentWarnings(app, content)) : accepted;
    },
  }),
];
