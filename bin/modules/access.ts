import { ContainerModule } from 'inversify';
import { keyRoutes } from '../../adapters/inbound/http/api/access/keys.js';
import { userRoutes } from '../../adapters/inbound/http/api/access/users.js';
import { teamAuthentication } from '../../adapters/inbound/http/frame/authentication.js';
import { generatedApiToken } from '../../application/access/api-token.js';
import { ApiToken, App, Routes, Settings, Team } from './tokens.js';

export const access = new ContainerModule(({ bind }) => {
  bind(ApiToken).toResolvedValue(
    (app: App, { apiToken }: Settings) =>
      async () =>
        apiToken ?? generatedApiToken(app),
    [App, Settings],
  );
  bind(Team).toResolvedValue(teamAuthentication, [App, ApiToken]);
  bind(Routes)
    .toResolvedValue(() => [...userRoutes(), ...keyRoutes()])
    .whenNamed('api');
});
