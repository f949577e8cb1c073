import { type Agent, request as httpRequest } from 'node:http';
import { request as httpsRequest } from 'node:https';
import { urlToHttpOptions } from 'node:url';
import { TelegramError } from 'telegraf';
import { redirects } from './classify.js';

/** A call under way. `result` settles as telegraf's `callApi` does. */
export interface Calling {
  result: Promise<unknown>;
  cancel: () => void;
}

export type Post = (method: string, payload: object) => Calling;

type Reply = { ok: true; result: unknown } | ({ ok: false } & TelegramError['response']);

/** Far above any reply to a send, so that a broken proxy cannot fill the memory. */
const maxReplyBytes = 1_000_000;

/** Makes calls that upload nothing, for half the CPU that telegraf's fetch takes. */
export function jsonPoster(root: URL, token: string, agent: Agent): Post {
  const send = root.protocol === 'https:' ? httpsRequest : httpRequest;
  const { protocol, hostname, port, auth } = urlToHttpOptions(root);
  const headers = { 'content-type': 'application/json' };
  const { pathname } = new URL(`./bot${token}/`, root);

  return (method, payload) => {
    const request = send({ protocol, hostname, port, auth, agent, headers, method: 'POST', path: pathname + method });
    const received = new Promise<Reply>((resolve, reject) => {
      request.on('error', reject).on('response', (response) => {
        const { statusCode = 0, statusMessage = '' } = response;
        const pieces: Buffer[] = [];
        let bytes = 0;
        response.on('error', reject);
        response.on('data', (piece: Buffer) => {
          pieces.push(piece);
          bytes += piece.length;
          if (bytes > maxReplyBytes) request.destroy(new Error('The reply is too long'));
        });
        response.on('end', () => {
          // These come from a proxy, and their bodies are not the Bot API's.
          const foreign = statusCode >= 500 || redirects.includes(statusCode);
          if (foreign) return resolve({ ok: false, error_code: statusCode, description: statusMessage });
          try {
            resolve(JSON.parse(Buffer.concat(pieces).toString()) as Reply);
          } catch {
            // The parser's message would quote the reply.
            reject(new Error('The reply is not JSON'));
          }
        });
      });
    });
    request.end(JSON.stringify(payload));
    return { result: received.then(resultOf), cancel: () => request.destroy() };
  };
}

function resultOf(reply: Reply): unknown {
  if (!reply.ok) throw new TelegramError(reply);
  return reply.result;
}
