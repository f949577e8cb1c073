import { once } from 'node:events';
import { get as getPlain, type IncomingMessage } from 'node:http';
import { get as getSecure } from 'node:https';
import { z } from 'zod';
import type { Lookup } from '../../../application/ports/chat-directory.js';
import { call, failedLookup } from './call.js';
import type { TelegramClient } from './client.js';

/** Telegram gives a bot no larger file. */
const maxBytes = 20 * 1024 * 1024;
const timeoutMs = 30_000;

const fileAnswer = z.object({ file_path: z.string() });

/** Never throws, and never shows the file's address, which holds the token. */
export async function downloadFile(connection: TelegramClient, fileId: string): Promise<Lookup<Buffer>> {
  const answer = await call(connection, { method: 'getFile', payload: { file_id: fileId } }, timeoutMs);
  if (answer.kind !== 'answered') return failedLookup(answer);
  const path = fileAnswer.safeParse(answer.result).data?.file_path;
  if (path === undefined) return { kind: 'none' };
  const { token, options } = connection.client;
  const url = new URL(`./file/bot${token}/${path}`, options.apiRoot);
  const get = url.protocol === 'https:' ? getSecure : getPlain;
  try {
    const request = get(url, { agent: options.agent, signal: AbortSignal.timeout(timeoutMs) });
    const [response] = (await once(request, 'response')) as [IncomingMessage];
    return await readFile(response);
  } catch (error) {
    const { code = 'no answer' } = error as NodeJS.ErrnoException;
    return { kind: 'unavailable', reason: `Telegram did not give the file: ${code}` };
  }
}

async function readFile(response: IncomingMessage): Promise<Lookup<Buffer>> {
  const pieces: Buffer[] = [];
  let size = 0;
  for await (const piece of response as AsyncIterable<Buffer>) {
    size += piece.length;
    if (size > maxBytes) return { kind: 'none' };
    pieces.push(piece);
  }
  return response.statusCode === 200 && response.complete
    ? { kind: 'found', value: Buffer.concat(pieces) }
    : { kind: 'unavailable', reason: `Telegram did not give the file: HTTP ${response.statusCode ?? 0}` };
}
