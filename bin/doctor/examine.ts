import { existsSync, readdirSync, statSync } from 'node:fs';
import { asError } from '../../application/ports/observability.js';
import type { CommandContext } from '../command.js';
import { openApp } from '../container.js';
import { withTempFolder } from '../scratch.js';
import { type Environment, parseSettings, type Settings } from '../settings.js';
import { UsageError } from '../usage-error.js';
import { bouncesCheck } from './bounces.js';
import { type Check, type Finding, fine, problem } from './check.js';
import { diskCheck } from './disk.js';
import { emailCheck } from './email.js';
import { formatCheck } from './format.js';
import { kafkaCheck } from './kafka.js';
import { lagCheck } from './lag.js';
import { lanesCheck } from './lanes.js';
import { unknownNames } from './setting-names.js';
import { eventLogCheck, readModelsCheck } from './stores.js';
import { tokenCheck } from './token.js';
import { webhookCheck } from './webhook.js';

const checks: readonly Check[] = [
  eventLogCheck,
  readModelsCheck,
  formatCheck,
  diskCheck,
  lagCheck,
  tokenCheck,
  webhookCheck,
  lanesCheck,
  emailCheck,
  bouncesCheck,
  kafkaCheck,
];

type Tell = (subject: string, finding: Finding) => void;

/** Gives the exit status: 2 for wrong settings, 1 for any other problem. Warnings leave it at 0. */
export async function examine(environment: Environment, tell: Tell): Promise<number> {
  const troubled = new Set<string>();
  const note: Tell = (subject, finding) => {
    if (finding.level === 'problem') troubled.add(subject);
    tell(subject, finding);
  };

  async function runChecks(context: CommandContext): Promise<void> {
    if (!troubled.has('Settings')) note('Settings', fine('every value is valid'));
    for (const { subject, run, needs = [] } of checks) {
      if (needs.some((needed) => troubled.has(needed))) continue;
      for (const finding of await run(context).catch((error: unknown) => [failure(error)])) note(subject, finding);
    }
  }

  for (const finding of unknownNames(environment)) note('Settings', finding);
  try {
    await withUntouchedStores(parseSettings({ VESTNIK_LOG_LEVEL: 'silent', ...environment }), runChecks);
  } catch (error) {
    if (!(error instanceof UsageError)) note('Stores', failure(error));
    else
      for (const line of error.message.split('\n'))
        note('Settings', problem(line, 'correct it in the environment or .env'));
  }
  return troubled.has('Settings') ? 2 : Math.min(troubled.size, 1);
}

function failure(error: unknown): Finding {
  const { message } = asError(error);
  const isNewer = message.includes('Upgrade Vestnik');
  return problem(message, isNewer ? 'install the newer version' : 'remove that cause, and run `vestnik doctor` again');
}

/** Opening SQLite creates its files, so empty ones elsewhere stand in for those that do not exist yet. */
function withUntouchedStores(settings: Settings, work: (context: CommandContext) => Promise<void>): Promise<void> {
  const { dataDir } = settings;
  const inUse =
    existsSync(dataDir) &&
    statSync(dataDir).isDirectory() &&
    readdirSync(dataDir).some((name) => name.endsWith('.sqlite'));
  return withTempFolder(async (folder) => {
    const { app, close } = await openApp(inUse ? settings : { ...settings, dataDir: folder });
    await work({ app, settings }).finally(close);
  });
}
