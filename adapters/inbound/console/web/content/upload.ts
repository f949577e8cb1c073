import { post, withQuery } from '../lib/api.js';
import type { Answer, Media } from '../lib/types.js';

/** It needs no idempotency key: the same bytes get the same id, unless they are private. */
export const uploadAsset = (file: File, options: { private?: true } = {}): Promise<Answer<'POST /assets'>> =>
  post(withQuery('/assets', options), file.slice(0, file.size, 'application/octet-stream'));

const maxPhotoBytes = 10_000_000;

/** Telegram plays only these formats in the chat; the rest, and large photos, go as documents. */
function mediaTypeOf({ type, size }: File): Media['type'] {
  if (type === 'image/gif') return 'animation';
  if (/^image\/(jpeg|png|webp)$/.test(type)) return size > maxPhotoBytes ? 'document' : 'photo';
  if (type === 'video/mp4') return 'video';
  if (/^audio\/(ogg|opus)$/.test(type)) return 'voice';
  return /^audio\/(mpeg|mp4|x-m4a)$/.test(type) ? 'audio' : 'document';
}

export async function uploadMedia(file: File, options?: { private: true }): Promise<Media> {
  const { id } = await uploadAsset(file, options);
  // From the end, which keeps the extension.
  return { type: mediaTypeOf(file), assetId: id, fileName: file.name.replace(/["/\\]/g, '_').slice(-128) };
}
