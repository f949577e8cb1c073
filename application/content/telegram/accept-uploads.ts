import { isUploaded, type TelegramContent } from '../../../domain/content/telegram-content.js';
import { uploadFault } from '../../../domain/content/telegram-upload.js';
import { ok, type Result } from '../../../domain/kernel/result.js';
import { storedAssets } from '../../../projections/content/library.js';
import type { App } from '../../runtime/app.js';

/** Refuses an uploaded file that is missing, or that Telegram would not take as its media type. */
export async function acceptUploads(
  app: Pick<App, 'documents' | 'readModels'>,
  { media = [] }: TelegramContent,
): Promise<Result<null>> {
  const ids = media.filter(isUploaded).map(({ assetId }) => assetId);
  if (ids.length === 0) return ok(null);
  await app.readModels.catchUp();
  const stored = await storedAssets(app.documents, ids);
  const [fault] = media.flatMap((item, index) =>
    isUploaded(item) ? (uploadFault(item, stored.get(item.assetId), index) ?? []) : [],
  );
  return fault ?? ok(null);
}
