import { Agent as HttpAgent } from 'node:http';
import { Agent as HttpsAgent } from 'node:https';
import { Telegram } from 'telegraf';

export interface TelegramClient {
  client: Telegram;
  /** Drops every connection, busy ones too. */
  close: () => void;
}

/**
 * A reset on a reused socket puts a message in doubt, so we drop an idle socket before a server would: the least
 * patient common one, Node's own, waits 5 s. The agent applies this to idle sockets only, so long polls are safe.
 */
const idleSocketMs = 3000;

export function createTelegramClient({
  token,
  apiRoot = 'https://api.telegram.org',
}: {
  token: string;
  apiRoot?: string | undefined;
}): TelegramClient {
  const root = new URL(apiRoot);
  // Without the final slash telegraf loses the last segment of the path.
  if (!root.pathname.endsWith('/')) root.pathname += '/';
  const Agent = root.protocol === 'http:' ? HttpAgent : HttpsAgent;
  const agent = new Agent({ keepAlive: true, timeout: idleSocketMs });
  const client = new Telegram(token, { apiRoot: root.href, webhookReply: false });
  // The constructor discards an agent for an http:// root.
  client.options.agent = agent;
  return { client, close: () => agent.destroy() };
}
