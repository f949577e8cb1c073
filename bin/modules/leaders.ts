import { ContainerModule } from 'inversify';
import { botSettingsRoutes } from '../../adapters/inbound/http/api/leaders/bot-settings.js';
import { leaderRoutes } from '../../adapters/inbound/http/api/leaders/leaders.js';
import { Routes, Settings } from './tokens.js';

export const leaders = new ContainerModule(({ bind }) => {
  bind(Routes).toResolvedValue(leaderRoutes).whenNamed('api');
  bind(Routes)
    .toResolvedValue(({ bots }: Settings) => botSettingsRoutes(bots), [Settings])
    .whenNamed('api');
});
