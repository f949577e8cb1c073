import { unescape } from 'node:querystring';
import type { Mailbox } from '../../../domain/content/mail-content.js';

interface Relay {
  host: string;
  port: number;
  /** `implicit` is TLS from the first byte; `offered` and `required` are STARTTLS. */
  tls: 'implicit' | 'required' | 'offered' | 'off';
  verifyCertificate: boolean;
  /** Whether to use PIPELINING where it is offered. */
  pipelining: boolean;
  login?: { user: string; pass: string };
  /** What we say in EHLO. */
  name?: string;
}

export interface Dkim {
  domain: string;
  selector: string;
  /** Without it, signing is left to the relay. */
  keyFile?: string;
}

export interface SmtpOptions {
  relay: Relay;
  from: Mailbox;
  /** The envelope sender, to whom bounces go. */
  returnPath: string;
  dkim?: Dkim;
  connections: number;
  /** For connecting, and for each reply. */
  timeoutMs: number;
  /** How long a mail in doubt waits for other news before it is sent again. */
  resendAfterMs?: number;
}

const flags = ['requireTLS', 'ignoreTLS', 'tls.rejectUnauthorized', 'pipelining'];

/**
 * Reads `smtp[s]://user:password@host:port?option=value`; undefined when it is anything else. A relay on this machine
 * usually has a self-signed certificate and nothing to eavesdrop on. Any other must prove who it is, and gets no
 * password in the clear, unless the options say so.
 */
export function parseRelay(text: string): Relay | undefined {
  if (!URL.canParse(text)) return undefined;
  const { protocol, hostname, port, pathname, hash, searchParams, username, password } = new URL(text);
  const known = ([key, value]: [string, string]): boolean =>
    key === 'name' ? /^[\w.-]+$/.test(value) : flags.includes(key) && /^(true|false)$/.test(value);
  if (!/^smtps?:$/.test(protocol) || hostname === '' || pathname.length > 1 || hash !== '') return undefined;
  if (![...searchParams].every(known) || (username === '') !== (password === '')) return undefined;

  const flag = (key: string, usual: boolean): boolean => (searchParams.get(key) ?? String(usual)) === 'true';
  const local = /^(localhost|127(\.\d+){3}|\[::1\])$/i.test(hostname);
  const login = username === '' ? undefined : { user: unescape(username), pass: unescape(password) };
  const off = flag('ignoreTLS', false);
  const startTls = flag('requireTLS', login !== undefined && !local && !off) ? 'required' : off ? 'off' : 'offered';
  return {
    host: hostname.replace(/^\[|\]$/g, ''),
    port: Number(port || (protocol === 'smtps:' ? 465 : login ? 587 : 25)),
    // Port 465 waits for TLS from the first byte, and would never greet us.
    tls: protocol === 'smtps:' || (port === '465' && !off) ? 'implicit' : startTls,
    verifyCertificate: flag('tls.rejectUnauthorized', !local),
    pipelining: flag('pipelining', true),
    login,
    name: searchParams.get('name') ?? undefined,
  };
}
