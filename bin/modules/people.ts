import { ContainerModule } from 'inversify';
import { fieldRoutes } from '../../adapters/inbound/http/api/people/fields.js';
import { identityRoutes } from '../../adapters/inbound/http/api/people/identity.js';
import { importRoutes } from '../../adapters/inbound/http/api/people/import.js';
import { listRoutes } from '../../adapters/inbound/http/api/people/lists.js';
import { sourcePolicyRoutes } from '../../adapters/inbound/http/api/people/source-policies.js';
import { subscriberRoutes } from '../../adapters/inbound/http/api/people/subscribers.js';
import { admin } from '../../adapters/inbound/telegram/screens/admin.js';
import { consent } from '../../adapters/inbound/telegram/screens/consent.js';
import { timezone } from '../../adapters/inbound/telegram/screens/timezone.js';
import { runErasures } from '../../application/people/erasure.js';
import { runMerges } from '../../application/people/merge.js';
import { fieldProjection } from '../../projections/people/fields.js';
import { listProjection } from '../../projections/people/lists.js';
import { sourcePolicyProjection } from '../../projections/people/source-policies.js';
import { subscriberProjection } from '../../projections/people/subscriber-projection.js';
import { BotFeatures, Projections, Routes, Settings, Workers } from './tokens.js';

export const people = new ContainerModule(({ bind }) => {
  bind(Projections).toConstantValue([subscriberProjection, listProjection, fieldProjection, sourcePolicyProjection]);
  bind(BotFeatures).toConstantValue([consent, timezone, admin]);
  bind(Routes).toResolvedValue(importRoutes, [Settings]).whenNamed('api');
  bind(Routes).toResolvedValue(subscriberRoutes).whenNamed('api');
  bind(Routes).toResolvedValue(listRoutes, [Settings]).whenNamed('api');
  bind(Routes).toResolvedValue(fieldRoutes).whenNamed('api');
  bind(Routes).toResolvedValue(sourcePolicyRoutes).whenNamed('api');
  bind(Routes).toResolvedValue(identityRoutes).whenNamed('api');
  bind(Workers).toConstantValue([runErasures, runMerges]).whenNamed('projector');
});
