import type { Command } from 'commander';
import { randomUUID } from 'node:crypto';
import { type FileHandle, open, unlink, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Readable } from 'node:stream';
import {
  fingerprintOf,
  type ImportOptions,
  type ImportReport,
  importSubscribers,
} from '../../application/people/import/import.js';
import type { Counts } from '../../application/people/import/tally.js';
import { asError } from '../../application/ports/observability.js';
import { operator } from '../../domain/access/actor.js';
import { senderName } from '../settings/suffixes.js';
import { UsageError } from '../settings/usage-error.js';
import { withApp, withExistingStores } from './support/command.js';
import { openInput } from './support/open-input.js';
import { statusLine } from './support/status-line.js';
import { print } from './support/print.js';

type Flags = Pick<
  ImportOptions,
  'consent' | 'list' | 'source' | 'sender' | 'map' | 'encoding' | 'trigger' | 'dryRun'
> & {
  rejected?: string;
  json?: boolean;
};

export function register(program: Command): void {
  program
    .command('import')
    .description('import subscribers from a CSV file or an .xlsx workbook')
    .addHelpText(
      'after',
      '\nExamples:\n  vestnik import people.csv --dry-run\n  vestnik import people.csv --consent --list news\n  vestnik import users.csv --map user_id=id --map user_id=telegram_id --map is_blocked=blocked_bot',
    )
    .argument('<file>', 'the file, or - for standard input')
    .option('--consent', 'these people agreed to marketing, unless their row says otherwise or they withdrew')
    .option('--list <name>', 'also add everyone to this list')
    .option('--source <name>', 'where new people came from (default: import)')
    .option('--sender <name>', 'the bot that these people have started (default: default)', senderName)
    .option(
      '--map <column=meaning>',
      'what a column is: a known column, opted_out, bounced, blocked_bot, is_leader, field:NAME or ignore; may be repeated',
      (entry: string, earlier: string[] | undefined) => [...(earlier ?? []), entry],
    )
    .option('--encoding <name>', 'the encoding of a file that is not Unicode, such as windows-1252')
    .option('--trigger', 'let the lists and stages in the file enrol people in sequences')
    .option('--rejected <file>', 'write the rejected rows there with their reasons, to correct and import again')
    .option('--dry-run', 'report what would happen, and write nothing')
    .option('--json', 'print the report as JSON')
    .action(async (file: string, { json, rejected, ...flags }: Flags) => {
      const input = await openRereadable(file);
      const rejects = rejected === undefined ? undefined : await openRejects(rejected, input);
      await (flags.dryRun ? withExistingStores : withApp)(async ({ app, settings }) => {
        const fingerprint = await fingerprintOf(bytesOf(input));
        const progress = statusLine('Importing');
        const imported = await importSubscribers(app, operator, bytesOf(input), {
          ...flags,
          fingerprint,
          timezone: settings.timezone,
          onProgress: (report) => progress.update(counts(report)),
          onRejected: rejects && ((csv) => rejects.writeFile(csv)),
        }).finally(progress.done);
        if (!imported.ok) {
          const { field, message } = imported.refusal;
          if (field) throw new UsageError(`--${message}`);
          process.stderr.write(`${message}\n`);
          return 1;
        }
        const report = imported.value;
        print(json ? JSON.stringify(report) : describe(report, { ...flags, rejected }).join('\n'));
        return report.rejectedCount > 0 ? 1 : 0;
      }).finally(() => Promise.all([input.close(), rejects?.close()]));
    });
}

/** The input is read twice, first for its fingerprint, so a pipe is copied to a file. */
async function openRereadable(file: string): Promise<FileHandle> {
  if (file === '-') return copyOf(process.stdin);
  const handle = await openInput(file, 'a CSV file');
  return (await handle.stat()).isFile() ? handle : copyOf(handle.createReadStream());
}

async function copyOf(pipe: Readable): Promise<FileHandle> {
  const path = join(tmpdir(), `vestnik-import-${randomUUID()}`);
  const copy = await open(path, 'wx+', 0o600);
  // It holds personal data. Without a name it is gone once closed, even by a crash.
  await unlink(path);
  await writeFile(copy, pipe);
  return copy;
}

/** It is emptied only once it is known not to be the input. */
async function openRejects(file: string, input: FileHandle): Promise<FileHandle> {
  const handle = await open(file, 'a', 0o600).catch((error: unknown) => {
    throw new UsageError(`Cannot write ${file}: ${asError(error).message}`);
  });
  const [written, read] = await Promise.all([handle.stat(), input.stat()]);
  if (written.ino === read.ino && written.dev === read.dev) {
    await handle.close();
    throw new UsageError('--rejected names the file that is being imported; choose another');
  }
  if (written.isFile()) await handle.truncate();
  return handle;
}

const bytesOf = (file: FileHandle): Readable => file.createReadStream({ start: 0, autoClose: false });

const counts = ({ created, updated, unchanged, rejectedCount }: Counts): string =>
  `${created} created, ${updated} updated, ${unchanged} unchanged, ${rejectedCount} rejected`;

function describe(report: ImportReport, { dryRun, rejected: rejectsFile }: Flags): string[] {
  const { rejected, rejectedCount, withoutConsent, keptWithdrawn, customFields, format, reachable, warnings } = report;
  const unlisted = rejectedCount - rejected.length;
  return [
    ...rejected.map(({ line, reason }) => `Line ${line}: ${reason}`),
    unlisted > 0 && `${unlisted} more rejected rows are not listed.`,
    rejectedCount > 0 && rejectsFile !== undefined && `The rejected rows are in ${rejectsFile}.`,
    format !== null && `Recognised an export of ${format}.`,
    `${dryRun ? 'Dry run, nothing was written: ' : ''}${counts(report)}.`,
    customFields.length > 0 && `Custom fields: ${customFields.join(', ')}.`,
    withoutConsent > 0 &&
      `Without marketing consent: ${withoutConsent}. A yes comes from an optin_marketing column, or from --consent.`,
    keptWithdrawn > 0 && `Withdrew their consent, which no import restores: ${keptWithdrawn}.`,
    `Reachable by marketing: ${reachable}.`,
    ...warnings.map(({ message }) => `Warning: ${message}`),
  ].filter((line) => line !== false);
}
