import { ContainerModule } from 'inversify';
import { fileURLToPath } from 'node:url';
import { consolePages } from '../../adapters/inbound/console/server/pages.js';
import { sessionRoutes } from '../../adapters/inbound/console/server/session.js';
import { builtFile } from './build.js';
import { ApiToken, ConsoleLinks, Team, Routes, Settings } from './tokens.js';

export const webConsole = new ContainerModule(({ bind }) => {
  bind(Routes)
    .toDynamicValue((context) => {
      const folder = fileURLToPath(builtFile('adapters/inbound/console/web/'));
      const { timezone, publicUrl } = context.get(Settings);
      const session = { authentication: context.get(Team), apiToken: context.get(ApiToken) };
      const links = context.getAll(ConsoleLinks).flat();
      return [...consolePages({ folder, publicUrl }), ...sessionRoutes({ ...session, timezone, links })];
    })
    .whenNamed('api');
});
