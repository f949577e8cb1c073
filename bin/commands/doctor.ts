import type { Command } from 'commander';
import { readEnvironment } from '../settings/settings.js';
import { print } from './support/print.js';

const labels = { ok: 'ok', warning: 'warning', problem: 'PROBLEM' };

export function register(program: Command): void {
  program
    .command('doctor')
    .description('check the settings, stores and channels, and say how to fix what is wrong; it changes nothing')
    .addHelpText('after', '\nExample:\n  vestnik doctor')
    .action(async () => {
      const { examine } = await import('../doctor/examine.js');
      process.exitCode = await examine(readEnvironment(), (subject, { level, text, fix }) => {
        print(`${labels[level].padEnd(8)} ${subject}: ${text}`);
        if (fix) print(`${' '.repeat(9)}Fix: ${fix}`);
      });
    });
}
