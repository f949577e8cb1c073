import { type ClientRequest, Agent as HttpAgent } from 'node:http';
import { Agent as HttpsAgent } from 'node:https';
import type { Socket } from 'node:net';
import { Telegram } from 'telegraf';
import { neverConnected } from './classify.js';
import { createPoster, type Poster } from './post.js';

export interface ClientOptions {
  token: string;
  apiRoot?: string;
  /** For DNS, TCP and TLS together. Keep it below the channel's timeout. */
  connectTimeoutMs?: number;
}

export interface TelegramClient {
  /** For the bot, and for uploads. */
  client: Telegram;
  post: Poster['post'];
  /** Drops every connection, busy ones too. */
  close: () => void;
}

/**
 * A reset on a reused socket puts a message in doubt, so we drop an idle socket before a server would: the least
 * patient common one, Node's own, waits 5 s. The agent applies this to idle sockets only, so long polls are safe.
 */
const idleSocketMs = 3000;

export function createTelegramClient(options: ClientOptions): TelegramClient {
  const { token, apiRoot = 'https://api.telegram.org', connectTimeoutMs = 10_000 } = options;
  const root = new URL(apiRoot);
  // Without the final slash telegraf loses the last segment of the path.
  if (!root.pathname.endsWith('/')) root.pathname += '/';
  const secure = root.protocol === 'https:';
  const agent = new (secure ? HttpsAgent : HttpAgent)({ keepAlive: true, timeout: idleSocketMs });
  watchConnecting(agent, secure ? 'secureConnect' : 'connect', connectTimeoutMs);
  endCutReplies(agent);
  const client = new Telegram(token, { apiRoot: root.href, webhookReply: false });
  // The constructor discards an agent for an http:// root.
  client.options.agent = agent;
  const poster = createPoster({ root, token, connectTimeoutMs, idleSocketMs });
  return {
    client,
    post: poster.post,
    close() {
      agent.destroy();
      poster.close();
    },
  };
}

/**
 * Bounds connecting and marks its faults. Otherwise a firewall that drops or resets the handshake would look like a
 * fault after writing, and put unsent messages in doubt.
 */
function watchConnecting(agent: HttpAgent, connected: 'connect' | 'secureConnect', timeoutMs: number): void {
  const connector = agent as unknown as { createConnection: (...options: unknown[]) => Socket };
  const connect = connector.createConnection.bind(agent);
  connector.createConnection = (...options) => {
    const socket = connect(...options);
    const timer = setTimeout(() => {
      socket.destroy(Object.assign(new Error('connect ETIMEDOUT'), { code: 'ETIMEDOUT' }));
    }, timeoutMs);
    // The message and the code are all that telegraf's fetch passes on.
    const mark = (error: Error): void => void (error.message = `${neverConnected}: ${error.message}`);
    const disarm = (): void => {
      clearTimeout(timer);
      socket.off('error', mark);
    };
    return socket.on('error', mark).once(connected, disarm).once('close', disarm);
  };
}

/**
 * telegraf's fetch waits for a body's end, which never comes once the connection has closed midway. Ending it there
 * makes the reply unreadable at once, instead of holding an attempt or the poll until its timeout.
 */
function endCutReplies(agent: HttpAgent): void {
  const pool = agent as unknown as { addRequest: (request: ClientRequest, ...options: unknown[]) => void };
  const add = pool.addRequest.bind(agent);
  pool.addRequest = (request, ...options) => {
    request.once('response', (reply) => reply.once('close', () => reply.readableEnded || reply.emit('end')));
    add(request, ...options);
  };
}
