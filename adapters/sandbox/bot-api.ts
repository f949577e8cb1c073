import type { IncomingMessage, ServerResponse } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Fault, Faults } from './faults.js';
import { changing } from './methods/changing.js';
import { describing } from './methods/describing.js';
import { receiving } from './methods/receiving.js';
import { sending } from './methods/sending.js';
import { decodePayload } from './payload.js';
import { readBody } from './read-body.js';
import { badRequest, flood, Refusal } from './refusal.js';
import { sampleBytes } from './sample-files.js';
import type { Call } from './types.js';
import type { Method, World } from './world.js';

export interface BotApi {
  world: World;
  token: string;
  faults: Faults;
  latencyMs: number;
  onArrival(call: Call): void;
  onFlood(): void;
}

// Telegram ignores the case of method names.
const methods: ReadonlyMap<string, { name: string; run: Method }> = new Map(
  Object.entries({ ...sending, ...changing, ...receiving, ...describing }).map(([name, run]) => [
    name.toLowerCase(),
    { name, run },
  ]),
);

// Unreferenced, so that a reply still on its way never keeps a closed sandbox's process alive.
const pause = (ms: number): Promise<void> => sleep(ms, undefined, { ref: false });

/** Serves one `/bot<token>/<method>` request: half the latency, the decision, the other half, the reply. */
export async function serveBotApi(api: BotApi, request: IncomingMessage, response: ServerResponse): Promise<void> {
  const [, token = '', name = '', query = ''] = /^\/bot([^/]*)\/([^?]*)\??(.*)$/.exec(request.url ?? '') ?? [];
  const method = methods.get(name.toLowerCase());
  const oneWayMs = api.latencyMs / 2;
  const call: Call = { method: method?.name ?? name, payload: {}, at: 0, status: 0, accepted: false };
  const arrive = (): void => {
    call.at = api.world.now();
    api.onArrival(call);
  };
  let fault: Fault | undefined;
  let reply: object = {};

  try {
    const body = await readBody(request);
    if (body === undefined) return;
    if (oneWayMs > 0) await pause(oneWayMs);
    arrive();
    call.payload = decodePayload(query, request.headers['content-type'] ?? '', body);
    if (token !== api.token) throw wrongToken(token);
    if (!method) throw new Refusal(404, 'Not Found');

    const { chat_id: chatId } = call.payload;
    fault = api.faults.next(call.method, [chatId, api.world.chats.idOf(chatId)]);
    if (takesEffect(fault)) {
      const result = method.run(api.world, call.payload, { at: call.at, hangUp: () => hangUpSignal(response) });
      call.result = result instanceof Promise ? await result : result;
      call.accepted = true;
      if (fault?.kind === 'album-flood') throw albumFlood(fault.retryAfter);
      call.status = 200;
      reply = { ok: true, result: call.result };
    }
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    if (call.at === 0) arrive();
    if (error.code === 429) api.onFlood();
    call.status = error.code;
    call.description = error.message;
    reply = { ok: false, error_code: error.code, description: error.message, parameters: error.parameters };
  }

  if (fault?.kind === 'html-502') call.status = 502;
  if (fault?.kind === 'html') call.status = fault.status;
  const returnMs = oneWayMs + (fault?.kind === 'delay' ? fault.ms : 0);
  if (returnMs > 0) await pause(returnMs);
  writeReply(response, call.status, Buffer.from(JSON.stringify(reply)), fault);
}

/** Serves `/file/bot<token>/<file_path>`. */
export function serveFile({ world, token }: BotApi, { url = '' }: IncomingMessage, response: ServerResponse): void {
  const folder = `/file/bot${token}/files/`;
  const type = url.startsWith(folder) ? world.files.typeOf(url.slice(folder.length)) : undefined;
  if (type) response.writeHead(200, { 'content-type': 'application/octet-stream' }).end(sampleBytes(type));
  else writeReply(response, 404, Buffer.from('{"ok":false,"error_code":404,"description":"Not Found"}'), undefined);
}

const wrongToken = (token: string): Refusal =>
  /^\d+:/.test(token) ? new Refusal(401, 'Unauthorized') : new Refusal(404, 'Not Found');

const albumFlood = (retryAfter: number): Refusal =>
  badRequest(`failed to send message #1 with the error message "${flood(retryAfter).message}"`);

function takesEffect(fault: Fault | undefined): boolean {
  switch (fault?.kind) {
    case 'error':
      throw new Refusal(fault.code, fault.description, fault.parameters);
    case 'flood':
      throw flood(fault.retryAfter);
    case 'html':
      return false;
    case 'html-502':
    case 'reset':
    case 'hang':
      return fault.accepted ?? false;
    default:
      return true;
  }
}

function hangUpSignal(response: ServerResponse): AbortSignal {
  if (response.destroyed) return AbortSignal.abort();
  const controller = new AbortController();
  response.once('close', () => controller.abort());
  return controller.signal;
}

function writeReply(response: ServerResponse, status: number, body: Buffer, fault: Fault | undefined): void {
  const headers = { 'content-type': 'application/json', 'content-length': body.length };
  if (response.destroyed) return;
  switch (fault?.kind) {
    case 'hang':
      return;
    case 'reset':
      response.socket?.resetAndDestroy();
      return;
    case 'html':
    case 'html-502':
      response.writeHead(status, { 'content-type': 'text/html' }).end(`<html><h1>${status}</h1></html>`);
      return;
    case 'cut-body':
      response.writeHead(status, headers).write(body.subarray(0, body.length >> 1), () => response.destroy());
      return;
    default:
      response.writeHead(status, headers).end(body);
  }
}
