import type { Cut } from '../../../application/ports/mail-operation.js';

/** A stretch of a body, ready for either encoding. */
interface Stretch {
  /** Its UTF-8, one byte to a character. */
  bytes: string;
  /** Made when it is first needed. */
  quoted?: string;
}

const base64LineChars = 76;
/** One less than a line may have, which leaves room for a soft break. */
const quotedLineChars = 75;
const softBreak = '=\r\n';

export const withCrlf = (text: string): string => text.replace(/\r\n?|\n/g, '\r\n');

const stretchOf = (text: string): Stretch => ({ bytes: Buffer.from(withCrlf(text)).toString('latin1') });

/** Most of a reader's values are signed links, which need no escapes, or the markup around one, which needs one kind. */
function valueStretchOf(text: string): Stretch {
  if (/[^ -~]/.test(text) || text.endsWith(' ')) return stretchOf(text);
  return { bytes: text, quoted: folded(text.includes('=') ? text.replaceAll('=', '=3D') : text) };
}

/** Cuts one quoted line, never inside an escape. */
function folded(line: string): string {
  let lines = '';
  let at = 0;
  while (line.length - at > quotedLineChars) {
    let end = at + quotedLineChars;
    if (line[end - 1] === '=') end -= 1;
    else if (line[end - 2] === '=') end -= 2;
    lines += line.slice(at, end) + softBreak;
    at = end;
  }
  return lines + line.slice(at);
}

const escapes = Array.from({ length: 256 }, (_, byte) => `=${byte.toString(16).toUpperCase().padStart(2, '0')}`);
const escaped = (byte: string): string => escapes[byte.charCodeAt(0)] ?? byte;

/** A blank at its end is escaped too, since the next stretch may begin with a line break. */
const quote = (bytes: string): string =>
  bytes
    .replace(/[^\t\r\n -<>-~]|[\t ]$/gm, escaped)
    .split('\r\n')
    .map(folded)
    .join('\r\n');

function quotedPrintable(stretches: Stretch[]): string {
  let body = '';
  let column = 0;
  for (const stretch of stretches) {
    const quoted = (stretch.quoted ??= quote(stretch.bytes));
    const firstBreak = quoted.indexOf('\r');
    if (column > 0 && column + (firstBreak < 0 ? quoted.length : firstBreak) > quotedLineChars) {
      body += softBreak;
      column = 0;
    }
    body += quoted;
    column = firstBreak < 0 ? column + quoted.length : quoted.length - quoted.lastIndexOf('\n') - 1;
  }
  return body;
}

function base64(stretches: Stretch[]): string {
  const whole = Buffer.from(stretches.map(({ bytes }) => bytes).join(''), 'latin1').toString('base64');
  let body = whole.slice(0, base64LineChars);
  for (let at = base64LineChars; at < whole.length; at += base64LineChars) {
    body += `\r\n${whole.slice(at, at + base64LineChars)}`;
  }
  return body;
}

/** What all the copies of a campaign share: the text before each slot, and after the last. It goes with the campaign. */
const shared = new WeakMap<Cut['pieces'], Stretch[]>();

function sharedIn(pieces: Cut['pieces']): Stretch[] {
  const texts = [''];
  for (const piece of pieces) texts.push(typeof piece === 'string' ? `${texts.pop()}${piece}` : '');
  const stretches = texts.map(stretchOf);
  shared.set(pieces, stretches);
  return stretches;
}

function stretchesOf({ pieces, values }: Cut): Stretch[] {
  const stretches: Stretch[] = [];
  (shared.get(pieces) ?? sharedIn(pieces)).forEach((stretch, slot) => {
    stretches.push(stretch, valueStretchOf(values[slot] ?? ''));
  });
  return stretches;
}

/** One MIME part with its headers, in whichever encoding is shorter for its alphabet. */
export function textPart(type: 'plain' | 'html', text: string, cut?: Cut): string {
  const stretches = cut ? stretchesOf(cut) : [stretchOf(text)];
  const size = stretches.reduce((sum, { bytes }) => sum + bytes.length, 0);
  const [encoding, body] =
    size < text.length * 1.2 ? ['quoted-printable', quotedPrintable(stretches)] : ['base64', base64(stretches)];
  return `Content-Type: text/${type}; charset=utf-8\r\nContent-Transfer-Encoding: ${encoding}\r\n\r\n${body}\r\n`;
}
