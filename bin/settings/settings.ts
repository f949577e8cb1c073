import { parse as parseDotenv } from 'dotenv';
import { IANAZone } from 'luxon';
import { existsSync, readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { z } from 'zod';
import { logLevels } from '../../adapters/outbound/observability/logger.js';
import { defaultTuning } from '../../application/runtime/app.js';
import { defaultSender, settingOf } from '../../domain/kernel/sender.js';
import { bounceSettings, type BounceSettings, bounceVariables } from './bounces.js';
import { type CrmSettings, crmSettings, crmVariables } from './crm.js';
import { type EmailSettings, emailSettings, emailVariables } from './email.js';
import { aboutSender, furtherSenders, type SenderNaming } from './suffixes.js';
import { type TelegramSettings, telegramSettings, telegramVariables } from './telegram.js';
import { UsageError } from './usage-error.js';
import { httpUrl, proxies, whole } from './values.js';

/** Each description completes "must be …". */
export const environmentSchema = z.object({
  VESTNIK_DATA_DIR: z.string().default('./data').describe('a folder'),
  VESTNIK_HOST: z
    .string()
    .regex(/^[\w.:%-]+$/)
    .default('127.0.0.1')
    .describe('a host name or an IP address'),
  VESTNIK_PORT: whole(0, 65535).default(8080).describe('a port from 0 to 65535'),
  VESTNIK_API_TOKEN: z
    .string()
    .regex(/^[\x21-\x7e]+$/)
    .optional()
    .describe('printable ASCII without spaces'),
  VESTNIK_PUBLIC_URL: httpUrl.optional().describe('an http(s) address such as https://vestnik.example.org'),
  VESTNIK_TRUSTED_PROXIES: proxies.optional().describe('none, or addresses and networks such as 127.0.0.1,10.1.0.0/16'),
  VESTNIK_TIMEZONE: z
    .string()
    .refine((zone) => IANAZone.isValidZone(zone))
    .optional()
    .describe('an IANA time zone such as Europe/Moscow'),
  VESTNIK_LOG_LEVEL: z
    .enum(logLevels)
    .default('info')
    .describe(`one of ${logLevels.join(', ')}`),
  VESTNIK_LEASE_MS: whole(1000, 600_000).default(defaultTuning.leaseMs).describe('milliseconds from 1000 to 600000'),
  VESTNIK_RETENTION_DAYS: whole(1, 10_000).optional().describe('days from 1 to 10000'),
  ...telegramVariables.shape,
  EVENTSTORE_URL: z
    .string()
    .regex(/^(esdb|kurrentdb)(\+discover)?:\/\/\S+$/)
    .optional()
    .describe('a connection string such as esdb://localhost:2113?tls=false'),
  MONGODB_URL: z
    .string()
    .regex(/^mongodb(\+srv)?:\/\/\S+$/)
    .optional()
    .describe('a connection string such as mongodb://localhost:27017/vestnik'),
  ...emailVariables.shape,
  ...bounceVariables.shape,
  ...crmVariables.shape,
});

export type Environment = Record<string, string | undefined>;

export type Named<Sender> = Sender & SenderNaming;

export interface Settings {
  dataDir: string;
  host: string;
  port: number;
  apiToken?: string;
  publicUrl?: string;
  trustedProxies?: string[];
  timezone: string;
  logLevel: string;
  leaseMs: number;
  retentionDays?: number;
  eventStoreUrl?: string;
  mongoUrl?: string;
  /** The default one comes first, if it is declared. */
  bots: Named<TelegramSettings>[];
  relays: Named<EmailSettings>[];
  /** The senders that `serve --senders` limits this process to. */
  onlySenders?: string[];
  bounces: BounceSettings;
  crm: CrmSettings;
}

function readDotenv(): Environment {
  const bytes = readFileSync('.env');
  // UTF-16 has a zero byte in every ASCII character, and dotenv would find no variable in it.
  if (bytes.includes(0)) {
    throw new UsageError('.env is not UTF-8. It looks like UTF-16, which Windows PowerShell writes: save it as UTF-8');
  }
  return parseDotenv(bytes);
}

/** The process's variables over those of `.env`. */
export const readEnvironment = (): Environment => ({
  ...(existsSync('.env') ? readDotenv() : {}),
  ...process.env,
});

/** An empty value counts as unset. Errors never quote a value, which may be a secret. */
export function parseSettings(environment: Environment): Settings {
  const given = givenIn(environment);
  const env = parseVariables(given);
  const bots = sendersIn(given, 'TELEGRAM_BOT_TOKEN', telegramVariables, telegramSettings);
  refuseSharedTokens(bots);
  return {
    dataDir: resolve(env.VESTNIK_DATA_DIR),
    host: env.VESTNIK_HOST,
    port: env.VESTNIK_PORT,
    apiToken: env.VESTNIK_API_TOKEN,
    publicUrl: env.VESTNIK_PUBLIC_URL?.replace(/\/+$/, ''),
    trustedProxies: env.VESTNIK_TRUSTED_PROXIES,
    timezone: env.VESTNIK_TIMEZONE ?? systemZone(),
    logLevel: env.VESTNIK_LOG_LEVEL,
    leaseMs: env.VESTNIK_LEASE_MS,
    retentionDays: env.VESTNIK_RETENTION_DAYS,
    eventStoreUrl: env.EVENTSTORE_URL,
    mongoUrl: env.MONGODB_URL,
    bounces: bounceSettings(env),
    crm: crmSettings(env),
    bots,
    relays: sendersIn(given, 'SMTP_URL', emailVariables, emailSettings),
  };
}

type Variables = z.output<typeof environmentSchema>;

const givenIn = (environment: Environment): Record<string, string> =>
  Object.fromEntries(
    Object.entries(environment).flatMap(([name, value]) => (value?.trim() ? [[name, value.trim()]] : [])),
  );

function parseVariables(given: Record<string, string>): Variables {
  const parsed = environmentSchema.safeParse(given);
  if (!parsed.success) throw new UsageError([...new Set(parsed.error.issues.map(describeIssue))].join('\n'));
  return parsed.data;
}

function sendersIn<Sender>(
  given: Record<string, string>,
  declaring: string,
  { shape }: z.ZodObject,
  read: (env: Variables) => Sender | undefined,
): Named<Sender>[] {
  const all = [{ name: defaultSender, values: given }, ...furtherSenders(given, declaring, Object.keys(shape))];
  return all.flatMap(({ values, ...naming }) => {
    try {
      const sender = read(parseVariables(values));
      return sender ? [{ ...sender, ...naming }] : [];
    } catch (error) {
      throw error instanceof UsageError ? new UsageError(aboutSender(naming, error.message), { cause: error }) : error;
    }
  });
}

/** Two lanes on one token would share Telegram's limit without knowing it. */
function refuseSharedTokens(bots: Settings['bots']): void {
  for (const { token } of bots) {
    const users = bots.filter((bot) => bot.token === token).map(({ name }) => settingOf('TELEGRAM_BOT_TOKEN', name));
    if (users.length > 1) throw new UsageError(`${users.join(' and ')} hold the same token; each bot needs its own`);
  }
}

export const serves = ({ onlySenders }: Settings, sender: string): boolean => onlySenders?.includes(sender) ?? true;

function describeIssue({ path, message }: z.core.$ZodIssue): string {
  const name = path[0] as keyof typeof environmentSchema.shape;
  const within = name === 'TELEGRAM_SEGMENTS' ? ` (${[...path.slice(1).map(String), message].join(': ')})` : '';
  return `${name} must be ${environmentSchema.shape[name].description ?? 'valid'}${within}`;
}

function systemZone(): string {
  const { timeZone } = new Intl.DateTimeFormat().resolvedOptions();
  return IANAZone.isValidZone(timeZone) ? timeZone : 'UTC';
}
