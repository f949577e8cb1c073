import type { Cut } from '../../../application/ports/mail-operation.js';

/** Some of a body in quoted-printable, and how long its last line is. */
interface Quoted {
  text: string;
  column: number;
}

/** What all the copies of a campaign share: the text before a slot, or after the last. */
interface Shared {
  bytes: string;
  quoted: Quoted;
  firstLineChars: number;
}

const base64LineChars = 76;
/** One less than a line may have, which leaves room for a soft break. */
const quotedLineChars = 75;
const softBreak = '=\r\n';

export const withCrlf = (text: string): string => text.replace(/\r\n?|\n/g, '\r\n');

/** Its UTF-8, one byte to a character. */
const bytesOf = (text: string): string => Buffer.from(withCrlf(text)).toString('latin1');

const escapes = Array.from({ length: 256 }, (_, byte) => `=${byte.toString(16).toUpperCase().padStart(2, '0')}`);
const escaped = (byte: string): string => escapes[byte.charCodeAt(0)] ?? byte;

/** Goes on with the last line, and cuts it where it must, but never inside an escape. */
function addToLine(body: Quoted, line: string): void {
  let at = 0;
  for (let end = quotedLineChars - body.column; end < line.length; end = at + quotedLineChars) {
    if (line[end - 1] === '=') end -= 1;
    else if (line[end - 2] === '=') end -= 2;
    body.text += line.slice(at, end) + softBreak;
    body.column = 0;
    at = end;
  }
  body.text += line.slice(at);
  body.column += line.length - at;
}

/** A blank at its end is escaped too, since a line break may follow. */
function addBytes(body: Quoted, bytes: string): void {
  const lines = bytes.replace(/[^\t\r\n -<>-~]|[\t ]$/gm, escaped).split('\r\n');
  for (const [place, line] of lines.entries()) {
    if (place > 0) [body.text, body.column] = [`${body.text}\r\n`, 0];
    addToLine(body, line);
  }
}

function addValue(body: Quoted, value: string): void {
  // Most of a reader's values are signed links, which need no escapes, or the markup around one, which needs one kind.
  if (/[^ -~]/.test(value) || value.endsWith(' ')) addBytes(body, bytesOf(value));
  else addToLine(body, value.includes('=') ? value.replaceAll('=', '=3D') : value);
}

function addShared(body: Quoted, { quoted, firstLineChars }: Shared): void {
  const fits = body.column === 0 || body.column + firstLineChars <= quotedLineChars;
  body.text += fits ? quoted.text : softBreak + quoted.text;
  body.column = quoted.column + (fits && firstLineChars === quoted.text.length ? body.column : 0);
}

function quotedPrintable(shared: readonly Shared[], values: Cut['values']): string {
  const body = { text: '', column: 0 };
  shared.forEach((stretch, slot) => {
    addShared(body, stretch);
    addValue(body, values[slot] ?? '');
  });
  return body.text;
}

function base64(shared: readonly Shared[], values: Cut['values']): string {
  const bytes = shared.map((stretch, slot) => stretch.bytes + bytesOf(values[slot] ?? '')).join('');
  const whole = Buffer.from(bytes, 'latin1').toString('base64');
  let body = whole.slice(0, base64LineChars);
  for (let at = base64LineChars; at < whole.length; at += base64LineChars) {
    body += `\r\n${whole.slice(at, at + base64LineChars)}`;
  }
  return body;
}

function sharedOf(text: string): Shared {
  const [bytes, quoted] = [bytesOf(text), { text: '', column: 0 }];
  addBytes(quoted, bytes);
  return { bytes, quoted, firstLineChars: quoted.text.search(/\r|$/) };
}

/** A campaign's shared text is encoded once, and forgotten with its pieces. */
const encoders = new WeakMap<Cut['pieces'], (values: Cut['values']) => string>();

/** Whichever encoding is shorter for the alphabet of the shared text. */
function encoderOf(pieces: Cut['pieces']): (values: Cut['values']) => string {
  const texts = [''];
  for (const piece of pieces) texts.push(typeof piece === 'string' ? `${texts.pop()}${piece}` : '');
  const shared = texts.map(sharedOf);
  const whole = texts.join('');
  const [name, encode] =
    Buffer.byteLength(whole) <= whole.length * 1.2 ? ['quoted-printable', quotedPrintable] : ['base64', base64];
  const encoder = (values: Cut['values']): string =>
    `Content-Transfer-Encoding: ${name}\r\n\r\n${encode(shared, values)}\r\n`;
  encoders.set(pieces, encoder);
  return encoder;
}

/** One MIME part with its headers. */
export function textPart(type: 'plain' | 'html', { pieces, values }: Cut): string {
  return `Content-Type: text/${type}; charset=utf-8\r\n${(encoders.get(pieces) ?? encoderOf(pieces))(values)}`;
}
