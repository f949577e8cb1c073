import type { Command } from 'commander';
import { verify } from '../../application/operations/verify/verify.js';
import { withExistingStores } from './support/command.js';
import { withScratch } from './support/scratch.js';
import { withStages } from './support/stages.js';
import { print } from './support/print.js';

const maxListed = 100;

export function register(program: Command): void {
  program
    .command('verify')
    .description('check the event log, the delivery invariants and the read models; exits with 1 on any problem')
    .addHelpText('after', '\nExample:\n  vestnik verify')
    .action(() =>
      withExistingStores(async ({ app, settings }) => {
        let [problems, inRows] = [0, 0];
        const report = (problem: string): void => {
          // Format 1 let two people share a mailbox, so that is for the operator to settle, and no fault of the data.
          if (problem.startsWith('subscriber')) {
            print(`Note: ${problem}`);
            return;
          }
          if (problem.startsWith('row ')) inRows++;
          if (++problems <= maxListed) print(problem);
        };
        const shared = settings.eventStoreUrl !== undefined;
        const { events, rows } = await withScratch((scratch) =>
          withStages((onStage) => verify(app, { scratch, shared, onStage, report })),
        );
        if (problems > maxListed) print(`${problems - maxListed} more are not listed.`);
        if (rows === undefined) print('The read models were not compared, because part of the log cannot be read.');
        print(
          `Checked ${events} events and ${rows ?? 0} rows: ${problems === 0 ? 'no problems' : `${problems} wrong`}.`,
        );
        if (problems > inRows) print('The event log itself is at fault. Keep a copy of it, and restore a backup.');
        else if (problems > 0) print('The log shows no fault of its own. `vestnik rebuild` makes the rows match it.');
        return problems > 0 ? 1 : 0;
      }),
    );
}
