import { z } from 'zod';
import type { App } from '../../../application/app.js';
import { createOnce } from '../../../application/idempotency.js';
import {
  cancelPublication,
  changePublication,
  createPublication,
  resolvePublication,
  retryPublication,
} from '../../../application/publications/commands.js';
import { getPublication, listPublications } from '../../../application/publications/queries.js';
import { endSeries, pauseSeries, resumeSeries } from '../../../application/publications/series.js';
import type { PublicationView } from '../../../application/publications/views.js';
import { outcomes } from '../../../domain/publication-rules.js';
import { ok, type Result } from '../../../domain/result.js';
import type { Repeat } from '../../../domain/schedule.js';
import { postLookupRoutes } from './post-lookups.js';
import {
  publicationAnswer,
  publicationChanges,
  publicationInput,
  publicationQuery,
  type RepeatInput,
  showPublication,
} from './publication-schemas.js';
import { route, type Route } from './route.js';
import { identifier, pageOf, showing, showPage } from './schemas.js';

const params = z.object({ id: identifier });

const shown = showing(showPublication);

export function publicationRoutes({ app, timezone: ownZone }: { app: App; timezone: string }): Route[] {
  function repeatOf(given: RepeatInput | undefined): Repeat | undefined {
    if (!given) return undefined;
    const { cron = '', timezone = ownZone, everyMinutes } = given;
    return everyMinutes === undefined ? { cron, timezone } : { everyMinutes };
  }

  const action = (name: string, summary: string, perform: typeof cancelPublication): Route =>
    route({
      method: 'POST',
      path: `/publications/{id}/${name}`,
      summary,
      params,
      answer: publicationAnswer,
      handle: async ({ actor, params: { id } }) => shown(await perform(app, actor, id)),
    });

  return [
    route({
      method: 'POST',
      path: '/publications',
      summary: 'Schedule a post for a channel or group, or a series of them',
      body: publicationInput,
      idempotent: true,
      status: 201,
      answer: publicationAnswer,
      async handle({ actor, body, idempotency }) {
        const create = (id: string): Promise<Result<PublicationView>> =>
          createPublication(app, actor, id, { ...body, repeat: repeatOf(body.repeat) });
        return shown(await createOnce(app, idempotency, create, (id) => getPublication(app, actor, id)));
      },
    }),
    route({
      method: 'GET',
      path: '/publications',
      summary: 'List posts and series, in order of their time',
      query: publicationQuery,
      answer: pageOf(publicationAnswer),
      async handle({ actor, query: { status, order, ...filter } }) {
        const statuses = status && [status];
        const found = await listPublications(app, actor, { ...filter, statuses, latestFirst: order === 'desc' });
        return found.ok ? ok(showPage(found.value, showPublication)) : found;
      },
    }),
    route({
      method: 'GET',
      path: '/publications/{id}',
      summary: 'Read a post or a series',
      params,
      answer: publicationAnswer,
      handle: async ({ actor, params: { id } }) => shown(await getPublication(app, actor, id)),
    }),
    route({
      method: 'PATCH',
      path: '/publications/{id}',
      summary: 'Change a post that waits or has failed, or a series for its later occurrences',
      params,
      body: publicationChanges,
      answer: publicationAnswer,
      handle: async ({ actor, params: { id }, body }) =>
        shown(await changePublication(app, actor, id, { ...body, repeat: repeatOf(body.repeat) })),
    }),
    action('cancel', 'Cancel a post that has not gone out, or end a series', cancelPublication),
    action('retry', 'Try a failed post again', retryPublication),
    action('pause', 'Pause a series', pauseSeries),
    action('resume', 'Resume a series from its next time', resumeSeries),
    action('end', 'End a series', endSeries),
    route({
      method: 'POST',
      path: '/publications/{id}/resolve',
      summary: 'Settle a post whose status is unknown',
      params,
      body: z.strictObject({ outcome: z.enum(outcomes) }),
      answer: publicationAnswer,
      handle: async ({ actor, params: { id }, body }) => shown(await resolvePublication(app, actor, id, body.outcome)),
    }),
    ...postLookupRoutes({ app }),
  ];
}
