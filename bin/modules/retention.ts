import { ContainerModule } from 'inversify';
import { type Retention, retentionWorker } from '../../application/retention/worker.js';
import { complainerProjection } from '../../projections/engagement/complainers.js';
import { keptTotalsProjection } from '../../projections/reports/totals.js';
import { keptActsProjection } from '../../projections/retention/audit.js';
import {
  expiredConversationProjection,
  expiredRelayReportsProjection,
} from '../../projections/retention/conversations.js';
import { expiredJobProjection, expiredReportsProjection } from '../../projections/retention/jobs.js';
import { HealthChecks, Projections, Settings, token, Workers } from './tokens.js';

const Keeper = token<Retention>('retention');

export const retention = new ContainerModule(({ bind }) => {
  bind(Projections).toConstantValue([
    expiredJobProjection,
    expiredReportsProjection,
    expiredConversationProjection,
    expiredRelayReportsProjection,
    complainerProjection,
    keptActsProjection,
    keptTotalsProjection,
  ]);
  bind(Keeper)
    .toResolvedValue(({ retentionDays }: Settings) => retentionWorker(retentionDays), [Settings])
    .inSingletonScope();
  bind(Workers)
    .toResolvedValue(({ run }: Retention) => [run], [Keeper])
    .whenNamed('projector');
  bind(HealthChecks)
    .toResolvedValue(
      ({ health }: Retention, { retentionDays }: Settings) => (retentionDays ? [health] : []),
      [Keeper, Settings],
    )
    .whenNamed('projector');
});
