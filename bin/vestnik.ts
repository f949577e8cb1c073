#!/usr/bin/env node
import { Command, CommanderError } from 'commander';
import { existsSync, readFileSync } from 'node:fs';
import { setFlagsFromString } from 'node:v8';
import { asError } from '../application/ports/observability.js';
import * as backup from './commands/backup.js';
import * as bounces from './commands/bounces.js';
import * as deadLetters from './commands/dead-letters.js';
import * as demo from './commands/demo.js';
import * as doctor from './commands/doctor.js';
import * as exportCommand from './commands/export.js';
import * as importCommand from './commands/import.js';
import * as rebuild from './commands/rebuild.js';
import * as restore from './commands/restore.js';
import * as serve from './commands/serve.js';
import * as start from './commands/start.js';
import * as token from './commands/token.js';
import * as users from './commands/users.js';
import * as verify from './commands/verify.js';
import { UsageError } from './settings/usage-error.js';

// On a machine with much memory, V8 lets the heap grow to four times what is alive before it collects.
setFlagsFromString('--heap-growing-percent=70');

function version(): string {
  // One folder up from the source, and two from the build.
  const manifest = ['../package.json', '../../package.json']
    .map((path) => new URL(path, import.meta.url))
    .find(existsSync);
  return manifest ? (JSON.parse(readFileSync(manifest, 'utf8')) as { version: string }).version : 'unknown';
}

const program = new Command('vestnik')
  .description('Messaging that skips nobody and never repeats silently. Settings come from the environment and .env.')
  .version(version())
  .showHelpAfterError('Add --help to see the usage.')
  .exitOverride();
for (const command of [
  ...[serve, demo, start, token, users, doctor],
  ...[importCommand, exportCommand],
  ...[backup, restore, rebuild, verify],
  ...[bounces, deadLetters],
]) {
  command.register(program);
}

try {
  await program.parseAsync();
} catch (error) {
  if (error instanceof CommanderError) process.exit(error.exitCode === 0 ? 0 : 2);
  const { message, stack } = asError(error);
  const isBug = error instanceof TypeError || error instanceof ReferenceError || error instanceof RangeError;
  process.stderr.write(`${isBug ? (stack ?? message) : message}\n`);
  process.exit(error instanceof UsageError ? 2 : 1);
}
// The work is done and the stores are closed, but telegraf leaves a 500 s timer behind each reply that it never read
// to the end. Unreferenced, this one fires only if something like that holds the process.
setTimeout(() => process.stdout.write('', () => process.exit()), 500).unref();
