import { Upload } from './multipart.js';
import { badRequest, Refusal } from './refusal.js';
import type { Attachment, FileType } from './types.js';

const details: Record<FileType, object> = {
  photo: { width: 1280, height: 853 },
  video: { width: 1280, height: 720, duration: 12 },
  animation: { width: 480, height: 270, duration: 3 },
  document: { file_name: 'sample.pdf' },
  audio: { duration: 95 },
  voice: { duration: 4 },
  video_note: { length: 240, duration: 9 },
  sticker: { type: 'regular', width: 512, height: 512, is_animated: false, is_video: false },
};

const maxPhotoBytes = 10 * 1024 * 1024;
const maxFileBytes = 50 * 1024 * 1024;

function checkSize(type: FileType, { size }: Upload): void {
  if (size === 0) throw badRequest('file must be non-empty');
  if (size > maxFileBytes) throw new Refusal(413, 'Request Entity Too Large');
  if (type === 'photo' && size > maxPhotoBytes) throw badRequest(`file of size ${size} bytes is too big for a photo`);
}

export interface Files {
  mint(type: FileType): string;
  /** Undefined for an id that was never issued. */
  typeOf(id: string): FileType | undefined;
  /** The message fields for a file id of that type, an upload, or a web address, which is never fetched. */
  attach(type: FileType, source: unknown): Attachment;
}

/** An id spells its type and serial number, so only a count per type is kept. */
export function files(): Files {
  const issued = new Map<string, number>();

  function mint(type: FileType): string {
    const serial = (issued.get(type) ?? 0) + 1;
    issued.set(type, serial);
    return `sandbox-${type}-${serial}`;
  }

  function typeOf(id: string): FileType | undefined {
    const [, type = '', serial] = /^sandbox-([a-z_]+)-([1-9]\d*)(-small)?$/.exec(id) ?? [];
    return Number(serial) <= (issued.get(type) ?? 0) ? (type as FileType) : undefined;
  }

  function resolve(type: FileType, source: unknown): string {
    if (source instanceof Upload) {
      checkSize(type, source);
      return mint(type);
    }
    if (typeof source !== 'string' || source === '')
      throw badRequest(`there is no ${type.replace('_', ' ')} in the request`);
    if (/^https?:\/\//i.test(source) && URL.canParse(source) && type !== 'video_note') return mint(type);
    const actual = typeOf(source);
    if (!actual) throw badRequest('wrong file identifier/HTTP URL specified');
    if (actual !== type) throw badRequest(`can't use file of type ${capitalised(actual)} as ${capitalised(type)}`);
    return source;
  }

  return {
    mint,
    typeOf,
    attach(type, source) {
      const id = resolve(type, source);
      const file = { file_id: id, file_unique_id: `unique-${id}`, ...details[type] };
      // Telegram lists a photo's sizes smallest first, and repeats an animation as a document.
      if (type === 'photo') {
        const small = id.replace(/(-small)?$/, '-small');
        return { photo: [{ file_id: small, file_unique_id: `unique-${small}`, width: 90, height: 60 }, file] };
      }
      if (type === 'animation') return { animation: file, document: { file_id: id, file_unique_id: `unique-${id}` } };
      return { [type]: file };
    },
  };
}

const capitalised = (word: string): string => word.charAt(0).toUpperCase() + word.slice(1);
