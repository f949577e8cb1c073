import { amendmentRoutes } from '../../adapters/inbound/http/amendments.js';
import { publicationRoutes } from '../../adapters/inbound/http/publications.js';
import type { App } from '../../application/app.js';
import { runTimekeeper } from '../../application/publications/timekeeper.js';
import type { Part, Role } from '../part.js';
import type { Settings } from '../settings.js';

/** Needs no bot token: what is accepted here waits for a copy that has one. */
export const publicationsPart = (app: App, { timezone }: Settings, roles: readonly Role[]): Part => ({
  routes: roles.includes('api') ? [...publicationRoutes({ app, timezone }), ...amendmentRoutes({ app })] : [],
  workers: roles.includes('sender') ? [(signal) => runTimekeeper(app, signal)] : [],
});
