import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { systemClock, systemRandomness } from '../../adapters/outbound/clock/system-clock.js';
import { createLogger } from '../../adapters/outbound/observability/logger.js';
import { createMetrics } from '../../adapters/outbound/observability/metrics.js';
import { openSqliteEventLog } from '../../adapters/outbound/sqlite/event-log.js';
import { openSqliteStores } from '../../adapters/outbound/sqlite/stores.js';
import { createApp, type Ports, type Tuning } from '../../application/app.js';
import { runProjector } from '../../application/projector.js';

export const tempDir = () => mkdtempSync(join(tmpdir(), 'vestnik-'));

/** The application on SQLite with its projector running. A `dir` that is passed in is kept. */
export async function startApp(options: { dir?: string; tuning?: Tuning; wrap?: (ports: Ports) => Ports } = {}) {
  const { dir = tempDir(), wrap = (ports) => ports } = options;
  const log = openSqliteEventLog(join(dir, 'events.db'));
  const { documents, leases, drafts, close } = openSqliteStores(dir);
  const logger = createLogger(process.env.VESTNIK_LOG_LEVEL ?? 'silent', []);
  const metrics = createMetrics({ process: false });
  const app = createApp(
    wrap({ log, documents, leases, drafts, clock: systemClock, random: systemRandomness, logger, metrics }),
    options.tuning,
  );
  const stopping = new AbortController();
  const projector = runProjector(app, stopping.signal);
  await app.readModels.catchUp();
  return {
    app,
    dir,
    async stop() {
      stopping.abort();
      await projector;
      await close();
      await log.close();
      if (!options.dir) rmSync(dir, { recursive: true, force: true });
    },
  };
}
