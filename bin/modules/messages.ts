import { ContainerModule } from 'inversify';
import { messageRoutes } from '../../adapters/inbound/http/api/messages/messages.js';
import { eraseMessagesTo } from '../../application/messages/erasure.js';
import { messageJobKinds } from '../../application/messages/job-kinds.js';
import { messageProjection } from '../../projections/messages/messages.js';
import { messageProgressProjection, messageStatusProjection } from '../../projections/messages/statuses.js';
import { Erasers, JobKinds, Projections, Routes } from './tokens.js';

export const messages = new ContainerModule(({ bind }) => {
  bind(Projections).toConstantValue([messageProjection, messageStatusProjection, messageProgressProjection]);
  bind(JobKinds).toConstantValue(messageJobKinds);
  bind(Erasers).toConstantValue([eraseMessagesTo]);
  bind(Routes).toResolvedValue(messageRoutes).whenNamed('api');
});
