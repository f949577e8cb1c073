import type { ExpectedData } from '../../../domain/content/message-data.js';
import type { TelegramContent } from '../../../domain/content/telegram-content.js';
import { checkMentions, checkTemplate } from '../../../domain/content/template-check.js';
import type { Result } from '../../../domain/kernel/result.js';
import { storedFieldNames } from '../../people/queries.js';
import type { App } from '../../runtime/app.js';
import { acceptUploads } from './accept-uploads.js';

/** Refuses content that could reach nobody as written. The caller has caught the read models up. */
export async function acceptContent(
  app: App,
  content: TelegramContent,
  data?: ExpectedData,
  coming: string[] = [],
): Promise<Result<null>> {
  const mentions = checkTemplate(content);
  if (!mentions.ok) return mentions;
  const uploads = await acceptUploads(app, content);
  if (!uploads.ok || mentions.value.length === 0) return uploads;
  return checkMentions(mentions.value, [...(await storedFieldNames(app)), ...coming], data);
}
