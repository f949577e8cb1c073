import { ContainerModule } from 'inversify';
import { forwardedUpdateRoutes, telegramWebhookRoutes } from '../../adapters/inbound/http/api/telegram/updates.js';
import type { Route } from '../../adapters/inbound/http/frame/route.js';
import type { TelegramBot } from '../../adapters/inbound/telegram/bot.js';
import { menu } from '../../adapters/inbound/telegram/screens/menu.js';
import { start } from '../../adapters/inbound/telegram/screens/start.js';
import { forgetWizard } from '../../application/people/wizard-state.js';
import { laneOf } from '../../domain/kernel/sender.js';
import { serves } from '../settings/settings.js';
import { BotLines } from './telegram.js';
import { App, BotFeatures, Erasers, HealthChecks, Reactors, Routes, Settings, token, Workers } from './tokens.js';

const Bots = token<TelegramBot[]>('bots');

export const bot = new ContainerModule(({ bind }) => {
  bind(BotFeatures).toConstantValue([start, menu]);
  bind(Erasers).toConstantValue([forgetWizard]);
  bind(Bots).toDynamicValue(async (context) => {
    const lines = (await context.getAsync(BotLines)).filter(({ settings }) =>
      serves(context.get(Settings), settings.name),
    );
    if (lines.length === 0) return [];
    const { createBot } = await import('../../adapters/inbound/telegram/bot.js');
    const { timezone, publicUrl } = context.get(Settings);
    const features = context.getAll(BotFeatures).flat();
    return lines.map(({ lane, connection: { client }, settings: { name, updates, adminTelegramIds, segments } }) =>
      createBot({
        app: context.get(App),
        lane,
        client,
        features,
        settings: { name, updates, adminTelegramIds, segments, timezone, publicUrl },
      }),
    );
  });
  bind(Routes).toResolvedValue(routesOf, [Bots]).whenNamed('bot');
  bind(Reactors)
    .toResolvedValue((bots: TelegramBot[]) => bots.map(({ notices }) => notices), [Bots])
    .whenNamed('bot');
  bind(Workers)
    .toResolvedValue((bots: TelegramBot[]) => bots.map((each) => (_, signal) => each.run(signal)), [Bots])
    .whenNamed('bot');
  bind(HealthChecks)
    .toResolvedValue(
      (bots: TelegramBot[]) =>
        bots.map(({ name, trouble }) => ({ name: `${laneOf('telegram', name)}Updates`, trouble })),
      [Bots],
    )
    .whenNamed('bot');
});

const routesOf = (bots: TelegramBot[]): Route[] => [
  ...telegramWebhookRoutes(bots.filter(({ updates }) => updates === 'webhook')),
  ...forwardedUpdateRoutes(bots.filter(({ updates }) => updates === 'forwarded')),
];
