import { ContainerModule } from 'inversify';
import { statisticsRoutes } from '../../adapters/inbound/http/api/engagement/statistics.js';
import { trackingRoutes } from '../../adapters/inbound/http/pages/tracking.js';
import { unsubscribeRoutes } from '../../adapters/inbound/http/pages/unsubscribe.js';
import { answerButtons } from '../../adapters/inbound/telegram/screens/answer-buttons.js';
import { results } from '../../adapters/inbound/telegram/screens/results.js';
import { assetReader } from '../../application/content/assets.js';
import { clickReader } from '../../application/content/links/links.js';
import { type HitRecorder, hitRecorder } from '../../application/engagement/hits.js';
import { pollCopyProjection, pollResultProjection } from '../../projections/engagement/polls.js';
import { postClickProjection } from '../../projections/engagement/post-clicks.js';
import {
  breakdownProjection,
  engagementProjection,
  sentTimelineProjection,
} from '../../projections/engagement/statistics.js';
import { App, BotFeatures, Projections, Routes, token } from './tokens.js';

const Hits = token<HitRecorder>('hits');

/** Links in mail that was already sent keep working while the channel is off. */
export const engagement = new ContainerModule(({ bind }) => {
  bind(Projections).toConstantValue([
    engagementProjection,
    breakdownProjection,
    sentTimelineProjection,
    pollCopyProjection,
    pollResultProjection,
    postClickProjection,
  ]);
  bind(BotFeatures).toConstantValue([answerButtons, results]);
  bind(Hits)
    .toResolvedValue(hitRecorder, [App])
    .inSingletonScope()
    .onDeactivation((hits) => hits.drain());
  bind(Routes).toResolvedValue(statisticsRoutes).whenNamed('api');
  bind(Routes).toResolvedValue(unsubscribeRoutes).whenNamed('api');
  bind(Routes)
    .toResolvedValue(
      (app: App, hits: HitRecorder) =>
        trackingRoutes({ hits, readClick: clickReader(app), readAsset: assetReader(app) }),
      [App, Hits],
    )
    .whenNamed('api');
});
