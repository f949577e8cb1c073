import { ContainerModule } from 'inversify';
import { segmentRoutes } from '../../adapters/inbound/http/api/audiences/segments.js';
import { funnel } from '../../adapters/inbound/telegram/screens/funnel.js';
import { invite } from '../../adapters/inbound/telegram/screens/invite.js';
import { partners } from '../../adapters/inbound/telegram/screens/partners.js';
import { savedSegmentProjection } from '../../projections/audiences/saved-segments.js';
import { BotFeatures, Projections, Routes } from './tokens.js';

export const audiences = new ContainerModule(({ bind }) => {
  bind(Projections).toConstantValue([savedSegmentProjection]);
  bind(Routes).toResolvedValue(segmentRoutes).whenNamed('api');
  bind(BotFeatures).toConstantValue([partners, funnel, invite]);
});
