import { type Attachment, maxAttachedBytes } from '../../domain/content/asset.js';
import { ok, refuse, type Result } from '../../domain/kernel/result.js';
import { storedAssets } from '../../projections/content/library.js';
import type { AttachedFile } from '../ports/mail-operation.js';
import type { App } from '../runtime/app.js';
import type { ReadAsset } from './assets.js';

export async function acceptAttachments(app: App, attachments: readonly Attachment[]): Promise<Result<null>> {
  if (attachments.length === 0) return ok(null);
  await app.readModels.catchUp();
  const stored = await storedAssets(
    app.documents,
    attachments.map(({ assetId }) => assetId),
  );
  let size = 0;
  for (const [index, { assetId }] of attachments.entries()) {
    const facts = stored.get(assetId);
    const field = `attachments.${index}.assetId`;
    if (!facts) return refuse('invalid', 'asset-not-found', 'There is no such file: upload it first', { field });
    size += facts.size;
  }
  if (size <= maxAttachedBytes) return ok(null);
  const message = `The attachments have ${size} bytes together, and a mail takes ${maxAttachedBytes}; link to the larger ones`;
  const details = { size, limit: maxAttachedBytes };
  return refuse('invalid', 'attachments-too-large', message, { field: 'attachments', details });
}

/** Undefined when one of them is gone. */
export async function readAttachments(
  read: ReadAsset,
  attachments: readonly Attachment[],
): Promise<AttachedFile[] | undefined> {
  const files: AttachedFile[] = [];
  for (const { assetId, fileName } of attachments) {
    const file = await read(assetId);
    if (!file) return undefined;
    files.push({ fileName, contentType: file.contentType, bytes: file.bytes });
  }
  return files;
}
