import { z } from 'zod';
import { asError } from '../../../application/ports/observability.js';
import type { TelegramFiles } from '../../../application/ports/telegram-files.js';
import { isUploaded, type Media, type UploadedMedia, uploadKey } from '../../../domain/content/telegram-content.js';
import type { Answer } from './call.js';
import { isUnknownFile } from './classify.js';
import { createFetches } from './fetches.js';
import type { Attachments } from './requests.js';

/** Makes the one request of a send. `bytes` is how much it uploads. */
type Request = (attachments: Attachments, bytes: number) => Promise<Answer>;

export interface Uploads {
  /** Ends with the upload that one of these files is in; undefined when there is none. */
  underWay: (media: readonly Media[]) => Promise<void> | undefined;
  /** Never throws. */
  send: (media: readonly Media[], request: Request) => Promise<Answer>;
}

const maxRemembered = 1000;

/** Telegram has yet to get this file, from us or from its URL. */
export const needsFileId = (media: Media): boolean => !('fileId' in media);

const extensions: Record<string, string> = {
  'image/jpeg': 'jpg',
  'image/png': 'png',
  'image/gif': 'gif',
  'image/webp': 'webp',
  'video/mp4': 'mp4',
  'audio/mpeg': 'mp3',
  'audio/mp4': 'm4a',
  'audio/ogg': 'ogg',
  'video/webm': 'webm',
  'application/pdf': 'pdf',
  'application/gzip': 'gz',
};

/** Telegram tells a sticker's format by its extension. */
function fileNameOf({ type, fileName }: UploadedMedia, contentType: string): string {
  const extension = extensions[contentType] ?? 'bin';
  if (type === 'sticker') return `sticker.${extension === 'gz' ? 'tgs' : extension}`;
  return fileName ?? `${type}.${extension}`;
}

const file = z.object({ file_id: z.string() }).optional();
const message = z.object({
  photo: z.array(file).optional(),
  video: file,
  animation: file,
  audio: file,
  document: file,
  voice: file,
  video_note: file,
  sticker: file,
});

/** A photo's sizes come smallest first. Telegram may change a file's kind: a silent video becomes an animation. */
function fileIdIn(sent: unknown, { type }: Media): string | undefined {
  const { photo, ...others } = message.safeParse(sent).data ?? {};
  const found = { ...others, photo: photo?.at(-1) };
  return (found[type] ?? found.animation ?? found.video ?? found.audio ?? found.document)?.file_id;
}

/**
 * The Bot API takes a file only with a message. So the first send carries the bytes, and the others wait for the
 * `file_id` that it brings back. If it brings none, the next one carries them. A URL is fetched once likewise.
 */
export function createUploads(files: TelegramFiles): Uploads {
  const known = new Map<string, { fileId?: string; refused?: string }>();
  const uploading = new Map<string, Promise<void>>();
  const fetches = createFetches();

  const keyOf = (item: Media): string => (isUploaded(item) ? uploadKey(item) : fetches.keyOf(item));
  const fileIdOf = (item: Media): string | undefined => known.get(keyOf(item))?.fileId;

  function note(item: Media, facts: { fileId?: string; refused?: string }): void {
    known.set(keyOf(item), facts);
    if (known.size > maxRemembered) known.delete(known.keys().next().value ?? '');
  }

  const underWay: Uploads['underWay'] = (media) =>
    uploading.size === 0 ? undefined : media.filter(needsFileId).flatMap((item) => uploading.get(keyOf(item)) ?? [])[0];

  async function recall(item: Media): Promise<void> {
    if (!isUploaded(item)) return;
    const stored = await files.fileId(item);
    const { fileId, refused } = known.get(uploadKey(item)) ?? {};
    if (fileId === undefined && stored !== undefined && stored !== refused) note(item, { fileId: stored });
  }

  async function upload(media: readonly Media[], reused: Attachments, request: Request): Promise<Answer> {
    const attachments = new Map(reused);
    const missing = media.filter(needsFileId).filter((item) => !reused.has(item));
    let size = 0;
    for (const item of missing.filter(isUploaded)) {
      const asset = await files.read(item.assetId);
      if (!asset) return { kind: 'content-refused', reason: { code: 'file-missing' } };
      attachments.set(item, { source: asset.bytes, filename: fileNameOf(item, asset.contentType) });
      size += asset.bytes.length;
    }
    const answer = await request(attachments, size);
    const messages = answer.kind === 'answered' ? [answer.result].flat() : [];
    for (const item of missing) {
      const fileId = fileIdIn(messages[media.indexOf(item)], item);
      if (fileId === undefined) continue;
      note(item, { fileId });
      if (isUploaded(item)) await files.remember(item, fileId);
    }
    return fetches.judge(missing, answer);
  }

  async function sendOnce(media: readonly Media[], request: Request): Promise<{ answer: Answer; reused: Attachments }> {
    const items = media.filter(needsFileId);
    await Promise.all(items.filter((item) => fileIdOf(item) === undefined).map(recall));
    // Each round ends another send's upload, and the lane bounds how many sends there are.
    for (let other = underWay(items); other; other = underWay(items)) await other;

    const reused = new Map<Media, string>();
    const missing: string[] = [];
    for (const item of items) {
      const fileId = fileIdOf(item);
      if (fileId === undefined) missing.push(keyOf(item));
      else reused.set(item, fileId);
    }
    if (missing.length === 0) return { answer: await request(reused, 0), reused };

    const answer = upload(media, reused, request);
    const release = (): void => missing.forEach((key) => uploading.delete(key));
    const ended = answer.then(release, release);
    for (const key of missing) uploading.set(key, ended);
    return { answer: await answer, reused };
  }

  async function send(media: readonly Media[], request: Request): Promise<Answer> {
    try {
      const { answer, reused } = await sendOnce(media, request);
      if (reused.size === 0 || answer.kind === 'answered' || !isUnknownFile(answer)) return answer;
      // Telegram does not say which file it was. Another send may have replaced it already.
      for (const [item, refused] of reused) if (fileIdOf(item) === refused) note(item, { refused });
      return (await sendOnce(media, request)).answer;
    } catch (error) {
      return { kind: 'not-sent', reason: { code: 'file-unreadable', detail: asError(error).message } };
    }
  }

  return { underWay, send };
}
