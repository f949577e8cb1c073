import type { CookieOptions, Request } from 'express';
import { z } from 'zod';
import { sessionLifeMs, signIn, signOut } from '../../../../application/access/console-sessions.js';
import { type Actor, operator } from '../../../../domain/access/actor.js';
import { actions, may } from '../../../../domain/access/may.js';
import { ok } from '../../../../domain/kernel/result.js';
import { readJson } from '../../http/frame/body.js';
import { type OperatorAuthentication, sessionCookie, sessionOf } from '../../http/frame/operator-token.js';
import { Problem, validate } from '../../http/frame/problem.js';
import { anyone, rawRoute, route, type Route } from '../../http/frame/route.js';
import { credentialsOf } from '../../http/frame/serve-route.js';

export interface SessionOptions {
  authentication: OperatorAuthentication;
  apiToken: () => Promise<string>;
  timezone: string;
  /** Pages beside the console, such as the demo's. */
  links: readonly { title: string; russianTitle: string; url: string }[];
}

const signInBody = z.strictObject({ token: z.string() });

const sessionAnswer = z.object({
  timezone: z.string().describe('The zone of times that name none'),
  rights: z.array(z.enum(actions)).describe('What the caller may do'),
  links: z.array(z.object({ title: z.string(), russianTitle: z.string(), url: z.string() })),
});

const cookieFor = (request: Request): CookieOptions => ({
  httpOnly: true,
  sameSite: 'strict',
  path: '/api/',
  // We speak plain HTTP behind a proxy, so only the page's own origin can tell.
  secure: request.get('Origin')?.startsWith('https:') ?? false,
});

export function sessionRoutes({ authentication, apiToken, timezone, links }: SessionOptions): Route[] {
  const about = (actor: Actor): z.output<typeof sessionAnswer> => ({
    timezone,
    rights: actions.filter((action) => may(actor, action)),
    links: [...links],
  });
  return [
    rawRoute({
      method: 'POST',
      path: '/session',
      summary: 'Sign in to the console: the API token becomes an HttpOnly cookie',
      authentication: anyone,
      body: signInBody,
      answer: sessionAnswer,
      async serve({ app, request, response }) {
        const { token } = validate(signInBody, await readJson(request));
        if (!(await authentication.isToken(token.trim(), credentialsOf(request).client))) {
          throw new Problem(401, 'unauthorized', 'This is not the API token; `vestnik token` prints it');
        }
        const session = await signIn(app, await apiToken());
        response.cookie(sessionCookie, session, { ...cookieFor(request), maxAge: sessionLifeMs }).json(about(operator));
      },
    }),
    route({
      method: 'GET',
      path: '/session',
      summary: 'Whether the caller is signed in, and what the console needs to start',
      right: 'see who they are',
      answer: sessionAnswer,
      handle: ({ actor }) => Promise.resolve(ok(about(actor))),
    }),
    rawRoute({
      method: 'DELETE',
      path: '/session',
      summary: 'Sign out',
      right: 'see who they are',
      answer: z.object({}),
      async serve({ app, request, response }) {
        await signOut(app, await apiToken(), sessionOf(credentialsOf(request).header) ?? '');
        response.clearCookie(sessionCookie, cookieFor(request)).json({});
      },
    }),
  ];
}
