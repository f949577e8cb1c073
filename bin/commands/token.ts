import type { Command } from 'commander';
import { generatedApiToken } from '../../application/access/api-token.js';
import { findInstallation } from '../../application/runtime/installation.js';
import { refuseEmpty, withExistingStores } from './support/command.js';
import { print } from './support/print.js';

export function register(program: Command): void {
  program
    .command('token')
    .description('print the API token')
    .addHelpText(
      'after',
      '\nExample:\n  curl -H "Authorization: Bearer $(vestnik token)" localhost:8080/api/v1/broadcasts',
    )
    .action(() =>
      withExistingStores(async (context) => {
        const { app, settings } = context;
        if (!settings.apiToken && !(await findInstallation(app))) refuseEmpty(context);
        print(settings.apiToken ?? (await generatedApiToken(app)));
        return 0;
      }),
    );
}
