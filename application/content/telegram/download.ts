import { ok, refuse, type Refused, type Result } from '../../../domain/kernel/result.js';
import type { App } from '../../runtime/app.js';
import { findSender } from '../../runtime/senders.js';

export const noSuchFile = (): Refused => refuse('not-found', 'file-not-found', 'There is no such file');

/** A file that someone sent to that bot. It is fetched from Telegram each time, and never stored here. */
export async function downloadFrom(app: App, bot: string | undefined, fileId: string): Promise<Result<Buffer>> {
  const fetched = await findSender(app, 'telegram', bot)?.download?.(fileId);
  if (fetched?.kind === 'found') return ok(fetched.value);
  return fetched?.kind === 'none'
    ? refuse('not-found', 'file-not-given', 'Telegram does not give this file. Bots get only those of up to 20 MB')
    : refuse('conflict', 'telegram-unavailable', fetched?.reason ?? 'The bot that got this file is not set up here');
}
