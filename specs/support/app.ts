import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { systemClock, systemRandomness } from '../../adapters/outbound/clock/system-clock.js';
import { createLogger } from '../../adapters/outbound/observability/logger.js';
import { createMetrics } from '../../adapters/outbound/observability/metrics.js';
import { openSqliteEventLog } from '../../adapters/outbound/sqlite/event-log.js';
import { openSqliteStores } from '../../adapters/outbound/sqlite/stores.js';
import { runProjector } from '../../application/operations/projector.js';
import type { Ports } from '../../application/ports/ports.js';
import { type App, createApp, type Tuning } from '../../application/runtime/app.js';
import { inBackground } from './background.js';
import { features } from './modules.js';

export const tempDir = () => mkdtempSync(join(tmpdir(), 'vestnik-'));

/** The result stops it. */
export const startProjector = (app: App) => inBackground((signal) => runProjector(app, signal));

/** The application on SQLite with its projector running. A `dir` that is passed in is kept. */
export async function startApp(options: { dir?: string; tuning?: Tuning; wrap?: (ports: Ports) => Ports } = {}) {
  const { dir = tempDir(), wrap = (ports) => ports } = options;
  const log = openSqliteEventLog(join(dir, 'events.sqlite'));
  const { documents, leases, workingState, close } = openSqliteStores(dir);
  const logger = createLogger(process.env.VESTNIK_LOG_LEVEL ?? 'silent', []);
  const metrics = createMetrics({ process: false });
  const app = createApp(
    wrap({
      log,
      documents,
      ...features,
      leases,
      workingState,
      clock: systemClock,
      random: systemRandomness,
      logger,
      metrics,
    }),
    options.tuning,
  );
  const stopProjector = startProjector(app);
  await app.readModels.catchUp();
  return {
    app,
    dir,
    async stop() {
      await stopProjector();
      await close();
      await log.close();
      if (!options.dir) rmSync(dir, { recursive: true, force: true });
    },
  };
}
