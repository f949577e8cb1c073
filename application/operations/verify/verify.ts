import type { App } from '../../app.js';
import { findInstallation } from '../../installation.js';
import type { DocumentStore } from '../../ports/document-store.js';
import type { OnProgress } from '../read-log.js';
import { checkAddresses } from './addresses.js';
import { checkJobs } from './deliveries.js';
import { startReplay } from './replay.js';
import { compareRows } from './rows.js';

export interface VerifyOptions {
  scratch: DocumentStore;
  /** Other applications may write to this store too. */
  shared: boolean;
  progress: OnProgress;
  /** Each problem begins with the stream or row that has it, and quotes no personal data. */
  report: (problem: string) => void;
}

interface Verified {
  events: number;
  /** Undefined when events that cannot be read left nothing to compare the read models with. */
  rows?: number;
}

/** Checks the log, then the read models against a fresh projection of it. It appends nothing. */
export async function verify(app: App, options: VerifyOptions): Promise<Verified> {
  const installed = await findInstallation(app);
  const replay = await startReplay(app, options);
  try {
    await replay.advanceTo(await app.log.head(), options.progress);
    if (!installed) {
      if (replay.events() > 0) options.report('stream installation-vestnik: it is missing');
      return { events: replay.events(), rows: replay.events() > 0 ? undefined : 0 };
    }
    await checkJobs(options);
    if (!replay.readable()) return { events: replay.events() };
    await checkAddresses(app, options);
    const rows = await compareRows(app, replay, options);
    return { events: replay.events(), rows };
  } finally {
    await replay.stop();
  }
}
