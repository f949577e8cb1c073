import { z } from 'zod';
import { contentWarnings } from '../../../../../application/content/warnings.js';
import {
  cancelPost,
  changePost,
  createPost,
  resolvePost,
  retryPost,
} from '../../../../../application/posts/commands.js';
import { chatWarnings } from '../../../../../application/posts/lookups.js';
import { getPost, listPosts } from '../../../../../application/posts/queries.js';
import { endSeries, pauseSeries, resumeSeries } from '../../../../../application/posts/series.js';
import type { PostOrSeriesView } from '../../../../../application/posts/views.js';
import type { App } from '../../../../../application/runtime/app.js';
import { createOnce } from '../../../../../application/runtime/idempotency.js';
import type { Result } from '../../../../../domain/kernel/result.js';
import { outcomes } from '../../../../../domain/posts/post-rules.js';
import { route, type Route } from '../../frame/route.js';
import { identifier, pageOf, showing } from '../../frame/schemas.js';
import { shownPage } from '../kernel/pages.js';
import { type Warned, warned, warnings } from '../kernel/warnings.js';
import { postLookupRoutes } from './lookups.js';
import { postAnswer, postChanges, postInput, postQuery, repeatOf, showPost } from './schemas.js';

const params = z.object({ id: identifier });

const shown = showing(showPost);

const shownWithWarnings = (
  app: App,
  post: Result<PostOrSeriesView>,
): Promise<Result<Warned<z.output<typeof postAnswer>>>> =>
  warned(shown(post), async ({ chatId, content }) => [
    ...(await chatWarnings(app, chatId)),
    ...(await contentWarnings(app, content)),
  ]);

export function postRoutes({ timezone }: { timezone: string }): Route[] {
  const action = (name: string, summary: string, perform: typeof cancelPost): Route =>
    route({
      method: 'POST',
      path: `/publications/{id}/${name}`,
      summary,
      right: "post without Telegram's word",
      params,
      answer: postAnswer,
      handle: async ({ app, actor, params: { id } }) => shown(await perform(app, actor, id)),
    });

  return [
    route({
      method: 'POST',
      path: '/publications',
      summary: 'Schedule a post for a channel or group, or a series of them',
      right: "post without Telegram's word",
      body: postInput,
      idempotent: true,
      status: 201,
      answer: postAnswer.extend({ warnings }),
      async handle({ app, actor, body, idempotency }) {
        const create = (id: string): Promise<Result<PostOrSeriesView>> =>
          createPost(app, actor, id, { ...body, repeat: body.repeat && repeatOf(body.repeat, timezone) });
        return shownWithWarnings(app, await createOnce(app, idempotency, create, (id) => getPost(app, actor, id)));
      },
    }),
    route({
      method: 'GET',
      path: '/publications',
      summary: 'List posts and series, in order of their time',
      right: 'see every post',
      query: postQuery,
      answer: pageOf(postAnswer),
      async handle({ app, actor, query: { status, order, ...filter } }) {
        const statuses = status && [status];
        const found = await listPosts(app, actor, { ...filter, statuses, latestFirst: order === 'desc' });
        return shownPage(found, showPost);
      },
    }),
    route({
      method: 'GET',
      path: '/publications/{id}',
      summary: 'Read a post or a series',
      right: 'see every post',
      params,
      answer: postAnswer,
      handle: async ({ app, actor, params: { id } }) => shown(await getPost(app, actor, id)),
    }),
    route({
      method: 'PATCH',
      path: '/publications/{id}',
      summary: 'Change a post that waits or has failed, or a series for its later occurrences',
      right: "post without Telegram's word",
      params,
      body: postChanges,
      conditional: true,
      answer: postAnswer.extend({ warnings }),
      async handle({ app, actor, params: { id }, body, seen }) {
        const changes = { ...body, repeat: body.repeat && repeatOf(body.repeat, timezone) };
        return shownWithWarnings(app, await changePost(app, actor, id, changes, seen));
      },
    }),
    action('cancel', 'Cancel a post that has not gone out, or end a series', cancelPost),
    action('retry', 'Try a failed post again', retryPost),
    action('pause', 'Pause a series', pauseSeries),
    action('resume', 'Resume a series from its next time', resumeSeries),
    action('end', 'End a series', endSeries),
    route({
      method: 'POST',
      path: '/publications/{id}/resolve',
      summary: 'Settle a post whose status is unknown',
      right: "post without Telegram's word",
      params,
      body: z.strictObject({ outcome: z.enum(outcomes) }),
      answer: postAnswer,
      handle: async ({ app, actor, params: { id }, body }) => shown(await resolvePost(app, actor, id, body.outcome)),
    }),
    ...postLookupRoutes(timezone),
  ];
}
