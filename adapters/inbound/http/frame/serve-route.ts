import type { Request, Response } from 'express';
import { once } from 'node:events';
import { Readable } from 'node:stream';
import { z } from 'zod';
import { actingAs, type App } from '../../../../application/runtime/app.js';
import { canonicalJson, type Seen } from '../../../../application/runtime/versions.js';
import { forbidden, may } from '../../../../domain/access/may.js';
import { readJson, receiveUpload } from './body.js';
import { clientOf } from './client-address.js';
import { withoutAddresses, withoutEmails } from './masking.js';
import { Problem, problemOf, validate } from './problem.js';
import { type Authentication, type Chunks, type Credentials, fullPath, type Route, searchOf } from './route.js';

export const maxIdempotencyKeyLength = 255;

const stalledClientMs = 60_000;

const nothing = z.strictObject({}).transform(() => undefined);

export const badEncoding = (): Problem => new Problem(400, 'malformed-url', 'The URL holds invalid percent-encoding');

export const credentialsOf = (request: Request): Credentials => ({
  header: (name) => request.get(name),
  query: new URLSearchParams(searchOf(request)),
  method: request.method,
  client: clientOf(request),
});

function queryOf(request: Request): URLSearchParams {
  const search = searchOf(request);
  try {
    // URLSearchParams would put replacement characters in its place.
    decodeURIComponent(search);
  } catch {
    throw badEncoding();
  }
  return new URLSearchParams(search);
}

/** A repeated parameter becomes an array, which only a schema that wants one accepts. */
const valuesOf = (query: URLSearchParams): object =>
  Object.fromEntries(
    [...new Set(query.keys())].map((key) => {
      const values = query.getAll(key);
      return [key, values.length === 1 ? values[0] : values];
    }),
  );

function idempotencyKeyOf(request: Request): string | undefined {
  const field = 'Idempotency-Key';
  const key = request.get(field);
  if (key === undefined || (key !== '' && key.length <= maxIdempotencyKeyLength)) return key;
  throw new Problem(400, 'invalid-request', `${field}: expected 1 to ${maxIdempotencyKeyLength} characters`, { field });
}

/** A proxy that compresses marks a tag as weak, and it still names the same version. */
const seenIn = (request: Request): Seen =>
  request
    .get('If-Match')
    ?.split(',')
    .map((tag) => tag.trim().replace(/^(?:W\/)?"(.*)"$/, '$1'));

function sendJson(response: Response, answer: unknown): void {
  const { version } = answer as { version?: unknown };
  if (typeof version === 'string') response.set('ETag', `"${version}"`);
  // Express would answer 304, though progress and counts move while the version stays.
  delete response.req.headers['if-none-match'];
  response.json(answer);
}

/** Authenticates, asks for the right, validates, runs the handler and answers, in that order. Throws a `Problem` to refuse. */
export async function serveRoute(
  node: App,
  route: Route,
  authentication: Authentication<unknown>,
  { request, response, signal }: { request: Request; response: Response; signal: () => AbortSignal },
): Promise<void> {
  const identify = (): Promise<unknown> => authentication.identify(credentialsOf(request));
  const actor = await identify();
  if (actor === undefined) {
    response.set('WWW-Authenticate', 'Bearer');
    throw new Problem(401, 'unauthorized', `This route needs ${authentication.needs}`);
  }
  const author = authentication.actorOf(actor);
  if (author && route.right && !may(author, route.right)) throw problemOf(forbidden(route.right, author).refusal);
  const app = author ? actingAs(node, author) : node;
  if ('serve' in route) return route.serve({ app, request, response, actor });
  const search = queryOf(request);
  const given = { params: { ...request.params }, query: valuesOf(search) };
  const params = route.params && validate(route.params, given.params);
  const query = validate(route.query ?? nothing, given.query);
  const key = route.idempotent ? idempotencyKeyOf(request) : undefined;
  const json = route.upload || route.method === 'GET' ? {} : await readJson(request, route.maxDepth);
  const body = validate(route.body ?? nothing, json);
  const upload = route.upload && (await receiveUpload(request, route.upload));
  try {
    const scope = `${route.method} ${fullPath(route)}`;
    const idempotency =
      key === undefined ? undefined : { scope, key, body: canonicalJson({ ...given, body: upload?.digest ?? json }) };
    const result = await route.handle({
      app,
      actor,
      params,
      query,
      body,
      upload: upload?.bytes ?? Readable.from([]),
      idempotency,
      seen: route.conditional ? seenIn(request) : undefined,
      header: (name) => request.get(name),
      signal,
    });
    if (!result.ok) throw problemOf(result.refusal);
    response.status(route.status ?? 200);
    const masks = author !== undefined && !may(author, 'see addresses');
    if ('produces' in route) {
      const chunks = masks ? masked(result.value as Chunks) : (result.value as Chunks);
      const isRevocable = author?.kind === 'user' || author?.kind === 'key';
      await stream(response.type(route.produces), isRevocable ? whileKnown(identify, chunks) : chunks);
    } else sendJson(response, masks ? withoutAddresses(result.value) : result.value);
  } finally {
    await upload?.discard();
  }
}

async function* masked(chunks: Chunks): AsyncGenerator<string | Uint8Array> {
  for await (const chunk of chunks) yield typeof chunk === 'string' ? withoutEmails(chunk) : chunk;
}

/** A stream of events or a long export ends with the session or the key that opened it. */
async function* whileKnown(identify: () => Promise<unknown>, chunks: Chunks): AsyncGenerator<string | Uint8Array> {
  for await (const chunk of chunks) {
    if ((await identify()) === undefined) throw new Problem(401, 'unauthorized', 'The session or the key has ended');
    yield chunk;
  }
}

/** The headers wait for the first chunk, so an early failure is still answered as a problem. Events cannot wait. */
async function stream(response: Response, chunks: Chunks): Promise<void> {
  if (response.get('Content-Type')?.startsWith('text/event-stream')) {
    if (response.req.method === 'HEAD') {
      response.end();
      return;
    }
    // nginx would hold events back. Heartbeats keep the socket busy, so only a client that stopped reading times out.
    response.set('X-Accel-Buffering', 'no').setTimeout(stalledClientMs, () => response.destroy());
    response.flushHeaders();
  }
  const gone = new AbortController();
  response.once('close', () => gone.abort());
  for await (const chunk of chunks) {
    if (response.destroyed) return;
    if (!response.write(chunk)) await once(response, 'drain', { signal: gone.signal });
  }
  response.end();
}
