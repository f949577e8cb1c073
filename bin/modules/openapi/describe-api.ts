import { ContainerModule } from 'inversify';
import { openApiDocument } from '../../../adapters/inbound/http/frame/openapi.js';
import type { Route } from '../../../adapters/inbound/http/frame/route.js';
import { serviceRoutes } from '../../../adapters/inbound/http/frame/service-routes.js';
import { boundFor, type OpenApp, openApp } from '../container.js';
import { Log, Team, Routes, Stores } from '../tokens.js';
import { parseSettings } from '../../settings/settings.js';

const refuse = (): never => {
  throw new Error('Describing the API must not use a store: only a handler may');
};

/** Stands in for any store, and fails when one of its methods is called. */
const noStore = new Proxy({}, { get: (_, name) => (name === 'then' ? undefined : refuse) }) as never;

const noStores = new ContainerModule(({ rebind }) => {
  rebind(Log).toConstantValue({
    append: refuse,
    read: refuse,
    last: refuse,
    subscribe: refuse,
    head: refuse,
    truncate: refuse,
    discard: refuse,
    close: refuse,
  });
  rebind(Stores).toConstantValue({ documents: noStore, leases: noStore, workingState: noStore, close: refuse });
});

/** Nothing is called at these addresses. They only turn the optional routes on. */
const environment = {
  VESTNIK_LOG_LEVEL: 'silent',
  TELEGRAM_BOT_TOKEN: '1:none',
  TELEGRAM_API_ROOT: 'http://127.0.0.1:1',
  VESTNIK_PUBLIC_URL: 'https://127.0.0.1:1',
};

/** The OpenAPI document with every optional route, made without a store, a port or the network. */
export async function describeApi(): Promise<Record<string, unknown>> {
  // Each way of getting Telegram's updates has a route of its own.
  const [webhook, forwarded] = [await routesWith('webhook'), await routesWith('forwarded')];
  const updates = forwarded.routes.filter(({ path }) => !webhook.routes.some((route) => route.path === path));
  const service = serviceRoutes({ app: webhook.app, health: refuse, document: refuse });
  return openApiDocument([...service, ...webhook.routes, ...updates], webhook.container.get(Team));
}

async function routesWith(TELEGRAM_UPDATES: string): Promise<OpenApp & { routes: Route[] }> {
  const opened = await openApp(parseSettings({ ...environment, TELEGRAM_UPDATES }), noStores);
  return { ...opened, routes: await boundFor(opened.container, Routes, ['api', 'bot']) };
}
