import type { Request as HttpRequest, Response } from 'express';
import type { z } from 'zod';
import type { App } from '../../../../application/runtime/app.js';
import type { Idempotency } from '../../../../application/runtime/idempotency.js';
import type { Seen } from '../../../../application/runtime/versions.js';
import type { Actor } from '../../../../domain/access/actor.js';
import type { Action } from '../../../../domain/access/may.js';
import type { Result } from '../../../../domain/kernel/result.js';

export interface Credentials {
  header: (name: string) => string | undefined;
  query: URLSearchParams;
  method: string;
  /** The address that rate limits count against. */
  client: string;
}

/** Runs before the body is read. */
export interface Authentication<Caller> {
  /** Gives `undefined` for a 401. */
  identify: (credentials: Credentials) => Promise<Caller | undefined>;
  /** Whom the events of this caller's request name as their author. Undefined means the system. */
  actorOf(caller: Caller): Actor | undefined;
  /** What the 401 says is needed. */
  needs: string;
  /** OpenAPI security schemes by name; any one of them is enough. */
  schemes: Record<string, object>;
}

/** For a public route. */
export const anyone: Authentication<null> = {
  identify: () => Promise.resolve(null),
  actorOf: () => undefined,
  needs: 'nothing',
  schemes: {},
};

export interface Call<Params = unknown, Query = unknown, Body = unknown, Caller = unknown> {
  /** Already acting as `actor`: what it appends names them. */
  app: App;
  actor: Caller;
  params: Params;
  query: Query;
  body: Body;
  /** The bytes of an `upload` route's body. It has arrived whole, and within its limit, before the handler runs. */
  upload: AsyncIterable<Uint8Array>;
  /** For `once`, when an `idempotent` route is given an Idempotency-Key. Covers the path, the query and the body. */
  idempotency: Idempotency | undefined;
  /** For `ifStale`: the versions in the If-Match of a `conditional` route. */
  seen: Seen;
  header: Credentials['header'];
  /** Gives a signal that aborts when the client has gone or the server is closing: an endless answer must end then. */
  signal: () => AbortSignal;
}

export type Chunks = AsyncIterable<string | Uint8Array> | Iterable<string | Uint8Array>;

interface Request<Params, Query, Body, Caller> {
  method: 'GET' | 'POST' | 'PUT' | 'PATCH' | 'DELETE';
  /** Under /api/v1 unless `root`, with parameters in braces: `/broadcasts/{id}`. */
  path: string;
  root?: boolean;
  summary: string;
  /** What a user or a key needs. It is asked before the body is read, and the OpenAPI document says who has it. */
  right?: Action;
  /** A session, a key or the operator's token by default. */
  authentication?: Authentication<Caller>;
  params?: z.ZodType<Params>;
  /** A strict object over strings. Without it, any query parameter is an error. */
  query?: z.ZodType<Query>;
  /** JSON. A request without a body counts as `{}`. */
  body?: z.ZodType<Body>;
  /** How deep a JSON body may nest, when the usual limit does not suit. */
  maxDepth?: number;
  /** Instead of `body`: one that is too big to hold in memory. */
  upload?: { type: string; otherTypes?: readonly string[]; maxBytes: number };
  /** Takes an Idempotency-Key. */
  idempotent?: boolean;
  /** Takes an If-Match. Any answer that has a `version` gives it as its ETag. */
  conditional?: boolean;
  /** The origins whose pages may call it from a browser; `*` for any. */
  corsOrigins?: readonly string[];
  /** 200 by default. */
  status?: number;
  /** For a reader's page: when it answers each other status in HTML. Any other failure is a problem document. */
  pages?: Record<number, string>;
}

type Handler<Params, Query, Body, Caller, Value> = (call: Call<Params, Query, Body, Caller>) => Promise<Result<Value>>;

export interface Exchange {
  app: App;
  request: HttpRequest;
  response: Response;
  actor: unknown;
}

type Raw = ({ answer: z.ZodType } | { produces: string }) & { serve: (exchange: Exchange) => Promise<void> };

export type Route = Request<unknown, unknown, unknown, unknown> &
  (
    | { answer: z.ZodType; handle: Handler<unknown, unknown, unknown, unknown, unknown> }
    | { produces: string; handle: Handler<unknown, unknown, unknown, unknown, Chunks> }
    | Raw
  );

/**
 * A route that answers JSON. The schemas both validate and make the OpenAPI document.
 *
 * @example
 * route({
 *   method: 'GET',
 *   path: '/things/{id}',
 *   summary: 'Read a thing',
 *   right: 'read things',
 *   params: z.object({ id: identifier }),
 *   answer: thing,
 *   handle: ({ app, actor, params }) => getThing(app, actor, params.id),
 * });
 */
export const route = <
  Answer extends z.ZodType,
  Params = undefined,
  Query = undefined,
  Body = undefined,
  Caller = Actor,
>(
  definition: Request<Params, Query, Body, Caller> & {
    answer: Answer;
    handle: Handler<NoInfer<Params>, NoInfer<Query>, NoInfer<Body>, NoInfer<Caller>, z.output<Answer>>;
  },
): Route => definition as Route;

/** A route whose answer, of the media type `produces`, is sent as it is made: CSV, or server-sent events. */
export const streamingRoute = <Params = undefined, Query = undefined, Body = undefined, Caller = Actor>(
  definition: Request<Params, Query, Body, Caller> & {
    produces: string;
    handle: Handler<NoInfer<Params>, NoInfer<Query>, NoInfer<Body>, NoInfer<Caller>, Chunks>;
  },
): Route => definition as Route;

/**
 * A route for browsers and mail programs, which add parameters and send bodies of their own choosing, and need cookies,
 * redirects, pages and images. Only authentication is done for it; the rest of its description is for OpenAPI.
 */
export const rawRoute = (definition: Request<unknown, unknown, unknown, unknown> & Raw): Route => definition;

export const searchOf = ({ originalUrl }: HttpRequest): string => /\?.*/s.exec(originalUrl)?.[0] ?? '';

/** A raw route validates nothing, so that a parameter which a mail program added cannot break a link. */
export const paramOf = ({ params }: HttpRequest, name: string): string => String(params[name]);

export const queryValueOf = (request: HttpRequest, name: string): string | null =>
  new URLSearchParams(searchOf(request)).get(name);

export const fullPath = ({ root, path }: Route): string => (root ? path : `/api/v1${path}`);
