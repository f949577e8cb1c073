import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import { knownEvents } from '../../application/operations/catalogue.js';
import { runProjector } from '../../application/operations/projector.js';
import type { App } from '../../application/runtime/app.js';
import { repeat } from '../../application/runtime/workers.js';
import { runsFromSource } from './build.js';
import type { Brief, Report } from './projector-worker.js';
import type { Settings } from './tokens.js';

export type Projector = (app: App, signal: AbortSignal) => Promise<void>;

/**
 * SQLite holds the thread that writes to it, so a projector that shares a process with other work gets its own. With
 * MongoDB a thread only costs more CPU.
 */
export function projectorFor(settings: Settings, { alone }: { alone: boolean }): Projector {
  if (settings.mongoUrl || alone || runsFromSource) return runProjector;
  return (app, signal) => repeat(app, 'projector thread', 0, signal, () => runThread(app, settings, signal));
}

/** Ends once the thread has, and throws what ended it. */
async function runThread(app: App, { dataDir, eventStoreUrl }: Settings, signal: AbortSignal): Promise<void> {
  const versions = app.projections.map(({ version }) => version);
  const workerData: Brief = { stores: { dataDir, eventStoreUrl }, tuning: app.tuning, knownEvents, versions };
  // Batches are garbage at once. Under the default limits V8 would keep tens of megabytes of them between collections.
  // With much less than this, copying them takes a third of the thread's time. The servers' drivers make more garbage.
  const resourceLimits = {
    maxYoungGenerationSizeMb: eventStoreUrl ? 48 : 24,
    maxOldGenerationSizeMb: 1024,
  };
  const thread = new Worker(new URL('projector-worker.js', import.meta.url), { workerData, resourceLimits });
  thread.on('message', (report: Report) => {
    if (report.kind === 'advanced') app.readModels.advanced.wake();
    else if (report.kind === 'following') app.readModels.news.setProjectedHere(report.isHere);
    else if (report.kind === 'log') app.logger[report.level](report.fields, report.message);
    else app.metrics.add(report.counter, report.labels, report.amount);
  });
  const stop = (): void => thread.postMessage('stop');
  signal.addEventListener('abort', stop);
  try {
    await once(thread, 'exit');
  } finally {
    signal.removeEventListener('abort', stop);
    app.readModels.news.setProjectedHere(false);
  }
}
