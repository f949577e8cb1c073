import { broadcastRoutes } from '../../../adapters/inbound/http/api/broadcasts/broadcasts.js';
import { teamAuthentication } from '../../../adapters/inbound/http/frame/authentication.js';
import { type HttpOptions, startHttpServer } from '../../../adapters/inbound/http/frame/server.js';
import type { App } from '../../../application/runtime/app.js';
import { apiToken } from '../../support/api.js';

export const authorization = `Bearer ${apiToken}`;

export async function startServer(app: App, options: Partial<HttpOptions> = {}) {
  const server = await startHttpServer({
    app,
    host: '127.0.0.1',
    port: 0,
    authentication: teamAuthentication(app, async () => apiToken),
    health: async () => ({ ready: true, checks: {}, lanes: {} }),
    ...options,
    routes: [...broadcastRoutes(), ...(options.routes ?? [])],
  });

  /** Sends the path and the body exactly as given. */
  async function call(method: string, path: string, body?: BodyInit, headers: Record<string, string> = {}) {
    const response = await fetch(server.url + path, {
      method,
      body,
      headers: { authorization, ...(body !== undefined && { 'content-type': 'application/json' }), ...headers },
      duplex: 'half',
    } as RequestInit);
    const text = await response.text();
    const json = text !== '' && response.headers.get('content-type')?.includes('json');
    return { status: response.status, headers: response.headers, body: json ? JSON.parse(text) : text };
  }
  return { ...server, call };
}
