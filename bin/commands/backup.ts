import type { Command } from 'commander';
import { accessSync, constants, statSync } from 'node:fs';
import { dirname } from 'node:path';
import { backUp } from '../../application/operations/backup.js';
import { asError } from '../../application/ports/observability.js';
import { isGzip, withDraftOf } from './support/backup-file.js';
import { withExistingStores } from './support/command.js';
import { withScratch } from './support/scratch.js';
import { withStages } from './support/stages.js';
import { print } from './support/print.js';
import { UsageError } from '../settings/usage-error.js';

export function register(program: Command): void {
  program
    .command('backup')
    .description('write the whole event log to one portable file; the service may keep running')
    .argument('<file>', 'where to write it; an earlier backup there is replaced')
    .addHelpText('after', '\nExample:\n  vestnik backup vestnik-$(date +%F).jsonl.gz')
    .action(async (file: string) => {
      await checkTarget(file);
      await withExistingStores(async ({ app, settings }) => {
        const shared = settings.eventStoreUrl !== undefined;
        const { events, takenAt, foreign } = await withDraftOf(file, (draft) =>
          withScratch((scratch) => withStages((onStage) => backUp(app, draft, { scratch, shared, onStage }))),
        );
        print(`Backed up ${events} events to ${file}, as of ${takenAt}.`);
        if (foreign.example) {
          print(`Left out ${foreign.events} events of other applications, such as ${foreign.example}.`);
        }
        return 0;
      });
    });
}

async function checkTarget(file: string): Promise<void> {
  if (file === '-') throw new UsageError('A backup is read back once written, so it needs a file, not standard output');
  try {
    accessSync(dirname(file), constants.W_OK);
  } catch (error) {
    throw new UsageError(`Cannot write to ${dirname(file)}: ${asError(error).message}`, { cause: error });
  }
  const existing = statSync(file, { throwIfNoEntry: false });
  if (existing && !(existing.isFile() && (existing.size === 0 || (await isGzip(file))))) {
    throw new UsageError(`${file} exists and is not a backup; name another file`);
  }
}
