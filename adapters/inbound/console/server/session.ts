import type { CookieOptions, Request } from 'express';
import { z } from 'zod';
import { sessionLifeMs, signIn, signOut } from '../../../../application/access/console-sessions.js';
import { currentUsers } from '../../../../application/access/rosters.js';
import { changePassword, checkGuess, choosePassword, userOfLink } from '../../../../application/access/sign-in.js';
import type { App } from '../../../../application/runtime/app.js';
import type { Actor } from '../../../../domain/access/actor.js';
import { actions, may } from '../../../../domain/access/may.js';
import { userRoles } from '../../../../domain/access/roles.js';
import { present, type User } from '../../../../domain/access/users.js';
import { ok, type Result } from '../../../../domain/kernel/result.js';
import { sessionCookie, sessionOf, type TeamAuthentication } from '../../http/frame/authentication.js';
import { readJson } from '../../http/frame/body.js';
import { clientOf } from '../../http/frame/client-address.js';
import { Problem, problemOf, validate } from '../../http/frame/problem.js';
import { anyone, type Exchange, rawRoute, route, type Route } from '../../http/frame/route.js';
import { showing } from '../../http/frame/schemas.js';
import { credentialsOf } from '../../http/frame/serve-route.js';

interface SessionOptions {
  authentication: TeamAuthentication;
  apiToken: () => Promise<string>;
  timezone: string;
  /** Pages beside the console, such as the demo's. */
  links: readonly { title: string; russianTitle: string; url: string }[];
}

const typed = z.string().max(1024);
const signInBody = z.union([z.strictObject({ token: z.string() }), z.strictObject({ login: typed, password: typed })], {
  error: 'expected login and password, or token',
});
const setupBody = z.strictObject({ token: typed, password: typed });
const passwordBody = z.strictObject({ current: typed, password: typed });

const userAnswer = z.object({
  id: z.string(),
  login: z.string(),
  name: z.string().nullable(),
  role: z.enum(userRoles),
});

const showUser = ({ id, login, name, role }: User): z.output<typeof userAnswer> => ({ id, login, name, role });

const sessionAnswer = z.object({
  timezone: z.string().describe('The zone of times that name none'),
  user: userAnswer.nullable().describe('Null for the operator and for a key'),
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

function admitted(user: Result<User>): User {
  if (user.ok) return user.value;
  throw problemOf(user.refusal);
}

export function sessionRoutes({ authentication, apiToken, timezone, links }: SessionOptions): Route[] {
  async function about(app: App, actor: Actor): Promise<z.output<typeof sessionAnswer>> {
    const user = actor.kind === 'user' ? (await currentUsers(app)).get(actor.id) : undefined;
    const rights = actions.filter((action) => may(actor, action));
    return { timezone, user: user ? showUser(user) : null, rights, links: [...links] };
  }

  async function begin({ app, request, response }: Exchange, user?: User): Promise<void> {
    const { session, actor } = await signIn(app, await apiToken(), user);
    response.cookie(sessionCookie, session, { ...cookieFor(request), maxAge: sessionLifeMs });
    response.json(await about(app, actor));
  }

  return [
    rawRoute({
      method: 'POST',
      path: '/session',
      summary: 'Sign in to the console, with a password or the API token. It gives an HttpOnly cookie',
      authentication: anyone,
      body: signInBody,
      answer: sessionAnswer,
      async serve(exchange) {
        const given = validate(signInBody, await readJson(exchange.request));
        const client = clientOf(exchange.request);
        if ('token' in given) {
          if (await authentication.isToken(given.token.trim(), client)) return begin(exchange);
          throw new Problem(401, 'unauthorized', 'This is not the API token; `vestnik token` prints it');
        }
        const user = await checkGuess(exchange.app, { ...given, client });
        if (user.ok || user.refusal.kind !== 'forbidden') return begin(exchange, admitted(user));
        throw new Problem(401, user.refusal.code, user.refusal.message);
      },
    }),
    route({
      method: 'GET',
      path: '/session',
      summary: 'Who the caller is, what they may do, and what the console needs to start',
      right: 'see who they are',
      answer: sessionAnswer,
      handle: async ({ app, actor }) => ok(await about(app, actor)),
    }),
    route({
      method: 'GET',
      path: '/session/ways',
      summary: 'Whether anybody signs in with a password',
      authentication: anyone,
      answer: z.object({ password: z.boolean() }),
      handle: async ({ app }) =>
        ok({ password: present(await currentUsers(app)).some(({ passwordHash }) => passwordHash) }),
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
    route({
      method: 'POST',
      path: '/session/setup/check',
      summary: 'Whose password the token of a set-up link would set. It changes nothing',
      authentication: anyone,
      body: setupBody.pick({ token: true }),
      answer: userAnswer,
      handle: async ({ app, body }) => showing(showUser)(await userOfLink(app, body.token)),
    }),
    rawRoute({
      method: 'POST',
      path: '/session/setup',
      summary: 'Choose a password with the token of a set-up link, and sign in',
      authentication: anyone,
      body: setupBody,
      answer: sessionAnswer,
      async serve(exchange) {
        const { token, password } = validate(setupBody, await readJson(exchange.request));
        await begin(exchange, admitted(await choosePassword(exchange.app, token, password)));
      },
    }),
    rawRoute({
      method: 'POST',
      path: '/session/password',
      summary: "Change one's own password. It ends every session, and begins a new one here",
      right: 'see who they are',
      body: passwordBody,
      answer: sessionAnswer,
      async serve(exchange) {
        const { app, actor, request } = exchange;
        const wish = { ...validate(passwordBody, await readJson(request)), client: clientOf(request) };
        await begin(exchange, admitted(await changePassword(app, actor as Actor, wish)));
      },
    }),
  ];
}
