import { ContainerModule } from 'inversify';
import { policyRoutes } from '../../adapters/inbound/http/api/policy/policy.js';
import { policyProjection } from '../../projections/policy/policy.js';
import { Projections, Routes } from './tokens.js';

export const policy = new ContainerModule(({ bind }) => {
  bind(Projections).toConstantValue([policyProjection]);
  bind(Routes).toResolvedValue(policyRoutes).whenNamed('api');
});
