import type { Command } from 'commander';
import { readEnvironment } from '../settings/settings.js';
import { untilSignalled } from './support/until-signalled.js';
import { print } from './support/print.js';

export function register(program: Command): void {
  program
    .command('demo')
    .description('run the service against a local Telegram sandbox, on sample data that is thrown away afterwards')
    .addHelpText('after', '\nExample:\n  vestnik demo')
    .action(demo);
}

export async function demo(): Promise<void> {
  const { startDemo } = await import('../demo/start-demo.js');
  const starting = startDemo(readEnvironment());
  const stopped = untilSignalled(async () => (await starting).stop());
  const { url } = await starting;
  print(`The Vestnik demo is running; nothing leaves this machine. Open\n\n  ${url}\n\nCtrl+C stops it.`);
  await stopped;
}
