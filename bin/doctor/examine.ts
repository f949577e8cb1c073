import { asError } from '../../application/ports/observability.js';
import { LogLost, lostLogAdvice } from '../../application/runtime/lost-log.js';
import { type CommandContext, withExistingStores, withoutStores } from '../commands/support/command.js';
import { type Environment, parseSettings, type Settings } from '../settings/settings.js';
import { UsageError } from '../settings/usage-error.js';
import { bouncesCheck } from './bounces.js';
import { type Check, checkOf, type Finding, fine, offCheck, problem } from './check.js';
import { diskCheck } from './disk.js';
import { emailCheck } from './email.js';
import { formatCheck, olderFormatCheck } from './format.js';
import { kafkaCheck } from './kafka.js';
import { lagCheck } from './lag.js';
import { lanesCheck } from './lanes.js';
import { hasOlderFiles } from './older-files.js';
import { proxiesCheck } from './proxies.js';
import { reactorsCheck } from './reactors.js';
import { retentionCheck } from './retention.js';
import { unknownNames } from './setting-names.js';
import { eventLogCheck, readModelsCheck } from './stores.js';
import { tokenCheck } from './token.js';
import { webhookCheck } from './webhook.js';

const botChecks = ({ bots }: Settings): Check[] =>
  bots.length === 0
    ? [offCheck('Telegram', 'to use it, set TELEGRAM_BOT_TOKEN to the token from @BotFather')]
    : bots.flatMap((bot) => [checkOf(bot, tokenCheck(bot)), checkOf(bot, webhookCheck(bot))]);

const relayChecks = ({ relays }: Settings): Check[] =>
  relays.length === 0
    ? [offCheck('Email', 'to use it, set SMTP_URL and MAIL_FROM')]
    : relays.map((relay) => checkOf(relay, emailCheck(relay)));

const storeChecks = [eventLogCheck, readModelsCheck, formatCheck, lagCheck, reactorsCheck, retentionCheck, lanesCheck];

const otherChecks = (settings: Settings): Check[] => [
  diskCheck,
  proxiesCheck,
  ...botChecks(settings),
  ...relayChecks(settings),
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

  async function runChecks(ofStores: Check[], context: CommandContext): Promise<number> {
    if (!troubled.has('Settings')) note('Settings', fine('every value is valid'));
    for (const { subject, run, needs = [] } of [...ofStores, ...otherChecks(context.settings)]) {
      if (needs.some((needed) => troubled.has(needed))) continue;
      for (const finding of await run(context).catch((error: unknown) => [failure(error)])) note(subject, finding);
    }
    return 0;
  }

  for (const finding of unknownNames(environment)) note('Settings', finding);
  try {
    const settings = parseSettings({ VESTNIK_LOG_LEVEL: 'silent', ...environment });
    if (hasOlderFiles(settings)) await withoutStores((context) => runChecks([olderFormatCheck], context), settings);
    else await withExistingStores((context) => runChecks(storeChecks, context), settings);
  } catch (error) {
    if (!(error instanceof UsageError))
      note(error instanceof LogLost ? eventLogCheck.subject : 'Stores', failure(error));
    else
      for (const line of error.message.split('\n'))
        note('Settings', problem(line, 'correct it in the environment or .env'));
  }
  return troubled.has('Settings') ? 2 : Math.min(troubled.size, 1);
}

function failure(error: unknown): Finding {
  if (error instanceof LogLost) return problem(error.finding, lostLogAdvice);
  const { message } = asError(error);
  const isNewer = message.includes('Upgrade Vestnik');
  return problem(message, isNewer ? 'install the newer version' : 'remove that cause, and run `vestnik doctor` again');
}
