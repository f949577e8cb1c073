import type { FileType } from './types.js';

/** A sky over a field. */
const picture = Buffer.from(
  'iVBORw0KGgoAAAANSUhEUgAAAPAAAACgAQMAAAAIFXMmAAAABlBMVEWMvutuqm7eN+M2AAAAI0lEQVR42u3JoQEAAAgDoP3/tH6wYBUqCQAAAEdTaa21ftELY3DWcH4nLH8AAAAASUVORK5CYII=',
  'base64',
);

/** A second of one note, as 8-bit WAV, which any browser plays. */
function tone(): Buffer {
  const header = Buffer.from(
    '52494646641f000057415645666d74201000000001000100401f0000401f00000100080064617461401f0000',
    'hex',
  );
  return Buffer.concat([header, Uint8Array.from({ length: 8000 }, (_, at) => 128 + 30 * Math.sin(at / 3))]);
}

/** What a download gives. The sandbox keeps no file's own bytes. */
export function sampleBytes(type: FileType): Buffer {
  if (type === 'photo' || type === 'sticker') return picture;
  return type === 'voice' || type === 'audio' ? tone() : Buffer.from(`A sample ${type}`);
}
