import type { Command } from 'commander';
import { pipeline } from 'node:stream/promises';
import { exportHeader, exportSubscribers } from '../../application/people/export.js';
import { operator } from '../../domain/access/actor.js';
import { withExistingApp } from './support/command.js';

export function register(program: Command): void {
  program
    .command('export')
    .description('write all subscribers to standard output, as CSV that import reads back')
    .addHelpText('after', '\nExample:\n  vestnik export > people.csv')
    .action(() =>
      withExistingApp(
        ({ app }) => pipeOut(exportSubscribers(app, operator)),
        () => pipeOut([exportHeader([])]),
      ),
    );
}

async function pipeOut(csv: Iterable<string> | AsyncIterable<string>): Promise<number> {
  try {
    await pipeline(csv, process.stdout, { end: false });
  } catch (error) {
    // A reader such as `head` has had enough.
    if ((error as NodeJS.ErrnoException).code !== 'EPIPE') throw error;
  }
  return 0;
}
