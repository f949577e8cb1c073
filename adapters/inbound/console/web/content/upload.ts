import { post } from '../lib/api.js';

export const uploadAsset = (file: File, key: string): Promise<{ id: string; url: string }> =>
  post('/assets', file.slice(0, file.size, 'application/octet-stream'), key);

/** Telegram plays only these formats in the chat; the rest go as documents. */
export function mediaTypeOf({ type }: File): string {
  if (type === 'image/gif') return 'animation';
  if (/^image\/(jpeg|png|webp)$/.test(type)) return 'photo';
  if (type === 'video/mp4') return 'video';
  return /^audio\/(mpeg|mp4|x-m4a)$/.test(type) ? 'audio' : 'document';
}
