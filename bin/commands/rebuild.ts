import type { Command } from 'commander';
import { resetReadModels } from '../../application/operations/checkpoints.js';
import { rebuild } from '../../application/operations/rebuild.js';
import type { App } from '../../application/runtime/app.js';
import { findInstallation, refuseLostLog } from '../../application/runtime/installation.js';
import { LogLost } from '../../application/runtime/lost-log.js';
import { withStores, withStoresEvenIfLost } from './support/command.js';
import { withStages } from './support/stages.js';
import { print } from './support/print.js';

export function register(program: Command): void {
  program
    .command('rebuild')
    .description('build the read models again from the event log, while the service goes on; it sends nothing')
    .option('--afresh', 'give up read models whose event log is lost, and go on with the log that is there now')
    .addHelpText('after', '\nExample:\n  vestnik rebuild')
    .action(({ afresh = false }: { afresh?: boolean }) =>
      (afresh ? withStoresEvenIfLost : withStores)(async ({ app }) => {
        await settleLostLog(app, afresh);
        // An installation made here would keep a backup out of this store.
        if (!(await findInstallation(app))) {
          print('The event log is empty, so there is nothing to rebuild.');
          return 0;
        }
        const began = performance.now();
        const events = await withStages((onStage) => rebuild(app, onStage));
        const seconds = (performance.now() - began) / 1000;
        const speed = `${Math.round(events / seconds)} events a second`;
        print(`Rebuilt the read models from ${events} events in ${seconds.toFixed(1)} s: ${speed}.`);
        return 0;
      }),
    );
}

async function settleLostLog(app: App, afresh: boolean): Promise<void> {
  try {
    await refuseLostLog(app);
  } catch (error) {
    if (!afresh || !(error instanceof LogLost)) throw error;
    await resetReadModels(app);
    print('Dropped the read models of the lost event log.');
  }
}
