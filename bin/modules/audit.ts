import { ContainerModule } from 'inversify';
import { auditRoutes } from '../../adapters/inbound/http/api/audit/audit.js';
import { auditProjections } from '../../projections/audit/actions.js';
import { Projections, Routes } from './tokens.js';

export const audit = new ContainerModule(({ bind }) => {
  bind(Projections).toConstantValue(auditProjections);
  bind(Routes).toResolvedValue(auditRoutes).whenNamed('api');
});
