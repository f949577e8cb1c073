import { firstRefusal, ok, type Refusal, refuse, type Refused, type Result } from '../kernel/result.js';
import { checkField } from '../people/subscriber-limits.js';
import {
  type Entity,
  isVisual,
  type Button,
  type FieldsToSet,
  type Poll,
  type Media,
  takesText,
  type TelegramContent,
} from './telegram-content.js';

export const telegramLimits = {
  /** In code points. */
  text: 4096,
  caption: 1024,
  entities: 100,
  /** Telegram refuses about this many bytes of entities, and their URLs are what gets them there. */
  entityUrlBytes: 9500,
  album: 10,
  /** Telegram takes 100, and one is kept for unsubscribing. */
  buttons: 99,
  buttonsInRow: 8,
  pollQuestion: 300,
  pollOption: 100,
  pollOptions: 12,
} as const;

/** Beside each code stand the keys of its refusal's `details`. */
export const contentRefusalCodes = [
  'content-empty',
  'text-too-long', // length, limit
  'caption-too-long', // length, limit
  'copy-too-large', // length, limit
  'text-malformed',
  'too-many-entities', // count, limit
  'entities-too-long', // bytes, limit
  'entity-invalid', // type
  'url-invalid', // url
  'album-too-large', // count, limit
  'album-mixed', // type
  'album-with-buttons',
  'text-not-allowed',
  'media-not-visual',
  'video-note-by-url',
  'asset-not-found',
  'asset-wrong-kind', // type, contentType
  'asset-too-large', // size, limit
  'photo-dimensions', // width, height
  'too-many-buttons', // count, limit
  'button-row-too-long', // count, limit
  'button-empty',
  'button-field-invalid', // name
  'poll-with-media',
  'poll-incomplete',
  'poll-text-too-long', // length, limit
  'too-many-options', // count, limit
  'placeholder-malformed', // placeholder
  'placeholder-misplaced', // placeholder
  'placeholder-unknown', // name, known
] as const;
export type ContentRefusalCode = (typeof contentRefusalCodes)[number];

export const refuseContent = (
  code: ContentRefusalCode,
  field: string,
  message: string,
  details: Refusal['details'] = {},
): Refused => refuse('invalid', code, message, { field: `content.${field}`, details });

/** Enough of an input to find it by. */
export const excerpt = (text: string, length = 100): string =>
  text.length <= length ? text : `${text.slice(0, length).replace(/\p{Surrogate}$/u, '')}…`;

/** Refuses what Telegram would refuse or silently damage. Placeholders count as the text they are. */
export function checkContent(content: TelegramContent): Result<null> {
  const { text = '', entities = [], media = [], buttons = [] } = content;
  const ranges = checkEntityRanges(content);
  if (!ranges.ok) return ranges;
  // The length comes last, so content refused for its length has no other fault.
  return (
    mediaFault(media) ??
    captionFault(content) ??
    buttonsFault(buttons, media) ??
    entitiesFault(entities) ??
    (content.poll ? pollFault(content.poll, media) : textFault(text, media)) ??
    ok(null)
  );
}

const isBlank = (text: string): boolean => !/[^\s\u200b-\u200f]/.test(text);

const halfPairFault = (text: string, field: string): Refused | undefined =>
  /\p{Surrogate}/u.test(text)
    ? refuseContent('text-malformed', field, 'The text is not valid Unicode: it holds half of a surrogate pair')
    : undefined;

function textFault(text: string, media: Media[]): Refused | undefined {
  if (media.length === 0 && isBlank(text))
    return refuseContent('content-empty', 'text', 'The message has no text or media');
  const malformed = halfPairFault(text, 'text');
  const kind = media.length === 0 ? 'text' : 'caption';
  const limit = telegramLimits[kind];
  if (malformed || text.length <= limit) return malformed;
  const length = Array.from(text).length;
  const message = `The ${kind} is too long: ${length} characters, and Telegram takes ${limit}`;
  return length > limit ? refuseContent(`${kind}-too-long`, 'text', message, { length, limit }) : undefined;
}

function pollFault({ question, options }: Poll, media: Media[]): Refused | undefined {
  if (media.length > 0)
    return refuseContent('poll-with-media', 'media', 'A poll is a message by itself, with no media');
  const incomplete = (field: string): Refused =>
    refuseContent('poll-incomplete', field, 'A poll needs a question and options, and none may be blank');
  const lineFault = (line: string, field: string, limit: number): Refused | undefined => {
    if (isBlank(line)) return incomplete(field);
    const { length } = Array.from(line);
    const message = `This line of the poll is too long: ${length} characters, and Telegram takes ${limit}`;
    return length > limit
      ? refuseContent('poll-text-too-long', field, message, { length, limit })
      : halfPairFault(line, field);
  };
  return (
    lineFault(question, 'poll.question', telegramLimits.pollQuestion) ??
    (options.length === 0 ? incomplete('poll.options') : undefined) ??
    countFault('too-many-options', 'poll.options', 'options', options.length, telegramLimits.pollOptions) ??
    firstRefusal(options, (option, index) => lineFault(option, `poll.options.${index}`, telegramLimits.pollOption))
  );
}

function countFault(
  code: ContentRefusalCode,
  field: string,
  what: string,
  count: number,
  limit: number,
): Refused | undefined {
  if (count <= limit) return undefined;
  return refuseContent(code, field, `Too many ${what}: ${count}, and the limit is ${limit}`, { count, limit });
}

/** Telegram wants a dot in the host, so `localhost` is refused. */
const webUrl =
  /^https?:\/\/(?:[^\s/?#@]*@)?(?:[^\s/?#@:.]+(?:\.[^\s/?#@:.]+)+\.?|\[[\da-f:.]+\])(?::\d+)?(?:[/?#]\S*)?$/i;
const appUrl = /^(?:tg|ton|tonsite):\/\/[\w.-]+(?:[/?#]\S*)?$/i;

export const isLink = (url: string): boolean => isWebUrl(url) || appUrl.test(url);

const isWebUrl = (url: string): boolean => webUrl.test(url) && URL.canParse(url);

function urlFault(url: string, field: string, isValid = isLink): Refused | undefined {
  if (isValid(url)) return halfPairFault(url, field);
  const message = `"${excerpt(url)}" is not a URL that Telegram takes: write it in full and without spaces, as https://example.org/page`;
  return refuseContent('url-invalid', field, message, { url: excerpt(url) });
}

const albumTypes = ['photo', 'video', 'document', 'audio'];
const albumKind = ({ type }: Media): string => (type === 'video' ? 'photo' : type);

function mediaFault(media: Media[]): Refused | undefined {
  const [first, second] = media;
  return (
    countFault('album-too-large', 'media', 'items in the album', media.length, telegramLimits.album) ??
    firstRefusal(media, (item, index) => {
      if (first && second && (!albumTypes.includes(item.type) || albumKind(item) !== albumKind(first))) {
        const message = `An album holds photos and videos, or only documents, or only audio; this ${item.type} does not fit`;
        return refuseContent('album-mixed', `media.${index}.type`, message, { type: item.type });
      }
      if (item.spoiler && !isVisual(item)) return notVisual(`media.${index}.spoiler`);
      if (!('url' in item)) return undefined;
      const field = `media.${index}.url`;
      return item.type === 'video_note'
        ? refuseContent('video-note-by-url', field, 'Telegram takes no video note from a URL: upload the file')
        : urlFault(item.url, field, isWebUrl);
    })
  );
}

const notVisual = (field: string): Refused =>
  refuseContent(
    'media-not-visual',
    field,
    'Only a photo, video or animation can be a spoiler, or have its caption above',
  );

function captionFault(content: TelegramContent): Refused | undefined {
  const { text = '', media = [], captionAbove } = content;
  if (!takesText(content) && !isBlank(text)) {
    return refuseContent('text-not-allowed', 'text', 'Telegram shows no text with a sticker, a video note or a poll');
  }
  return captionAbove && !media.some(isVisual) ? notVisual('captionAbove') : undefined;
}

function buttonsFault(rows: Button[][], media: Media[]): Refused | undefined {
  const count = rows.reduce((sum, row) => sum + row.length, 0);
  if (count > 0 && media.length > 1) {
    return refuseContent('album-with-buttons', 'buttons', 'Telegram shows no buttons under an album');
  }
  const rowFault = (row: Button[], field: string): Refused | undefined =>
    countFault('button-row-too-long', field, 'buttons in a row', row.length, telegramLimits.buttonsInRow) ??
    firstRefusal(row, (button, index) => buttonFault(button, `${field}.${index}`));
  return (
    countFault('too-many-buttons', 'buttons', 'buttons', count, telegramLimits.buttons) ??
    firstRefusal(rows, (row, index) => rowFault(row, `buttons.${index}`))
  );
}

const buttonFault = ({ text, url, set }: Button, field: string): Refused | undefined =>
  isBlank(text)
    ? refuseContent('button-empty', `${field}.text`, 'A button has no label')
    : (halfPairFault(text, `${field}.text`) ?? (set ? setFault(set, `${field}.set`) : urlFault(url, `${field}.url`)));

function setFault(set: FieldsToSet, field: string): Refused | undefined {
  const fields = Object.entries(set);
  const name = fields.length === 0 ? '' : fields.find(([key, value]) => checkField(key, value))?.[0];
  if (name === undefined) return undefined;
  const message = `An answer button must set a custom field, and "${excerpt(name)}" cannot be one's name or have that value`;
  return refuseContent('button-field-invalid', field, message, { name: excerpt(name) });
}

/** Telegram finds these in the text by itself, and ignores them in a request. */
const detectedTypes = ['mention', 'hashtag', 'cashtag', 'bot_command', 'url', 'email', 'phone_number'];

const styleTypes = ['bold', 'italic', 'underline', 'strikethrough', 'spoiler', 'code', 'pre'];
const quoteTypes = ['blockquote', 'expandable_blockquote'];

const requiredKeys: ReadonlyMap<string, keyof Entity> = new Map([
  ['text_link', 'url'],
  ['text_mention', 'user'],
  ['custom_emoji', 'custom_emoji_id'],
  ['date_time', 'unix_time'],
]);

export const entityTypes: readonly string[] = [...styleTypes, ...quoteTypes, ...requiredKeys.keys(), ...detectedTypes];

export const isFormatting = ({ type }: Entity): boolean => !detectedTypes.includes(type);

const badEntity = ({ type }: Entity, field: string, fault: string): Refused =>
  refuseContent('entity-invalid', `entities.${field}`, `The ${excerpt(type)} entity ${fault}`, { type: excerpt(type) });

function entityFault(entity: Entity, index: number): Refused | undefined {
  if (!entityTypes.includes(entity.type)) return badEntity(entity, `${index}.type`, 'is of a type unknown to Telegram');
  const key = requiredKeys.get(entity.type);
  if (key && entity[key] === undefined) return badEntity(entity, `${index}.${key}`, `needs ${key}`);
  if (key === 'custom_emoji_id' && !/^\d{1,19}$/.test(entity.custom_emoji_id ?? '')) {
    return badEntity(entity, `${index}.${key}`, `needs a numeric ${key}`);
  }
  return key === 'url' ? urlFault(entity.url ?? '', `entities.${index}.url`) : undefined;
}

function entitiesFault(entities: Entity[]): Refused | undefined {
  const bytes = entities.reduce((sum, { url }) => (url ? sum + new TextEncoder().encode(url).length : sum), 0);
  const limit = telegramLimits.entityUrlBytes;
  if (bytes > limit) {
    const message = `The links in the text are too long: ${bytes} bytes together, and Telegram takes about ${limit}`;
    return refuseContent('entities-too-long', 'entities', message, { bytes, limit });
  }
  const count = entities.filter(isFormatting).length;
  return (
    countFault('too-many-entities', 'entities', 'formatted pieces', count, telegramLimits.entities) ??
    firstRefusal(entities, entityFault)
  );
}

export function checkEntityRanges({ text = '', entities = [] }: TelegramContent): Result<null> {
  const splitsPair = (position: number): boolean => (text.codePointAt(position - 1) ?? 0) > 0xffff;
  const fault = firstRefusal(entities, (entity, index) => {
    const { offset, length } = entity;
    if (
      !Number.isInteger(offset) ||
      !Number.isInteger(length) ||
      offset < 0 ||
      length < 1 ||
      offset + length > text.length
    ) {
      const span = `offset ${offset}, length ${length}`;
      return badEntity(entity, `${index}`, `(${span}) is empty or outside the text's ${text.length} UTF-16 units`);
    }
    return splitsPair(offset) || splitsPair(offset + length)
      ? badEntity(entity, `${index}`, 'begins or ends in the middle of a character: offsets count UTF-16 units')
      : undefined;
  });
  return fault ?? ok(null);
}
