import type { FieldValue } from '../people/field-values.js';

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
  set?: undefined;
}

/** Null clears a field. */
export type FieldsToSet = Record<string, FieldValue | null>;

/** Sets custom fields of the person who taps it. */
export interface AnswerButton {
  text: string;
  set: FieldsToSet;
  url?: undefined;
}

export type Button = LinkButton | AnswerButton;

export interface Poll {
  question: string;
  options: string[];
  /** A voter may choose several options. */
  multiple?: boolean;
}

/** One message. With media, `text` is the caption; several media make an album. */
export interface TelegramContent {
  text?: string;
  entities?: Entity[];
  media?: Media[];
  captionAbove?: boolean;
  poll?: Poll;
  buttons?: Button[][];
}

/** How a message arrives. It is no part of the content, and a correction leaves it as it is. */
export interface Manner {
  silent?: boolean;
  /** True unless given. */
  linkPreview?: boolean;
}

/** For spreading into what is stored, where the usual manner goes unsaid. */
export const mannerOf = ({ silent, linkPreview }: Manner): Manner => ({
  ...(silent && { silent }),
  ...(linkPreview === false && { linkPreview }),
});

/** A sticker, a video note or a poll stands alone. */
export const takesText = ({ media = [], poll }: TelegramContent): boolean =>
  !poll && !media.some(({ type }) => type === 'sticker' || type === 'video_note');

/** Telegram counts each item of an album as a message. */
export const weightOf = ({ media }: TelegramContent): number => Math.max(1, media?.length ?? 0);

/** Sent under marketing messages. Old messages keep this button, so its data is a permanent contract. */
export const unsubscribeCallback = 'consent:stop';

/** Takes its place in an author's preview, where a tap must unsubscribe nobody. */
export const sampleUnsubscribeCallback = 'consent:sample';

/** Begins the data of an answer button, which is a permanent contract too. */
export const answerCallback = 'answer:';

export const sampleAnswerCallback = 'answer:sample';
