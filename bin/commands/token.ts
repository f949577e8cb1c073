import type { Command } from 'commander';
import { generatedApiToken } from '../../application/api-token.js';
import { withStores } from '../command.js';

export function register(program: Command): void {
  program
    .command('token')
    .description('print the API token')
    .addHelpText(
      'after',
      '\nExample:\n  curl -H "Authorization: Bearer $(vestnik token)" localhost:8080/api/v1/broadcasts',
    )
    .action(() =>
      withStores(async ({ app, settings }) => {
        process.stdout.write(`${settings.apiToken ?? (await generatedApiToken(app))}\n`);
        return 0;
      }),
    );
}
