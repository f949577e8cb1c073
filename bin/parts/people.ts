import { listRoutes } from '../../adapters/inbound/http/lists.js';
import { signupRoutes } from '../../adapters/inbound/http/signup.js';
import { sourcePolicyRoutes } from '../../adapters/inbound/http/source-policies.js';
import { subscriberRoutes } from '../../adapters/inbound/http/subscribers.js';
import type { App } from '../../application/app.js';
import { runErasures } from '../../application/subscribers/erasure.js';
import type { Part, Role } from '../part.js';
import type { Settings } from '../settings.js';

export function peoplePart(app: App, { timezone, publicUrl, email }: Settings, roles: readonly Role[]): Part {
  const context = { app, timezone, publicUrl, mail: email !== undefined };
  const routes = [subscriberRoutes, listRoutes, sourcePolicyRoutes, signupRoutes];
  return {
    routes: roles.includes('api') ? routes.flatMap((routesFor) => routesFor(context)) : [],
    workers: roles.includes('projector') ? [(signal) => runErasures(app, signal)] : [],
  };
}
