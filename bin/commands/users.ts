import { type Command, Option } from 'commander';
import { addUser, type Invitation, issueSetupLink, listUsers, setupUrlOf } from '../../application/access/users.js';
import { currentUsers } from '../../application/access/rosters.js';
import { findInstallation } from '../../application/runtime/installation.js';
import { operator } from '../../domain/access/actor.js';
import { type UserRole, userRoles } from '../../domain/access/roles.js';
import { noSuchUser, withLogin } from '../../domain/access/users.js';
import type { Result } from '../../domain/kernel/result.js';
import { type CommandContext, refuseEmpty, withExistingStores, withStores } from './support/command.js';
import { valueOf } from './support/value-of.js';
import { print } from './support/print.js';

export function register(program: Command): void {
  const users = program
    .command('users')
    .description("manage the console's users; the service may keep running")
    .addHelpText('after', '\nExample:\n  vestnik users list');
  users
    .command('add')
    .description('add a user, and print the one-time link where they choose a password')
    .argument('<login>')
    .addOption(new Option('--role <role>', 'what they may do').choices(userRoles).makeOptionMandatory())
    .option('--name <name>', 'what colleagues see')
    .addHelpText('after', '\nExample:\n  vestnik users add anna --role admin')
    .action((login: string, options: { role: UserRole; name?: string }) =>
      withStores(async (context) => {
        await context.app.installation();
        return printLink(context, await addUser(context.app, operator, { login, ...options }));
      }),
    );
  users
    .command('link')
    .description('print a new link for a user who has lost theirs, or their password')
    .argument('<login>')
    .action((login: string) =>
      withInstallation(async (context) => {
        const user = withLogin(await currentUsers(context.app), login);
        return printLink(context, user ? await issueSetupLink(context.app, operator, user.id) : noSuchUser());
      }),
    );
  users
    .command('list')
    .description('print each login with its role')
    .action(() =>
      withInstallation(async ({ app }) => {
        for (const { login, role, standing, passwordHash } of valueOf(await listUsers(app, operator))) {
          const note = standing === 'disabled' ? 'disabled' : passwordHash === null ? 'no password yet' : 'active';
          print(`${login}\t${role}\t${note}`);
        }
        return 0;
      }),
    );
}

const withInstallation = (body: (context: CommandContext) => Promise<number>): Promise<void> =>
  withExistingStores(async (context) => ((await findInstallation(context.app)) ? body(context) : refuseEmpty(context)));

/** The link stands alone on standard output, for a script to take. */
function printLink({ settings }: CommandContext, invited: Result<Invitation>): number {
  const invitation = valueOf(invited);
  const host = ['0.0.0.0', '::'].includes(settings.host) ? 'localhost' : settings.host;
  const own = `http://${host.includes(':') ? `[${host}]` : host}:${settings.port}`;
  process.stderr.write(`${invitation.user.login} chooses a password at this link. It works once, for 7 days.\n`);
  print(setupUrlOf(settings.publicUrl ?? own, invitation));
  return 0;
}
