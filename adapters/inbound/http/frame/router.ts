import express, { type Express, type NextFunction, type Request, type Response } from 'express';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { asError, type Metric } from '../../../../application/ports/observability.js';
import { StoreUnavailable } from '../../../../application/ports/store-unavailable.js';
import type { App } from '../../../../application/runtime/app.js';
import { inStep } from '../../../../application/runtime/together.js';
import { extended } from '../../../../domain/kernel/extended.js';
import { Problem, sendProblem } from './problem.js';
import { anyone, type Authentication, fullPath, type Route } from './route.js';
import { badEncoding, serveRoute } from './serve-route.js';

const requestCount: Metric = {
  name: 'vestnik_http_requests_total',
  help: 'HTTP requests, by route template',
  labels: ['method', 'route', 'status'],
};
const requestDuration: Metric = {
  name: 'vestnik_http_request_duration_seconds',
  help: 'Time from the headers of a request to the end of its answer',
  labels: ['method', 'route'],
  buckets: [0.005, 0.025, 0.1, 0.25, 1, 5, 30],
};

/** Logged for a request whose client left before the answer ended, as nginx does. */
const clientLeft = 499;

type RoutedResponse = Response<unknown, { route?: Route; allowed?: string[] }>;

const patternOf = (route: Route): string => fullPath(route).replace(/\{(\w+)\}/g, ':$1');

/**
 * Clients resolve dots in a path, so `DELETE /lists/news/members/..` arrives as `DELETE /lists/news/`. Such a route
 * must not answer with a trailing slash, or removing one part would delete the whole.
 */
const deletesWhole = (route: Route, routes: Route[]): boolean =>
  route.method === 'DELETE' &&
  routes.some((part) => part.method === 'DELETE' && fullPath(part).startsWith(`${fullPath(route)}/`));

const parameterCount = ({ path }: Route): number => path.split('{').length;

/** Names a request by its route's template only: a path or a query may hold a token or a person's id. */
function observe({ clock, logger, metrics }: App, { method }: Request, response: RoutedResponse): void {
  const started = clock.elapsed();
  response.once('close', () => {
    const { route } = response.locals;
    const labels = { method, route: route ? fullPath(route) : 'unmatched' };
    const status = response.headersSent ? response.statusCode : clientLeft;
    const ms = clock.elapsed() - started;
    metrics.add(requestCount, extended(labels, { status: String(status) }));
    metrics.observe(requestDuration, ms / 1000, labels);
    const routine = route?.root && status < 400;
    logger[routine ? 'debug' : 'info'](extended(labels, { status, durationMs: Math.round(ms) }), 'http request');
  });
}

function problemFor({ logger }: App, error: unknown, response: RoutedResponse): Problem {
  if (error instanceof Problem) return error;
  if (error instanceof URIError && !response.locals.route) return badEncoding();
  const fields = { route: response.locals.route?.path, error: asError(error) };
  if (error instanceof StoreUnavailable) {
    logger.warn(fields, 'http request met an unavailable store');
    // The cause may name an inner address, which is not for the reader of a mail.
    const isPublic = response.locals.route?.authentication === anyone;
    return new Problem(
      503,
      'store-unavailable',
      isPublic ? 'The service is unavailable; try again soon' : error.message,
    );
  }
  const interrupted = response.destroyed && fields.error.name === 'AbortError';
  logger[interrupted ? 'debug' : 'error'](fields, 'http request failed');
  return new Problem(500, 'internal-error', 'The request failed unexpectedly; the cause is in the service log');
}

/** Sets the headers that let an admitted page read any answer, refusals too. True when it has answered a preflight. */
function answerCors(route: Route, origins: readonly string[], request: Request, response: RoutedResponse): boolean {
  const origin = request.get('Origin');
  const admitted = origin !== undefined && (origins.includes(origin) || origins.includes('*'));
  response.vary('Origin');
  if (admitted) response.set('Access-Control-Allow-Origin', origin);
  if (request.method !== 'OPTIONS') return false;
  if (admitted) {
    response.set({
      'Access-Control-Allow-Methods': route.method,
      'Access-Control-Allow-Headers': 'Authorization, Last-Event-ID, Cache-Control',
      'Access-Control-Max-Age': '600',
    });
  }
  response.status(204).end();
  return true;
}

/** `signalFor` gives the signal that tells a handler to end. */
export function createRouter(
  app: App,
  routes: Route[],
  usual: Authentication<unknown>,
  signalFor: (response: Response) => AbortSignal,
): Express {
  const withOthers = inStep(nextTurn);
  const router = express().disable('x-powered-by').disable('etag').set('query parser', false);
  router.use((request, response: RoutedResponse, next) => {
    observe(app, request, response);
    response.set({ 'Cache-Control': 'no-store', 'X-Content-Type-Options': 'nosniff' });
    next();
  });

  // A literal segment wins over a parameter, whatever order the routes come in.
  for (const route of routes.toSorted((a, b) => parameterCount(a) - parameterCount(b))) {
    const methods = route.method === 'GET' ? ['GET', 'HEAD'] : [route.method];
    const isStrict = deletesWhole(route, routes);
    router.all(patternOf(route), async (request, response: RoutedResponse, next) => {
      if (isStrict && request.path.endsWith('/')) {
        next();
        return;
      }
      if (route.corsOrigins && answerCors(route, route.corsOrigins, request, response)) {
        response.locals.route = route;
        return;
      }
      if (!methods.includes(request.method)) {
        (response.locals.allowed ??= []).push(...methods);
        next();
        return;
      }
      response.locals.route = route;
      const signal = (): AbortSignal => signalFor(response);
      // The requests of one turn of the event loop are served together, which costs less CPU.
      await withOthers();
      await serveRoute(app, route, route.authentication ?? usual, { request, response, signal });
    });
  }

  router.use((request, response: RoutedResponse) => {
    const allowed = [...new Set(response.locals.allowed)].join(', ');
    if (allowed === '')
      throw new Problem(404, 'route-not-found', 'There is no such route; /openapi.json lists them all');
    response.set('Allow', allowed);
    throw new Problem(405, 'method-not-allowed', `This route takes ${allowed}, not ${request.method}`);
  });

  router.use((error: unknown, _request: Request, response: RoutedResponse, _next: NextFunction) => {
    const problem = problemFor(app, error, response);
    // Breaking the connection is the only way left to say that an answer is incomplete.
    if (response.headersSent) response.destroy();
    else sendProblem(response, problem);
  });
  return router;
}
