import { StoreUnavailable } from '../../application/ports/store-unavailable.js';
import { readInstallation, refuseLostLog } from '../../application/runtime/installation.js';
import { formatVersion } from '../../domain/kernel/installation.js';
import { type Check, fine, problem, warning } from './check.js';
import { eventLogCheck } from './stores.js';

export const olderFormatCheck: Check = {
  subject: 'Format',
  run: () =>
    Promise.resolve([
      warning(
        'the data is of an older format. Opening it would upgrade it, so the stores were not checked',
        'back it up with the older version and stop every copy; then start `vestnik serve`, which upgrades it for good',
      ),
    ]),
};

export const formatCheck: Check = {
  subject: 'Format',
  needs: [eventLogCheck.subject],
  async run({ app }) {
    const { installed, restoring } = await readInstallation(app);
    if (restoring) {
      const text = `the restore of the backup taken at ${restoring.backupTakenAt} has not finished`;
      return [problem(text, 'unless it is still running, run `vestnik restore` again with the same file')];
    }
    // A store that is down has its own finding.
    await refuseLostLog(app).catch((error: unknown) => {
      if (!(error instanceof StoreUnavailable)) throw error;
    });
    return [fine(installed ? `this Vestnik reads it (up to ${formatVersion})` : 'the event log is empty')];
  },
};
