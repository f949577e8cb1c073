import { resolve } from 'node:path';
import { z } from 'zod';
import type { ImapMailbox } from '../../adapters/inbound/mailbox/imap.js';
import { parsedBy } from './values.js';

export const bounceVariables = z.object({
  POSTFIX_LOG: z.string().optional().describe("the path of Postfix's log file, such as /var/log/mail.log"),
  BOUNCE_MAILDIR: z.string().optional().describe('a Maildir: the folder that holds cur, new and tmp'),
  BOUNCE_IMAP_URL: parsedBy(parseImapUrl)
    .optional()
    .describe('an address such as imaps://user:password@imap.example.org/INBOX, with the login percent-encoded'),
});

export interface BounceSettings {
  postfixLog?: string;
  maildir?: string;
  imap?: ImapMailbox;
  secrets: string[];
}

export const bounceSettings = (env: z.output<typeof bounceVariables>): BounceSettings => ({
  postfixLog: env.POSTFIX_LOG && resolve(env.POSTFIX_LOG),
  maildir: env.BOUNCE_MAILDIR && resolve(env.BOUNCE_MAILDIR),
  imap: env.BOUNCE_IMAP_URL,
  secrets: env.BOUNCE_IMAP_URL ? [env.BOUNCE_IMAP_URL.password] : [],
});

function parseImapUrl(text: string): ImapMailbox | undefined {
  if (!/^imaps?:\/\//.test(text) || !URL.canParse(text)) return undefined;
  const { protocol, hostname, port, username, password, pathname, search, hash } = new URL(text);
  const implicit = protocol === 'imaps:';
  if (!hostname || !username || !password || hash || (search && (implicit || search !== '?tls=off'))) return undefined;
  // A password never crosses a network in the clear unless the operator says so.
  const plain = search !== '' || /^(?:localhost|127(?:\.\d+){3}|\[::1\])$/.test(hostname);
  try {
    return {
      host: hostname.replace(/^\[|\]$/g, ''),
      port: Number(port || (implicit ? 993 : 143)),
      tls: implicit ? 'implicit' : plain ? 'off' : 'starttls',
      user: decodeURIComponent(username),
      password: decodeURIComponent(password),
      folder: decodeURIComponent(pathname.slice(1)) || 'INBOX',
    };
  } catch (error) {
    if (error instanceof URIError) return undefined;
    throw error;
  }
}
