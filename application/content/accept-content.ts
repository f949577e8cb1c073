import type { Result } from '../../domain/result.js';
import type { TelegramContent } from '../../domain/telegram-content.js';
import { checkMentions, checkTemplate } from '../../domain/template-check.js';
import type { App } from '../app.js';
import { storedFieldNames } from '../subscribers/queries.js';
import { acceptUploads } from './accept-uploads.js';

/** Refuses content that could reach nobody as written. The caller has caught the read models up. */
export async function acceptContent(app: App, content: TelegramContent): Promise<Result<null>> {
  const mentions = checkTemplate(content);
  if (!mentions.ok) return mentions;
  const uploads = await acceptUploads(app, content);
  if (!uploads.ok || mentions.value.length === 0) return uploads;
  return checkMentions(mentions.value, await storedFieldNames(app));
}
