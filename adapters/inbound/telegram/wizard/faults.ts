import { acceptContent } from '../../../../application/content/telegram/accept-content.js';
import type { TelegramContent } from '../../../../domain/content/telegram-content.js';
import { checkContent } from '../../../../domain/content/telegram-limits.js';
import type { Turn } from '../feature.js';
import { refusalNotice } from '../refusals.js';

/** What is wrong with the content, as a notice for its author. */
export async function faultOf({ app, flow, say }: Turn, content: TelegramContent): Promise<string | undefined> {
  await app.readModels.catchUp();
  const accepted = flow.verbatim ? checkContent(content) : await acceptContent(app, content);
  return accepted.ok ? undefined : refusalNotice(accepted.refusal, say);
}
