import { ContainerModule } from 'inversify';
import { approvalRoutes } from '../../adapters/inbound/http/api/broadcasts/approval.js';
import { broadcastRoutes } from '../../adapters/inbound/http/api/broadcasts/broadcasts.js';
import { deadRunRoutes } from '../../adapters/inbound/http/api/broadcasts/dead-runs.js';
import { historyRoutes } from '../../adapters/inbound/http/api/broadcasts/history.js';
import { ledgerReportRoutes } from '../../adapters/inbound/http/api/broadcasts/ledger-reports.js';
import { verdicts } from '../../adapters/inbound/telegram/approval/verdicts.js';
import { broadcastList } from '../../adapters/inbound/telegram/screens/broadcast-list.js';
import { broadcastRecall } from '../../adapters/inbound/telegram/screens/broadcast-recall.js';
import { broadcastWizard } from '../../adapters/inbound/telegram/wizard/broadcast-flow.js';
import { correctBroadcastWizard } from '../../adapters/inbound/telegram/wizard/correct-broadcast-flow.js';
import { fixWizard } from '../../adapters/inbound/telegram/wizard/fix-flow.js';
import { broadcastJobKinds } from '../../application/broadcasts/job-kinds.js';
import { overseer } from '../../application/broadcasts/overseer.js';
import { runRollCalls } from '../../application/broadcasts/roll-call.js';
import { broadcastProjection } from '../../projections/broadcasts/broadcasts.js';
import { rollCallProjections } from '../../projections/broadcasts/roll-calls.js';
import { sendingProjection, unknownRecipientsProjection } from '../../projections/broadcasts/sendings.js';
import { BotFeatures, JobKinds, Projections, Reactors, Routes, Workers } from './tokens.js';

export const broadcasts = new ContainerModule(({ bind }) => {
  bind(Projections).toConstantValue([broadcastProjection, sendingProjection, unknownRecipientsProjection]);
  bind(Projections).toConstantValue(rollCallProjections);
  bind(Workers).toConstantValue([runRollCalls]).whenNamed('sender');
  bind(Reactors).toConstantValue([overseer]).whenNamed('sender');
  bind(JobKinds).toConstantValue(broadcastJobKinds);
  bind(BotFeatures).toConstantValue([
    broadcastWizard,
    fixWizard,
    correctBroadcastWizard,
    broadcastList,
    broadcastRecall,
    verdicts,
  ]);
  bind(Routes).toResolvedValue(broadcastRoutes).whenNamed('api');
  bind(Routes).toResolvedValue(approvalRoutes).whenNamed('api');
  bind(Routes).toResolvedValue(deadRunRoutes).whenNamed('api');
  bind(Routes).toResolvedValue(historyRoutes).whenNamed('api');
  bind(Routes).toResolvedValue(ledgerReportRoutes).whenNamed('api');
});
