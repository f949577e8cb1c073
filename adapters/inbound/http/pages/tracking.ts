import type { Request } from 'express';
import { z } from 'zod';
import type { assetReader } from '../../../../application/content/assets.js';
import { type clickReader, readOpen } from '../../../../application/content/links/links.js';
import { type HitRecorder, isLinkPreview, isMachine } from '../../../../application/engagement/hits.js';
import type { App } from '../../../../application/runtime/app.js';
import { click, open } from '../../../../domain/engagement/engagement.js';
import { postIdOf } from '../../../../domain/posts/post.js';
import { Problem } from '../frame/problem.js';
import { anyone, paramOf, queryValueOf, rawRoute, type Route } from '../frame/route.js';
import { badLinkPage, sendBadLink } from './mail-pages.js';

/** A transparent GIF of one pixel. */
const pixel = Buffer.from('R0lGODlhAQABAIAAAAAAAAAAACH5BAEAAAAALAAAAAABAAEAAAICRAEAOw==', 'base64');

const byMachine = (request: Request): boolean =>
  isMachine({
    method: request.method,
    userAgent: request.get('User-Agent'),
    purpose: request.get('Sec-Purpose') ?? request.get('Purpose'),
  });

/** Shared by all requests, since they cache or batch. Their events have the system as their author. */
interface Tracking {
  hits: HitRecorder;
  readClick: ReturnType<typeof clickReader>;
  readAsset: ReturnType<typeof assetReader>;
}

/** All that a mail which was sent may fetch, but for its unsubscribe link. */
export function trackingRoutes({ hits, readClick, readAsset }: Tracking): Route[] {
  const common = {
    method: 'GET',
    root: true,
    authentication: anyone,
    params: z.object({ token: z.string() }),
  } as const;

  async function countOpen(app: App, request: Request, token: string): Promise<boolean> {
    const copy = await readOpen(app, token);
    const machine = byMachine(request);
    if (copy) await hits.record(copy, (state, happening) => open(state, happening, machine));
    return copy !== undefined;
  }

  return [
    rawRoute({
      ...common,
      path: '/l/{token}',
      summary: 'Count a click, and redirect to the stored address',
      status: 302,
      produces: 'text/html',
      pages: badLinkPage,
      async serve({ request, response }) {
        const found = await readClick(paramOf(request, 'token'));
        if (!found) {
          sendBadLink({ request, response });
          return;
        }
        const machine = byMachine(request);
        const postId = postIdOf(found.copy.job);
        if (postId !== undefined) {
          if (!machine) hits.countOnPost(postId, found.link);
        } else if (!isLinkPreview(request.get('User-Agent'))) {
          await hits.record(found.copy, (state, happening) => click(state, happening, found.link, machine));
        }
        response.status(302).set({ Location: found.location, 'Referrer-Policy': 'no-referrer' }).end();
      },
    }),
    rawRoute({
      ...common,
      path: '/o/{token}',
      summary: 'Count an open, and answer a transparent pixel',
      produces: 'image/gif',
      pages: badLinkPage,
      async serve({ app, request, response }) {
        if (await countOpen(app, request, paramOf(request, 'token'))) response.type('image/gif').send(pixel);
        else sendBadLink({ request, response });
      },
    }),
    rawRoute({
      ...common,
      path: '/assets/{id}',
      params: z.object({ id: z.string() }),
      summary: 'Fetch an uploaded file; in a tracked mail, that counts an open',
      produces: 'application/octet-stream',
      async serve({ app, request, response }) {
        const file = await readAsset(paramOf(request, 'id'));
        if (!file || file.private) throw new Problem(404, 'asset-not-found', 'There is no such file');
        const token = queryValueOf(request, 'o');
        if (token === null) response.set('Cache-Control', 'public, max-age=31536000, immutable');
        else await countOpen(app, request, token);
        if (!file.contentType.startsWith('image/')) response.set('Content-Disposition', 'attachment');
        response.set('Content-Security-Policy', 'sandbox').type(file.contentType).send(file.bytes);
      },
    }),
  ];
}
