import { once } from 'node:events';
import { createServer, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';

export interface Request {
  path: string;
  id: string;
  headers: Record<string, string>;
  body: string;
  type: string;
  data: Record<string, unknown>;
}

/** A status to answer with, or nothing when it has dealt with the response itself. */
export type Answer = (request: Request, response: ServerResponse) => number | void;

/** Takes webhooks on loopback. Each path is an endpoint, which answers 204 until `answers` says otherwise. */
export async function startReceiver() {
  const requests: Request[] = [];
  const answers: Record<string, Answer> = {};
  const server = createServer(async (incoming, response) => {
    const body = await text(incoming).catch(() => undefined);
    if (body === undefined) return;
    const headers = incoming.headers as Record<string, string>;
    const request = { path: incoming.url!, id: headers['webhook-id'], headers, body, ...JSON.parse(body) };
    requests.push(request);
    const status = (answers[request.path] ?? (() => 204))(request, response);
    if (status) response.writeHead(status).end();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    answers,
    requests,
    at: (path: string) => requests.filter((request) => request.path === path),
    async close() {
      server.closeAllConnections();
      await once(server.close(), 'close');
    },
  };
}

export type Receiver = Awaited<ReturnType<typeof startReceiver>>;
