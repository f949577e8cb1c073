import type { Express } from 'express';
import { once } from 'node:events';
import { createServer, IncomingMessage, type Server, type ServerOptions, ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import type { Health } from '../../../../application/operations/health.js';
import { asError } from '../../../../application/ports/observability.js';
import type { App } from '../../../../application/runtime/app.js';
import { anyNearbyPeer } from './client-address.js';
import { openApiDocument } from './openapi.js';
import { type Authentication, fullPath, type Route } from './route.js';
import { createRouter } from './router.js';
import { serviceRoutes } from './service-routes.js';

export interface HttpOptions {
  app: App;
  host: string;
  /** 0 for any free port. */
  port: number;
  /** For the routes that bring none of their own. */
  authentication: Authentication<unknown>;
  health: () => Promise<Health>;
  routes: Route[];
  /** The addresses and networks whose `X-Forwarded-For` is believed. */
  trustedProxies?: string[];
  /** How long `close` waits for running requests. */
  graceMs?: number;
}

export interface HttpServer {
  url: string;
  /** Takes no new requests and lets the running ones finish. */
  close: () => Promise<void>;
}

/** Longer than the usual proxies keep an idle connection, so that they never reuse one we are closing. */
const keepAliveTimeout = 65_000;
const lingerMs = 5000;

export async function startHttpServer(options: HttpOptions): Promise<HttpServer> {
  const { app, host, port, authentication, health, graceMs = 10_000 } = options;
  let document: Record<string, unknown> | undefined;
  const routes: Route[] = [
    ...serviceRoutes({ app, health, document: () => (document ??= openApiDocument(routes, authentication)) }),
    ...options.routes,
  ];

  refuseTwins(routes);

  /** Few handlers ask for a signal, and one for each request would show in the pace. */
  const running = new Map<ServerResponse, AbortController | undefined>();
  let closing: Promise<void> | undefined;
  const router = createRouter(app, routes, authentication, signalFor).set(
    'trust proxy',
    options.trustedProxies ?? anyNearbyPeer,
  );
  const server = createServer({ keepAliveTimeout, ...classesFor(router) }, (request, response) => {
    running.set(response, undefined);
    if (closing) windDown(response);
    response.once('close', () => {
      running.get(response)?.abort();
      running.delete(response);
      discardRest(request);
      if (closing) server.closeIdleConnections();
    });
    router(request, response);
  });

  function signalFor(response: ServerResponse): AbortSignal {
    if (closing || !running.has(response)) return AbortSignal.abort();
    const controller = running.get(response) ?? new AbortController();
    running.set(response, controller);
    return controller.signal;
  }

  function windDown(response: ServerResponse): void {
    if (!response.headersSent) response.setHeader('Connection', 'close');
    running.get(response)?.abort();
  }

  async function close(): Promise<void> {
    const closed = once(server, 'close');
    server.close();
    for (const response of running.keys()) windDown(response);
    const deadline = setTimeout(() => server.closeAllConnections(), graceMs);
    await closed;
    clearTimeout(deadline);
  }

  await listen(server, host, port);
  server.on('error', (error) => app.logger.error({ error }, 'http server error'));
  const url = `http://${host.includes(':') ? `[${host}]` : host}:${(server.address() as AddressInfo).port}`;
  return { url, close: () => (closing ??= close()) };
}

/** Express would change the prototype of each request and response, and V8 then makes new hidden classes for each. */
function classesFor(router: Express): ServerOptions {
  class Request extends IncomingMessage {}
  class Response<Incoming extends IncomingMessage> extends ServerResponse<Incoming> {}
  router.request = Object.setPrototypeOf(Request.prototype, router.request) as Express['request'];
  router.response = Object.setPrototypeOf(Response.prototype, router.response) as Express['response'];
  return { IncomingMessage: Request, ServerResponse: Response };
}

/** Routes come from many modules, and the earlier of two would silently hide the later. */
function refuseTwins(routes: readonly Route[]): void {
  const names = routes.map((route) => `${route.method} ${fullPath(route).replace(/\{\w+\}/g, '{}')}`);
  const twin = names.find((name, place) => names.indexOf(name) !== place);
  if (twin) throw new Error(`Two routes answer ${twin}`);
}

/** Closing at once on a client that is still sending would lose it our refusal, so it gets a while to finish. */
function discardRest(request: IncomingMessage): void {
  if (request.complete) return;
  const deadline = setTimeout(() => request.complete || request.socket.destroy(), lingerMs).unref();
  request.once('close', () => clearTimeout(deadline)).resume();
}

async function listen(server: Server, host: string, port: number): Promise<void> {
  try {
    await once(server.listen(port, host), 'listening');
  } catch (error) {
    const { code = '', message } = asError(error) as NodeJS.ErrnoException;
    const causes: Record<string, string> = {
      EADDRINUSE: 'the port is already in use; stop the other program or set VESTNIK_PORT',
      EACCES: 'this user may not open the port; set VESTNIK_PORT to one above 1023',
      EADDRNOTAVAIL: 'this machine has no such address; check VESTNIK_HOST',
      ENOTFOUND: 'there is no such host; check VESTNIK_HOST',
    };
    throw new Error(`Cannot listen on ${host}:${port}: ${causes[code] ?? message}`, { cause: error });
  }
}
