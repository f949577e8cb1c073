import { isIP } from 'node:net';
import os from 'node:os';
import { domainToASCII } from 'node:url';
import { z } from 'zod';
import { parseRelay, type SmtpOptions } from '../../adapters/outbound/smtp/relay.js';
import { parseMailbox } from '../../domain/content/mail-content.js';
import { UsageError } from './usage-error.js';
import { number, parsedBy, whole } from './values.js';

export const emailVariables = z.object({
  SMTP_URL: parsedBy(parseRelay)
    .optional()
    .describe(
      'an address such as smtp://localhost:25 or smtps://user:password@host, with the password percent-encoded, and no options but requireTLS, ignoreTLS, tls.rejectUnauthorized, pipelining and name',
    ),
  MAIL_FROM: parsedBy(parseMailbox).optional().describe('one address, such as News <news@example.org>'),
  MAIL_RETURN_PATH: parsedBy(parseMailbox).optional().describe('the address that bounces go to'),
  MAIL_DKIM_SELECTOR: z
    .string()
    .regex(/^[\w-]+(?:\.[\w-]+)*$/)
    .optional()
    .describe('a DKIM selector, such as mail'),
  MAIL_DKIM_DOMAIN: parsedBy((text) => domainToASCII(text) || undefined)
    .optional()
    .describe('a domain, such as example.org'),
  MAIL_DKIM_KEY_FILE: z.string().optional().describe('the path of an RSA private key in PEM'),
  MAIL_DNS_SERVER: z
    .string()
    .refine((text) => isIP(text.replace(/^([\d.]+):[1-9]\d{0,4}$/, '$1')) > 0)
    .optional()
    .describe('an IP address, such as 192.0.2.53 or 127.0.0.1:5353'),
  MAIL_SNS_TOPIC: z
    .string()
    .transform((text) => text.split(/\s*,\s*/))
    .pipe(z.array(z.string().regex(/^arn:aws(?:-cn|-us-gov)?:sns:[a-z]+(?:-[a-z]+)+-\d+:\d{12}:[\w-]+$/)))
    .default([])
    .describe('the ARN of an SNS topic, such as arn:aws:sns:eu-west-1:111122223333:bounces, or several with commas'),
  SMTP_RATE: number.default(100).describe('a positive number of mails a second'),
  SMTP_CONNECTIONS: whole(1, 200).default(10).describe('a whole number from 1 to 200'),
  SMTP_MAX_IN_FLIGHT: whole(1, 1000).optional().describe('a whole number from 1 to 1000'),
  SMTP_TIMEOUT_MS: whole(100, 600_000).default(60_000).describe('milliseconds from 100 to 600000'),
});

export interface EmailSettings extends SmtpOptions {
  rate: number;
  /** Undefined means as many as the pool needs. */
  maxInFlight?: number;
  /** The topics whose notifications from Amazon SES are believed. */
  snsTopics: string[];
  /** The resolver that `doctor` asks. The system's by default. */
  dnsServer?: string;
  secrets: string[];
}

/** Time for Postfix to log a mail in doubt, and for us to read that. */
const logSettlesMs = 15_000;

export const domainOf = (address: string): string => domainToASCII(address.slice(address.lastIndexOf('@') + 1));

/** Google's relay refuses an EHLO without a full host name, and a container has none. */
function greetingName(publicUrl: string | undefined, sender: string): string | undefined {
  const names = [os.hostname(), publicUrl ? new URL(publicUrl).hostname : '', domainOf(sender)];
  return names.find((name) => name.includes('.') && !isIP(name) && !/\.local(?:domain)?$/.test(name));
}

/** Undefined when the channel is off. */
export function emailSettings(
  env: z.output<typeof emailVariables> & { POSTFIX_LOG?: string; VESTNIK_PUBLIC_URL?: string },
): EmailSettings | undefined {
  const { SMTP_URL: relay, MAIL_FROM: from, SMTP_CONNECTIONS: connections } = env;
  if (!relay) return undefined;
  if (!from)
    throw new UsageError('MAIL_FROM must be set when SMTP_URL is: one address, such as News <news@example.org>');
  const {
    MAIL_DKIM_SELECTOR: selector,
    MAIL_DKIM_DOMAIN: domain = domainOf(from.address),
    MAIL_DKIM_KEY_FILE: keyFile,
  } = env;
  if (keyFile && !selector) {
    throw new UsageError('MAIL_DKIM_SELECTOR must be set when MAIL_DKIM_KEY_FILE is: a DKIM selector, such as mail');
  }
  return {
    relay: { ...relay, name: relay.name ?? greetingName(env.VESTNIK_PUBLIC_URL, from.address) },
    from,
    returnPath: (env.MAIL_RETURN_PATH ?? from).address,
    dkim: selector ? { selector, domain, keyFile } : undefined,
    snsTopics: env.MAIL_SNS_TOPIC,
    dnsServer: env.MAIL_DNS_SERVER,
    connections,
    timeoutMs: env.SMTP_TIMEOUT_MS,
    resendAfterMs: env.POSTFIX_LOG ? logSettlesMs : undefined,
    rate: env.SMTP_RATE,
    maxInFlight: env.SMTP_MAX_IN_FLIGHT,
    secrets: relay.login ? [relay.login.pass] : [],
  };
}
