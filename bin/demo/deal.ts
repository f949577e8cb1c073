import express, { type NextFunction, type Request, type Response } from 'express';
import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import type { AddressInfo } from 'node:net';
import { z } from 'zod';
import { asError } from '../../application/ports/observability.js';
import { builtFile } from '../modules/build.js';
import { type CrmActions, startSampleCrm } from './deal-crm.js';
import { dealPage, dealStyle } from './deal-page.js';
import type { Scene } from './scene.js';

const crmRequest = z.object({ userId: z.guid().optional(), documentId: z.guid().optional() });

const script = builtFile('adapters/sandbox/deal-page/main.js');

/** One deal from two members' sides. The page has its own origin, as a CRM's would. */
export async function startDealScene(): Promise<Scene> {
  let crm: { api: string; actions: CrmActions } | undefined;
  const site = express().disable('x-powered-by');
  const server = site.listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  const origins = ['127.0.0.1', 'localhost'].map((host) => `http://${host}:${port}`);

  site.use((request, response, next) => {
    const policy = `default-src 'self'; connect-src 'self' ${crm?.api ?? ''}; img-src data:; frame-ancestors 'none'`;
    response.set({ 'Content-Security-Policy': policy, 'Cache-Control': 'no-store' });
    // Another site could point its own name at this machine, and would then count as the same origin.
    if (!origins.includes(`http://${request.get('Host') ?? ''}`)) response.status(403).send('Open it at 127.0.0.1');
    else if (crm) next();
    else response.status(503).send('The demo is still starting');
  });
  site.get('/', (_, response) => response.type('html').send(dealPage));
  site.get('/style.css', (_, response) => response.type('css').send(dealStyle));
  site.get('/main.js', async (_, response) => response.type('js').send(await readFile(script)));
  // Only JSON is read, which a form on another site cannot post.
  site.post('/crm/:action', express.json(), async (request, response) => {
    const action = crm?.actions.get(request.params.action);
    const { data } = crmRequest.safeParse(request.body);
    if (action && data) response.json(await action(data));
    else response.status(400).type('text').send('Expected a known action with a JSON body');
  });
  site.use((error: unknown, _request: Request, response: Response, _next: NextFunction) => {
    response.status(500).type('text').send(asError(error).message);
  });

  return {
    environment: { VESTNIK_CORS_ORIGINS: origins.join() },
    link: { title: 'Deal chat', russianTitle: 'Чат сделки', url: `http://127.0.0.1:${port}/` },
    async begin({ url: api }, apiToken) {
      if (!api) throw new Error('The deal scene needs the API');
      crm = { api, actions: await startSampleCrm(api, apiToken) };
    },
    async close() {
      const closed = once(server, 'close');
      server.close().closeAllConnections();
      await closed;
    },
  };
}
