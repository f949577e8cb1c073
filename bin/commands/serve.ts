import { type Command, InvalidArgumentError } from 'commander';
import { type ProcessRole, processRoles } from '../modules/tokens.js';
import { parseSettings, readEnvironment, type Settings } from '../settings/settings.js';
import { senderName } from '../settings/suffixes.js';
import { UsageError } from '../settings/usage-error.js';
import { untilSignalled } from './support/until-signalled.js';

export function register(program: Command): void {
  program
    .command('serve')
    .description('run the service')
    .option('--roles <list>', `what this copy does, from ${processRoles.join(',')} (default: all)`, parseRoles)
    .option('--senders <list>', 'the only bots and relays that this copy runs, by name (default: all)', parseNames)
    .addHelpText(
      'after',
      '\nExamples:\n  vestnik serve\n  vestnik serve --roles api,bot\n  vestnik serve --senders default,shop',
    )
    .action((options: { roles?: ProcessRole[]; senders?: string[] }) => serve(options.roles, options.senders));
}

export async function serve(chosen: readonly ProcessRole[] = processRoles, onlySenders?: string[]): Promise<void> {
  const settings = { ...parseSettings(readEnvironment()), onlySenders };
  refuseUnknownSenders(settings);
  const { startService } = await import('../modules/service.js');
  const starting = startService(settings, chosen);
  // Listening for signals from the first moment, so that an early SIGTERM is a clean stop too.
  const stopped = untilSignalled(async () => {
    const { app, stop } = await starting;
    app.logger.info({}, 'stopping');
    await stop();
  });
  const { app, url } = await starting;
  app.logger.info({ url, roles: chosen.join() }, 'started');
  if (chosen.includes('api') && !settings.apiToken) app.logger.info({}, 'run `vestnik token` to see the API token');
  await stopped;
}

const parseNames = (list: string): string[] => list.split(',').map(senderName);

function refuseUnknownSenders({ bots, relays, onlySenders }: Settings): void {
  const known = new Set([...bots, ...relays].map(({ name }) => name));
  const unknown = onlySenders?.find((name) => !known.has(name));
  if (unknown === undefined) return;
  throw new UsageError(
    `--senders: "${unknown}" is not a sender; the settings declare ${[...known].join(', ') || 'none'}`,
  );
}

function parseRoles(list: string): ProcessRole[] {
  return list.split(',').map((name) => {
    const role = processRoles.find((known) => known === name.trim());
    if (!role) throw new InvalidArgumentError(`"${name}" is not a role; the roles are ${processRoles.join(', ')}.`);
    return role;
  });
}
