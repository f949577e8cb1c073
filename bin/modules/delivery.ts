import { ContainerModule } from 'inversify';
import { openJobKinds } from '../../application/delivery/jobs/job-definition.js';
import { runSender } from '../../application/delivery/jobs/sender.js';
import { zoneChangesReactor } from '../../application/delivery/limits/zone-changes.js';
import { shareLanes } from '../../application/delivery/sharing.js';
import { senderOfLane } from '../../domain/kernel/sender.js';
import { backCountProjection } from '../../projections/delivery/counted-copies.js';
import { deferralProjection } from '../../projections/delivery/deferrals.js';
import { failureProjection } from '../../projections/delivery/failures.js';
import { ledgerProjection } from '../../projections/delivery/ledger-projection.js';
import { paceProjection } from '../../projections/delivery/pace.js';
import { serves } from '../settings/settings.js';
import { JobKinds, Lanes, Projections, Reactors, Settings, Workers } from './tokens.js';

export const delivery = new ContainerModule(({ bind }) => {
  bind(Projections).toConstantValue([
    ledgerProjection,
    deferralProjection,
    backCountProjection,
    failureProjection,
    paceProjection,
  ]);
  bind(Reactors).toConstantValue([zoneChangesReactor]).whenNamed('sender');
  bind(Workers)
    .toDynamicValue(async (context) => {
      const definitions = context.getAll(JobKinds).flat();
      const lanes = (await context.getAllAsync(Lanes))
        .flat()
        .filter(({ id }) => serves(context.get(Settings), senderOfLane(id).name));
      return [
        (app, signal) =>
          shareLanes(
            app,
            lanes,
            (lane, own) => runSender(app, lane, openJobKinds(app, definitions), own, lanes),
            signal,
          ),
      ];
    })
    .whenNamed('sender');
});
