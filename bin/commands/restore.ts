import type { Command } from 'commander';
import { stat } from 'node:fs/promises';
import { resolve } from 'node:path';
import type { HeldJob } from '../../application/operations/held-jobs.js';
import { restore, StoreNotEmpty } from '../../application/operations/restore.js';
import { asError } from '../../application/ports/observability.js';
import { StoreUnavailable } from '../../application/ports/store-unavailable.js';
import { JobKinds } from '../modules/tokens.js';
import { withScratch } from './support/scratch.js';
import type { Settings } from '../settings/settings.js';
import { UsageError } from '../settings/usage-error.js';
import { linesOf } from './support/backup-file.js';
import { withStoresEvenIfLost } from './support/command.js';
import { withStages } from './support/stages.js';
import { print } from './support/print.js';

export function register(program: Command): void {
  program
    .command('restore')
    .description('load a backup into an empty store, and hold its unfinished jobs paused')
    .argument('<file>', 'a file that `vestnik backup` wrote')
    .addHelpText('after', '\nExample:\n  VESTNIK_DATA_DIR=./restored vestnik restore vestnik.jsonl.gz')
    .action(async (file: string) => {
      const found = await stat(file).catch((error: unknown) => {
        throw new UsageError(`Cannot open ${file}: ${asError(error).message}`);
      });
      if (!found.isFile()) throw new UsageError(`${file} is not a file; a backup is read twice, so it must be one`);
      await withStoresEvenIfLost(async ({ app, container, settings }) => {
        const held: HeldJob[] = [];
        const jobKinds = container.getAll(JobKinds).flat();
        const options = { jobKinds, keepsOrder: !settings.eventStoreUrl, onHeld: (job: HeldJob) => held.push(job) };
        const { events, takenAt } = await withScratch((scratch) =>
          withStages((onStage) => restore(app, linesOf(file), { ...options, scratch, onStage })),
        ).catch((error: unknown) => {
          throw withAdvice(asError(error), settings);
        });
        print(describe(events, takenAt, held).join('\n'));
        return 0;
      });
    });
}

function withAdvice(error: Error, { eventStoreUrl, dataDir }: Settings): Error {
  const advise = (advice: string): Error => new Error(`${error.message}\n${advice}`, { cause: error });
  if (error instanceof StoreUnavailable) return advise('Once that is fixed, run the same restore again to finish it.');
  if (!(error instanceof StoreNotEmpty)) return error;
  return advise(
    eventStoreUrl
      ? 'For an empty store, point EVENTSTORE_URL at a server that Vestnik has not run on, and restore before starting it.'
      : [
          'For an empty store, set VESTNIK_DATA_DIR to a new folder. Or stop Vestnik, and put these files aside:',
          `  ${setAside(resolve(dataDir))}`,
          'Then run the same restore again, before you start Vestnik.',
        ].join('\n'),
  );
}

/** A shell command. It leaves the folder itself, which may be a mount point or hold the settings and the backup too. */
function setAside(dataDir: string): string {
  const folder = `'${dataDir.replaceAll("'", "'\\''")}'`;
  return `mv ${folder}/*.sqlite* "$(mktemp -d ${folder}/before-restore.XXXXXX)"`;
}

const describe = (events: number, takenAt: string, held: HeldJob[]): string[] => [
  `Restored ${events} events from the backup taken at ${takenAt}.`,
  'Whatever happened after that is not known here: repeat the unsubscribes and erasures made since.',
  'A draft that was sent since then is a draft again, and a request repeated with its Idempotency-Key is sent again.',
  ...(held.length === 0 ? ['No job was unfinished, so nothing is held.'] : []),
  ...describeJobs(held.filter(({ kind }) => kind !== 'reactor')),
  ...describeReactors(held.filter(({ kind }) => kind === 'reactor')),
];

const describeHeld = ({ kind, id, sent, resumePath }: HeldJob): string =>
  `  ${kind} ${id}: ${sent === undefined ? '' : `${sent} sent; `}resume with POST /api/v1${resumePath}`;

const describeJobs = (held: HeldJob[]): string[] =>
  held.length === 0
    ? []
    : [
        `Unfinished jobs, held paused until you resume or cancel them: ${held.length}.`,
        'If the old installation went on sending after the backup, resuming one sends it AGAIN to everyone it reached',
        'since, and the ledger cannot mark those repeats.',
        ...held.map(describeHeld),
      ];

const describeReactors = (held: HeldJob[]): string[] =>
  held.length === 0
    ? []
    : [
        'Reactors are held too: resume them ALL. Until then the bot gives no notices, and webhooks and sequences wait.',
        'They may repeat what they did after the backup.',
        ...held.map(describeHeld),
      ];
