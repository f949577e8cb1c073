import { type Aggregate, type Decision, emit } from '../kernel/aggregate.js';
import type { Refused } from '../kernel/result.js';
import type { AssetFacts } from './asset.js';
import type { MediaType, UploadedMedia } from './telegram-content.js';
import { refuseContent } from './telegram-limits.js';

export interface UploadEvent {
  type: 'FileUploaded';
  fileId: string;
  at: number;
}

/** The latest `file_id` that one bot got for one asset, as one media type and under one name. */
export const upload: Aggregate<string | undefined, UploadEvent> = {
  prefix: 'upload',
  initial: undefined,
  evolve: (_, { fileId }) => fileId,
};

export const recordUpload = (known: string | undefined, fileId: string, at: number): Decision<UploadEvent> =>
  known === fileId ? emit() : emit({ type: 'FileUploaded', fileId, at });

/** Of Telegram's limits on an upload, only this one is below our own on any asset. */
const maxPhotoBytes = 10_000_000;
/** For a photo's width and height together, and for the longer of them over the shorter. */
const maxSides = 10_000;
const maxRatio = 20;

/** A document may be anything. */
const formats: Partial<Record<MediaType, { names: string; contentTypes: string[] }>> = {
  photo: { names: 'JPEG, PNG or WebP', contentTypes: ['image/jpeg', 'image/png', 'image/webp'] },
  video: { names: 'MP4', contentTypes: ['video/mp4'] },
  animation: { names: 'GIF or MP4', contentTypes: ['image/gif', 'video/mp4'] },
  audio: { names: 'MP3 or M4A', contentTypes: ['audio/mpeg', 'audio/mp4'] },
  voice: { names: 'OGG, MP3 or M4A', contentTypes: ['audio/ogg', 'audio/mpeg', 'audio/mp4'] },
  video_note: { names: 'MP4', contentTypes: ['video/mp4'] },
  // An animated sticker, TGS, is a gzip file.
  sticker: { names: 'WebP, WebM or TGS', contentTypes: ['image/webp', 'video/webm', 'application/gzip'] },
};

/** `index` is the item's place among the content's media. */
export function uploadFault(
  { type }: UploadedMedia,
  facts: AssetFacts | undefined,
  index: number,
): Refused | undefined {
  const field = `media.${index}.assetId`;
  if (!facts) return refuseContent('asset-not-found', field, 'There is no such file: upload it first');
  const { contentType } = facts;
  const format = formats[type];
  if (format && !format.contentTypes.includes(contentType)) {
    const message = `Telegram takes ${format.names} as ${type}, and this file is ${contentType}; send it as a document`;
    return refuseContent('asset-wrong-kind', field, message, { type, contentType });
  }
  return type === 'photo' ? (sizeFault(facts, field) ?? sidesFault(facts, field)) : undefined;
}

function sidesFault({ sides }: AssetFacts, field: string): Refused | undefined {
  if (!sides) return undefined;
  const { width, height } = sides;
  if (width + height <= maxSides && Math.max(width, height) <= maxRatio * Math.min(width, height)) return undefined;
  const limits = `up to ${maxSides} for both sides together, and one side up to ${maxRatio} times the other`;
  const message = `The photo is ${width}×${height}, and Telegram takes ${limits}; resize it, or send it as a document`;
  return refuseContent('photo-dimensions', field, message, sides);
}

function sizeFault({ size }: AssetFacts, field: string): Refused | undefined {
  if (size <= maxPhotoBytes) return undefined;
  const message = `The photo has ${size} bytes, and Telegram takes ${maxPhotoBytes}; send it as a document`;
  return refuseContent('asset-too-large', field, message, { size, limit: maxPhotoBytes });
}
