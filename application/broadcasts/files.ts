import type { Actor } from '../../domain/access/actor.js';
import type { TelegramContent } from '../../domain/content/telegram-content.js';
import type { Result } from '../../domain/kernel/result.js';
import { downloadFrom, noSuchFile } from '../content/telegram/download.js';
import type { App } from '../runtime/app.js';
import { loadBroadcast } from './decide.js';

/** A photo or other file that a leader gave the bot, so that nobody approves it unseen. */
export async function readBroadcastFile(app: App, actor: Actor, id: string, fileId: string): Promise<Result<Buffer>> {
  const found = await loadBroadcast(app, actor, id);
  if (!found.ok) return found;
  const { media = [] }: TelegramContent = found.value.content;
  const isItsOwn = media.some((item) => 'fileId' in item && item.fileId === fileId);
  return isItsOwn ? downloadFrom(app, found.value.sender, fileId) : noSuchFile();
}
