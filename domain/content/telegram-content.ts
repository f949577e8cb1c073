/** A Bot API MessageEntity. Offsets and lengths are in UTF-16 units. */
export interface Entity {
  type: string;
  offset: number;
  length: number;
  url?: string;
  language?: string;
  custom_emoji_id?: string;
  user?: { id: number };
  unix_time?: number;
  date_time_format?: string;
}

export const mediaTypes = [
  'photo',
  'video',
  'animation',
  'document',
  'audio',
  'voice',
  'video_note',
  'sticker',
] as const;
export type MediaType = (typeof mediaTypes)[number];

interface Attached {
  type: MediaType;
  /** Blurred until it is tapped. */
  spoiler?: boolean;
}

/** Only these can be a spoiler, or have their caption above them. */
export const isVisual = ({ type }: Attached): boolean => type === 'photo' || type === 'video' || type === 'animation';

/** A file in our own store, which Telegram gets with the first message that holds it. */
export interface UploadedMedia extends Attached {
  assetId: string;
  /** What readers see a document or an audio file called. */
  fileName?: string;
}

export type Media = (Attached & { fileId: string }) | (Attached & { url: string }) | UploadedMedia;

export const isUploaded = (media: Media): media is UploadedMedia => 'assetId' in media;

/** A `file_id` stands for the bytes, the type and the name together. */
export const uploadKey = ({ type, assetId, fileName = '' }: UploadedMedia): string => `${type}/${assetId}/${fileName}`;

export interface LinkButton {
  text: string;
  url: string;
}

/** One message. With media, `text` is the caption; several media make an album. */
export interface TelegramContent {
  text?: string;
  entities?: Entity[];
  media?: Media[];
  captionAbove?: boolean;
  buttons?: LinkButton[][];
}

/** A sticker or a video note stands alone. */
export const takesText = ({ media = [] }: TelegramContent): boolean =>
  !media.some(({ type }) => type === 'sticker' || type === 'video_note');

/** Telegram counts each item of an album as a message. */
export const weightOf = ({ media }: TelegramContent): number => Math.max(1, media?.length ?? 0);

/** Sent under marketing messages. Old messages keep this button, so its data is a permanent contract. */
export const unsubscribeCallback = 'consent:stop';

/** Takes its place in an author's preview, where a tap must unsubscribe nobody. */
export const sampleUnsubscribeCallback = 'consent:sample';
