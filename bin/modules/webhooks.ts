import { ContainerModule } from 'inversify';
import { feedRoutes } from '../../adapters/inbound/http/api/webhooks/feed.js';
import { webhookRoutes } from '../../adapters/inbound/http/api/webhooks/webhooks.js';
import { type WebhookPoster, webhookPoster } from '../../adapters/outbound/webhooks/poster.js';
import { runReactor } from '../../application/operations/reactors.js';
import type { PostWebhook } from '../../application/ports/webhook-poster.js';
import { webhookReactor, whileEndpointsExist } from '../../application/webhooks/reactor.js';
import { endpointProjection } from '../../projections/webhooks/endpoints.js';
import { webhookProjection } from '../../projections/webhooks/webhooks.js';
import { type App, Projections, Routes, token, Workers } from './tokens.js';

const Poster = token<WebhookPoster>('webhook poster');

/** Its reactor is not among `Reactors`, which all run from the start. */
export const runWebhooks = (app: App, signal: AbortSignal, post: PostWebhook): Promise<void> =>
  whileEndpointsExist(app, signal, (shift) => runReactor(app, webhookReactor(app, post), shift));

export const webhooks = new ContainerModule(({ bind }) => {
  bind(Projections).toConstantValue([endpointProjection, webhookProjection]);
  bind(Poster)
    .toResolvedValue(() => webhookPoster())
    .inSingletonScope()
    .onDeactivation(({ close }) => close());
  bind(Workers)
    .toResolvedValue(
      ({ post }: WebhookPoster) => [(app: App, signal: AbortSignal) => runWebhooks(app, signal, post)],
      [Poster],
    )
    .whenNamed('sender');
  bind(Routes)
    .toResolvedValue(({ post }: WebhookPoster) => webhookRoutes(post), [Poster])
    .whenNamed('api');
  bind(Routes).toResolvedValue(feedRoutes).whenNamed('api');
});
