import { ContainerModule } from 'inversify';
import { dealChatRoutes } from '../../adapters/inbound/http/api/deals/chats.js';
import { dealEventRoutes } from '../../adapters/inbound/http/api/deals/events.js';
import { dealListingRoutes } from '../../adapters/inbound/http/api/deals/listing.js';
import { operatorOrMember } from '../../adapters/inbound/http/api/deals/readers.js';
import type { TeamAuthentication } from '../../adapters/inbound/http/frame/authentication.js';
import type { Route } from '../../adapters/inbound/http/frame/route.js';
import { type ChatWatch, createChatWatch } from '../../application/deals/chat-watch.js';
import { type Desk, openDesk } from '../../application/deals/desk.js';
import { startCounters } from '../../application/deals/metrics.js';
import { runBacklogGauges, runParkedRechecks } from '../../application/deals/parked.js';
import type { Tracer } from '../../application/ports/tracer.js';
import { deadLetterProjection } from '../../projections/deals/dead-letters.js';
import { chatProjection } from '../../projections/deals/deal-chats.js';
import { App, Team, Projections, Routes, Settings, token, Workers } from './tokens.js';

type Tracing = { tracer?: Tracer; close?: () => Promise<void> };
const Tracing = token<Tracing>('tracing');
export const DealDesk = token<Desk>('deal desk');
const Watch = token<ChatWatch>('chat watch');

export const deals = new ContainerModule(({ bind }) => {
  bind(Projections).toConstantValue([chatProjection, deadLetterProjection]);
  bind(Tracing)
    .toResolvedValue(openTracing, [Settings, App])
    .inSingletonScope()
    .onDeactivation(({ close }) => close?.());
  bind(DealDesk).toResolvedValue(
    (app: App, { tracer }: Tracing) => {
      startCounters(app.metrics);
      return openDesk(app, tracer);
    },
    [App, Tracing],
  );
  bind(Watch).toResolvedValue(createChatWatch, [App]);

  bind(Routes).toResolvedValue(routes, [Settings, DealDesk, Watch, Team]).whenNamed('api');
  bind(Workers)
    .toResolvedValue((watch: ChatWatch) => [(_, signal) => watch.run(signal)], [Watch])
    .whenNamed('api');
  bind(Workers)
    .toResolvedValue(
      ({ crm }: Settings, desk: Desk) => [
        (_, signal) => runParkedRechecks(desk, crm.parkLimitMs, signal),
        runBacklogGauges,
      ],
      [Settings, DealDesk],
    )
    .whenNamed('crm');
});

async function openTracing({ crm }: Settings, { logger }: App): Promise<Tracing> {
  if (!crm.tracing) return {};
  const { openOtlpTracer } = await import('../../adapters/outbound/tracing/otlp-tracer.js');
  return openOtlpTracer(crm.tracing, logger);
}

function routes({ crm }: Settings, desk: Desk, watch: ChatWatch, operator: TeamAuthentication): Route[] {
  const { topics, corsOrigins, maxStreams, tokenLifeMs } = crm;
  const authentication = operatorOrMember(desk.app, operator);
  return [
    ...dealEventRoutes(desk, topics),
    ...dealChatRoutes({ desk, metrics: desk.app.metrics, watch, authentication, corsOrigins, maxStreams, tokenLifeMs }),
    ...dealListingRoutes(),
  ];
}
