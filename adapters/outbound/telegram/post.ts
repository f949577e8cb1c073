import { setImmediate as nextTurn } from 'node:timers/promises';
import { TelegramError } from 'telegraf';
import type { Client, Dispatcher } from 'undici';
import { inStep } from '../../../application/runtime/together.js';
import { isTurnedAway, neverConnected, redirects, turnedAway } from './classify.js';
import { type Connector, destinationOf } from './connect.js';

/** A call under way. `result` settles as telegraf's `callApi` does. */
export interface Calling {
  result: Promise<unknown>;
  cancel: () => void;
}

export interface Poster {
  post: (method: string, payload: object) => Calling;
  close: () => void;
}

interface PosterOptions {
  root: URL;
  token: string;
  connector: Connector;
  idleSocketMs: number;
}

type Reply = { ok: true; result: unknown } | ({ ok: false } & TelegramError['response']);

/** Far above any reply to a send, so that a broken proxy cannot fill the memory. */
const maxReplyBytes = 1_000_000;

/** Makes the calls that upload nothing, for a third of the CPU that telegraf's fetch takes. */
export function createPoster({ root, token, connector, idleSocketMs }: PosterOptions): Poster {
  // Loaded here, because it takes 20 MB that commands which send nothing can do without.
  const loading = import('undici');
  const options: Client.Options = {
    connect: (_, done) => connector.connect(destinationOf(root), done),
    keepAliveTimeout: idleSocketMs,
    keepAliveMaxTimeout: idleSocketMs,
    maxResponseSize: maxReplyBytes,
    // The caller has one timeout for the whole call.
    headersTimeout: 0,
    bodyTimeout: 0,
  };
  // As many as were ever in flight at once. undici's own pool would search through the busy ones for each call.
  const connections: Client[] = [];
  const free: Client[] = [];
  const withOthers = inStep(nextTurn);

  const { pathname } = new URL(`./bot${token}/`, root);
  const login = Buffer.from(decodeURIComponent(`${root.username}:${root.password}`)).toString('base64');
  const headers = ['content-type', 'application/json', ...(root.username ? ['authorization', `Basic ${login}`] : [])];

  async function dispatch(request: Dispatcher.DispatchOptions, handler: Dispatcher.DispatchHandler): Promise<Client> {
    const undici = await loading;
    let connection = free.pop();
    if (!connection) connections.push((connection = new undici.Client(root.origin, options)));
    connection.dispatch(request, handler);
    return connection;
  }

  return {
    post(method, payload) {
      const request = { method: 'POST', path: pathname + method, headers, body: JSON.stringify(payload) };
      const { handler, ended, cancel } = exchange();
      const result = dispatch(request, handler).then(async (connection) => {
        const ending = await ended;
        // The answers of one turn of the event loop are handled together, which costs less CPU.
        await withOthers();
        free.push(connection);
        return resultOf(ending);
      });
      return { result, cancel };
    },
    close() {
      for (const connection of connections) void connection.destroy();
    },
  };
}

/** A fault, a refusal that is not the Bot API's own, or the reply's bytes. */
type Ending = Error | Buffer[];

function exchange(): { handler: Dispatcher.DispatchHandler; ended: Promise<Ending>; cancel: () => void } {
  const pieces: Buffer[] = [];
  let writing: Dispatcher.DispatchController | undefined;
  let cancelled = false;
  let refusal: Error | undefined;
  let end: (ending: Ending) => void;
  const ended = new Promise<Ending>((resolve) => (end = resolve));

  function cancel(): void {
    cancelled = true;
    writing?.abort(new Error('The call was cancelled'));
  }

  const handler: Dispatcher.DispatchHandler = {
    // Comes just before the first byte is written, so a call cancelled while connecting never leaves.
    onRequestStart(controller) {
      writing = controller;
      if (cancelled) cancel();
    },
    onResponseStart(_, status, headers, description = '') {
      // These come from a proxy, and their bodies are not the Bot API's.
      if (status >= 500 || redirects.includes(status)) refusal = new TelegramError({ error_code: status, description });
      if (isTurnedAway(status) && !String(headers['content-type']).includes('json')) refusal = turnedAway(status);
    },
    onResponseData: (_, piece) => void pieces.push(piece),
    onResponseEnd: () => end(refusal ?? pieces),
    onResponseError(_, error) {
      const { code } = error as NodeJS.ErrnoException;
      end(writing ? (refusal ?? error) : Object.assign(new Error(neverConnected), { code }));
    },
  };
  return { handler, ended, cancel };
}

function resultOf(ending: Ending): unknown {
  if (!Array.isArray(ending)) throw ending;
  const reply = JSON.parse(Buffer.concat(ending).toString()) as Reply;
  if (!reply.ok) throw new TelegramError(reply);
  return reply.result;
}
