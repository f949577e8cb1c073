import type { Response } from 'express';
import { contentTypeOf } from '../../../../../domain/content/asset.js';
import type { Result } from '../../../../../domain/kernel/result.js';
import { problemOf } from '../../frame/problem.js';

/** Anyone can send the bot a file, so the type comes from the bytes, and nothing in it may run as our page. */
export function sendBotFile(response: Response, file: Result<Buffer>): void {
  if (!file.ok) throw problemOf(file.refusal);
  const headers = { 'Content-Disposition': 'attachment', 'Content-Security-Policy': "sandbox; default-src 'none'" };
  response.set(headers).type(contentTypeOf(file.value)).send(file.value);
}
