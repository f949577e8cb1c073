import { ContainerModule } from 'inversify';
import { personSequenceRoutes } from '../../adapters/inbound/http/api/sequences/people.js';
import { sequenceRoutes } from '../../adapters/inbound/http/api/sequences/sequences.js';
import { eraseCustomEventsOf } from '../../application/sequences/custom-events.js';
import { sequenceJobKinds } from '../../application/sequences/job.js';
import { sequenceReactor } from '../../application/sequences/reactor.js';
import { customEventProjection } from '../../projections/sequences/custom-events.js';
import { enrolmentProjection, stepCopyProjection } from '../../projections/sequences/enrolments.js';
import { sequenceProjection } from '../../projections/sequences/sequences.js';
import { App, Erasers, JobKinds, Projections, Reactors, Routes } from './tokens.js';

export const sequences = new ContainerModule(({ bind }) => {
  bind(Projections).toConstantValue([
    sequenceProjection,
    enrolmentProjection,
    stepCopyProjection,
    customEventProjection,
  ]);
  bind(JobKinds).toConstantValue(sequenceJobKinds);
  bind(Erasers).toConstantValue([eraseCustomEventsOf]);
  bind(Reactors)
    .toResolvedValue((app: App) => [sequenceReactor(app)], [App])
    .whenNamed('sender');
  bind(Routes).toResolvedValue(sequenceRoutes).whenNamed('api');
  bind(Routes).toResolvedValue(personSequenceRoutes).whenNamed('api');
});
