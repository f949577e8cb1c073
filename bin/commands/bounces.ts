import type { Command } from 'commander';

export function register(program: Command): void {
  program
    .command('bounces')
    .description('work with bounces')
    .addHelpText('after', '\nExample:\n  vestnik bounces explain /var/log/mail.log')
    .command('explain')
    .description('show the final bounces in a Postfix log, a bounce mail or an mbox; changes nothing')
    .argument('<file>', 'the file, gzipped or not, or - for standard input')
    .option('--json', 'print [{recipient, status, class}]')
    .action(async (file: string, { json }: { json?: boolean }) => {
      const { explainBounces } = await import('./bounces-explain.js');
      process.exitCode = await explainBounces(file, json ?? false);
    });
}
