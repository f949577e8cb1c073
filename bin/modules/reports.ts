import { ContainerModule } from 'inversify';
import { reportRoutes } from '../../adapters/inbound/http/api/reports/figures.js';
import { overviewRoutes } from '../../adapters/inbound/http/api/reports/overview.js';
import { peopleLookupRoutes } from '../../adapters/inbound/http/api/reports/people-lookups.js';
import { personDataRoutes } from '../../adapters/inbound/http/api/reports/person-data.js';
import { queueRoutes } from '../../adapters/inbound/http/api/reports/queue.js';
import { senderRoutes } from '../../adapters/inbound/http/api/reports/senders.js';
import {
  broadcastAuthorProjection,
  postAuthorProjection,
  sequenceAuthorProjection,
} from '../../projections/reports/authors.js';
import { outcomeTotalsProjection, responseTotalsProjection } from '../../projections/reports/totals.js';
import { Projections, Routes } from './tokens.js';

export const reports = new ContainerModule(({ bind }) => {
  bind(Projections).toConstantValue([
    outcomeTotalsProjection,
    responseTotalsProjection,
    broadcastAuthorProjection,
    postAuthorProjection,
    sequenceAuthorProjection,
  ]);
  bind(Routes).toResolvedValue(reportRoutes).whenNamed('api');
  bind(Routes).toResolvedValue(overviewRoutes).whenNamed('api');
  bind(Routes).toResolvedValue(senderRoutes).whenNamed('api');
  bind(Routes).toResolvedValue(queueRoutes).whenNamed('api');
  bind(Routes).toResolvedValue(peopleLookupRoutes).whenNamed('api');
  bind(Routes).toResolvedValue(personDataRoutes).whenNamed('api');
});
