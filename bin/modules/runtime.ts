import { ContainerModule } from 'inversify';
import { systemClock, systemRandomness } from '../../adapters/outbound/clock/system-clock.js';
import { createLogger } from '../../adapters/outbound/observability/logger.js';
import { createMetrics } from '../../adapters/outbound/observability/metrics.js';
import { upcast } from '../../application/operations/upcast.js';
import { createApp, defaultTuning } from '../../application/runtime/app.js';
import { threadedMailCompiler } from './mail-compiler.js';
import { App, Erasers, Log, Logging, Projections, Senders, Settings, Stores } from './tokens.js';

export const runtime = new ContainerModule(({ bind }) => {
  bind(Logging).toResolvedValue(
    (settings: Settings) => createLogger(settings.logLevel, secretsOf(settings)),
    [Settings],
  );
  bind(App).toDynamicValue(async (context) => {
    const { leaseMs, publicUrl, timezone } = context.get(Settings);
    const log = await context.getAsync(Log);
    const { documents, leases, workingState } = await context.getAsync(Stores);
    return createApp(
      {
        log,
        upcast,
        documents,
        leases,
        workingState,
        clock: systemClock,
        random: systemRandomness,
        logger: context.get(Logging),
        metrics: createMetrics({ process: true }),
        projections: context.getAll(Projections).flat(),
        erasers: context.getAll(Erasers).flat(),
        senders: context.getAll(Senders).flat(),
        compileApart: threadedMailCompiler(),
        publicUrl,
        timezone,
      },
      { ...defaultTuning, leaseMs },
    );
  });
});

function secretsOf({ apiToken, bots, relays, bounces, crm }: Settings): string[] {
  // Cutting a very short one out of every line would garble the log, and give the token away by the gaps.
  return [
    apiToken,
    ...bots.flatMap(({ token, proxy }) => [token, proxy && new URL(proxy).password]),
    ...relays.flatMap(({ secrets }) => secrets),
    ...bounces.secrets,
    ...crm.secrets,
  ].filter((secret): secret is string => secret !== undefined && secret.length >= 12);
}
