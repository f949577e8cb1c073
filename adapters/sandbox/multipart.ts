import { createHash } from 'node:crypto';
import { badRequest } from './refusal.js';
import type { Payload } from './types.js';

/** What is kept of an uploaded file. A class, so that no JSON can pass for one. */
export class Upload {
  readonly size: number;
  readonly sha256: string;
  readonly fileName: string;

  constructor(fileName: string, bytes: Buffer) {
    this.fileName = fileName;
    this.size = bytes.length;
    this.sha256 = createHash('sha256').update(bytes).digest('hex');
  }
}

export const isMultipart = (contentType: string): boolean => contentType.startsWith('multipart/form-data');

/** Gives a string for each field, and an `Upload` for each file. */
export function decodeMultipart(contentType: string, body: Buffer): Payload {
  const boundary = `--${/boundary="?([^";]+)/.exec(contentType)?.[1] ?? ''}`;
  const fields: [string, unknown][] = [];
  let at = body.indexOf(boundary) + boundary.length;
  while (body.toString('latin1', at, at + 2) !== '--') {
    const start = body.indexOf('\r\n\r\n', at);
    const end = body.indexOf(`\r\n${boundary}`, at);
    const headers = body.toString('utf8', at, start);
    const name = /\bname="([^"]*)"/.exec(headers)?.[1];
    if (start < 0 || end < 0 || name === undefined) throw badRequest("can't parse multipart/form-data");
    const fileName = /\bfilename="([^"]*)"/.exec(headers)?.[1];
    const bytes = body.subarray(start + 4, end);
    fields.push([name, fileName === undefined ? bytes.toString() : new Upload(fileName, bytes)]);
    at = end + 2 + boundary.length;
  }
  return Object.fromEntries(fields);
}
