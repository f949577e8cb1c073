import type { ContainerModule } from 'inversify';
import { setMaxListeners } from 'node:events';
import { type HttpOptions, type HttpServer, startHttpServer } from '../../adapters/inbound/http/frame/server.js';
import { dropRowsAheadOfLog } from '../../application/operations/checkpoints.js';
import { checkHealth, type Health } from '../../application/operations/health.js';
import { runReactor } from '../../application/operations/reactors.js';
import { asError } from '../../application/ports/observability.js';
import { StoreUnavailable } from '../../application/ports/store-unavailable.js';
import { serves } from '../settings/settings.js';
import { boundFor, openApp } from './container.js';
import { projectorFor } from './projector-thread.js';
import { App, HealthChecks, Team, type ProcessRole, Reactors, Routes, Settings, Workers } from './tokens.js';

export interface Service {
  app: App;
  /** Undefined when this process has no role that listens. */
  url: string | undefined;
  /** Finishes what is in flight, then closes the stores. */
  stop: () => Promise<void>;
}

/** Starts what the modules have bound for these roles. `more` is as in `createContainer`. */
export async function startService(
  settings: Settings,
  roles: readonly ProcessRole[],
  ...more: ContainerModule[]
): Promise<Service> {
  // Each running job listens for its lane's end, and there can be thousands.
  setMaxListeners(0);
  const { app, container, close } = await openApp(settings, ...more);
  try {
    await Promise.all([refuseNewerData(app), dropRowsAheadOfLog(app)]);
    const routes = await boundFor(container, Routes, roles);
    const checks = await boundFor(container, HealthChecks, roles);
    const workers = await boundFor(container, Workers, roles);
    const reactors = await boundFor(container, Reactors, roles);
    const { host, port, trustedProxies } = settings;
    // A process that is limited to some senders is ready without the others.
    const senders = app.senders.filter(({ name }) => serves(settings, name));
    const health = (): Promise<Health> => checkHealth({ ...app, senders }, checks);
    const server = await listen({
      app,
      host,
      port,
      trustedProxies,
      routes,
      health,
      authentication: container.get(Team),
    });
    const stopping = new AbortController();
    const working = [
      ...reactors.map((reactor) => runReactor(app, reactor, stopping.signal)),
      ...workers.map((worker) => worker(app, stopping.signal)),
    ];
    // It stops last, because requests and workers that are finishing wait for it.
    const projecting = new AbortController();
    const projector = roles.includes('projector')
      ? projectorFor(settings, { alone: roles.length === 1 })(app, projecting.signal)
      : undefined;

    async function stop(): Promise<void> {
      stopping.abort();
      await Promise.all([...working, server?.close()]);
      projecting.abort();
      await projector;
      await close();
    }
    return { app, url: server?.url, stop };
  } catch (error) {
    await close();
    throw error;
  }
}

/** A store that is down stops nothing: the service starts, says so in its health, and carries on when it is back. */
async function refuseNewerData(app: App): Promise<void> {
  try {
    await app.installation();
  } catch (error) {
    if (!(error instanceof StoreUnavailable)) throw error;
    app.logger.error({ error }, 'starting without the event log');
  }
}

async function listen(options: HttpOptions): Promise<HttpServer | undefined> {
  try {
    return await startHttpServer(options);
  } catch (error) {
    if (options.routes.length > 0) throw error;
    // Copies on one machine often share their settings, and one without routes would serve only health and metrics.
    options.app.logger.warn({ cause: asError(error).message }, 'not serving health and metrics');
    return undefined;
  }
}
