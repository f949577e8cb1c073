import { TelegramError } from 'telegraf';
import type { Dispatcher } from 'undici';
import { neverConnected, redirects } from './classify.js';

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
  connectTimeoutMs: number;
  idleSocketMs: number;
}

type Reply = { ok: true; result: unknown } | ({ ok: false } & TelegramError['response']);

/** Far above any reply to a send, so that a broken proxy cannot fill the memory. */
const maxReplyBytes = 1_000_000;

/** Makes the calls that upload nothing, for a third of the CPU that telegraf's fetch takes. */
export function createPoster({ root, token, connectTimeoutMs, idleSocketMs }: PosterOptions): Poster {
  // Loaded here, because it takes 20 MB that commands which send nothing can do without.
  const opening = import('undici').then(
    ({ Pool }) =>
      new Pool(root.origin, {
        connectTimeout: connectTimeoutMs,
        keepAliveTimeout: idleSocketMs,
        keepAliveMaxTimeout: idleSocketMs,
        maxResponseSize: maxReplyBytes,
        // The caller has one timeout for the whole call.
        headersTimeout: 0,
        bodyTimeout: 0,
      }),
  );
  const { pathname } = new URL(`./bot${token}/`, root);
  const login = Buffer.from(decodeURIComponent(`${root.username}:${root.password}`)).toString('base64');
  const headers = ['content-type', 'application/json', ...(root.username ? ['authorization', `Basic ${login}`] : [])];

  return {
    post(method, payload) {
      const request = { method: 'POST', path: pathname + method, headers, body: JSON.stringify(payload) };
      return exchange((handler) => opening.then((pool) => pool.dispatch(request, handler)));
    },
    close: () => void opening.then((pool) => pool.destroy()),
  };
}

function exchange(dispatch: (handler: Dispatcher.DispatchHandler) => Promise<unknown>): Calling {
  const pieces: Buffer[] = [];
  let writing: Dispatcher.DispatchController | undefined;
  let cancelled = false;
  let refusal: Reply | undefined;

  function cancel(): void {
    cancelled = true;
    writing?.abort(new Error('The call was cancelled'));
  }

  const ended = new Promise<void>((resolve, reject) => {
    dispatch({
      // Comes just before the first byte is written, so a call cancelled while connecting never leaves.
      onRequestStart(controller) {
        writing = controller;
        if (cancelled) cancel();
      },
      onResponseStart(_, status, __, description = '') {
        // These come from a proxy, and their bodies are not the Bot API's.
        if (status >= 500 || redirects.includes(status)) refusal = { ok: false, error_code: status, description };
      },
      onResponseData: (_, piece) => void pieces.push(piece),
      onResponseEnd: () => resolve(),
      onResponseError(_, error) {
        const { code } = error as NodeJS.ErrnoException;
        reject(writing ? error : Object.assign(new Error(neverConnected), { code }));
      },
    }).catch(reject);
  });
  const result = ended.then(() => {
    const reply = refusal ?? (JSON.parse(Buffer.concat(pieces).toString()) as Reply);
    if (!reply.ok) throw new TelegramError(reply);
    return reply.result;
  });
  return { result, cancel };
}
