import { once } from 'node:events';
import { createServer, type IncomingMessage } from 'node:http';
import type { AddressInfo } from 'node:net';

export interface LocalSite {
  url: string;
  close: () => Promise<void>;
}

export interface Answer {
  status: number;
  /** HTML, unless `headers` says otherwise. */
  body?: string;
  headers?: Record<string, string>;
}

/** Serves one of the demo's pages on a free port of this machine. */
export async function startLocalSite(
  serve: (request: IncomingMessage, url: URL) => Promise<Answer>,
): Promise<LocalSite> {
  async function answer(request: IncomingMessage): Promise<Answer> {
    // Another site's page must neither read it nor press its buttons.
    const { host = '', origin = `http://${host}` } = request.headers;
    if (!/^(127\.0\.0\.1|localhost):\d+$/.test(host) || origin !== `http://${host}`) {
      return { status: 403, body: 'Forbidden' };
    }
    try {
      return await serve(request, new URL(request.url ?? '/', origin));
    } catch (error) {
      return { status: 500, body: String(error), headers: { 'Content-Type': 'text/plain; charset=utf-8' } };
    }
  }

  const server = createServer((request, response) => {
    void answer(request).then(({ status, body, headers }) =>
      response
        .writeHead(status, { 'Content-Type': 'text/html; charset=utf-8', 'Cache-Control': 'no-store', ...headers })
        .end(body),
    );
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    async close() {
      const closed = once(server.close(), 'close');
      server.closeAllConnections();
      await closed;
    },
  };
}
