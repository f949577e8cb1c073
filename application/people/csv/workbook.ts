import { Unzip, UnzipInflate } from 'fflate';
import { once } from 'node:events';
import { createRequire } from 'node:module';
import { Worker } from 'node:worker_threads';
import type { Cell, TableRow } from './records.js';
import { UnreadableFile } from './unreadable-file.js';

interface Workbook {
  /** The first sheet's rows below that one. */
  rows: (afterLine: number) => Iterable<TableRow>;
  sheets: number;
}

/** A workbook is read whole, unlike CSV. This is some 50,000 rows of eight columns. */
export const maxWorkbookBytes = 24 * 1024 * 1024;
const maxHeapMb = 80;
/** Deflate unpacks a byte into about a thousand at most, so a piece of this size is safe to unpack. */
const packedPieceBytes = 4096;
const maxEndRecordBytes = 22 + 0xffff;

/** Stands for a formula that was saved without its result, which might have been a refusal or an address. */
const uncalculated = '#UNCALCULATED!';

const tooLarge = (): UnreadableFile =>
  new UnreadableFile({ code: 'workbook-too-large', values: { mebibytes: maxWorkbookBytes / 2 ** 20 } });

const notWorkbook = (): UnreadableFile => new UnreadableFile({ code: 'file-zip' });

export const isZip = (head: Buffer): boolean => head.toString('latin1', 0, 4) === 'PK\x03\x04';

export async function readWorkbook(input: AsyncIterable<Uint8Array>): Promise<Workbook> {
  const parts = await unpack(input);
  const sheets = [...parts.keys()].filter((name) => /^xl\/worksheets\/[^/]+\.xml$/.test(name)).length;
  const lines = await firstSheetOf(parts);
  function* rows(afterLine: number): Generator<TableRow> {
    for (let line = afterLine + 1; line <= lines.length; line++) {
      const values = JSON.parse(lines[line - 1] ?? '[]') as SheetValue[];
      const cells = values.map((value) => cellOf(value === uncalculated ? '#VALUE!' : value));
      yield { line, cells, ...(values.includes(uncalculated) && { fault: { code: 'spreadsheet-error' } }) };
    }
  }
  return { rows, sheets };
}

type SheetValue = string | number | boolean | null | { date: string };

/** A sheet's date is a wall-clock time, so it loses the Z and is read in the installation's zone. */
function cellOf(value: SheetValue): Cell {
  const text = typeof value === 'object' ? (value?.date ?? '').replace(/(T00:00:00)?\.000Z$|Z$/, '') : String(value);
  return { text, quoted: false };
}

/** The pieces of each file in an archive, by its path. */
type Parts = Map<string, Uint8Array<ArrayBuffer>[]>;

/** Measures the archive as it goes, because the sizes that it declares may be false. */
async function unpack(input: AsyncIterable<Uint8Array>): Promise<Parts> {
  const parts: Parts = new Map();
  let [packed, unpacked] = [0, 0];
  let tail = Buffer.alloc(0);
  const archive = new Unzip((part) => {
    const pieces: Uint8Array<ArrayBuffer>[] = [];
    parts.set(part.name, pieces);
    part.ondata = (error, data) => {
      if (error) throw error;
      unpacked += data.length;
      // Copied, since `data` may be a view of a much larger buffer.
      pieces.push(new Uint8Array(data));
    };
    part.start();
  });
  archive.register(UnzipInflate);
  for await (const chunk of input) {
    packed += chunk.length;
    tail = Buffer.concat([tail, chunk]).subarray(-maxEndRecordBytes);
    for (let at = 0; at < chunk.length; at += packedPieceBytes) {
      try {
        archive.push(chunk.subarray(at, at + packedPieceBytes));
      } catch {
        throw notWorkbook();
      }
      if (Math.max(packed, unpacked) > maxWorkbookBytes) throw tooLarge();
    }
  }
  // An archive without its end record was cut short, and may lack whole parts.
  if (!tail.includes('PK\x05\x06')) throw notWorkbook();
  return parts;
}

// The library reads an error, and a formula without a result, as an empty cell, and has no option against that. So it
// is given a copy of the workbook in which those cells are text.
// Each row comes back as JSON, which takes a fraction of the memory. A date is rounded to the second that was typed.
const readerScript = String.raw`
  const { parentPort, workerData: { library, zip, parts } } = require('node:worker_threads');
  const cell = /<(\w+:|)c(\s[^<>]*)>\s*(<\1f\b[^<>]*>(?:[^<]*<\/\1f>)?\s*)?(<\1v\b[^<>]*>(?:([^<]*)<\/\1v>)?\s*)?<\/\1c>/g;
  const type = /\st\s*=\s*["'](\w*)["']/;
  function withErrorsAsText(bytes) {
    const pieces = [];
    let copied = 0;
    for (const match of bytes.toString('latin1').matchAll(cell)) {
      const [whole, prefix, attributes, formula, result, value] = match;
      const kind = type.exec(attributes)?.[1];
      const lacksResult = formula && !value && !(kind === 'str' && result);
      if (kind !== 'e' && !lacksResult) continue;
      const [c, v] = [prefix + 'c', prefix + 'v'];
      const content = '<' + v + '>' + (value || '${uncalculated}') + '</' + v + '>';
      const text = '<' + c + attributes.replace(type, '') + ' t="str">' + content + '</' + c + '>';
      pieces.push(bytes.toString('latin1', copied, match.index), text);
      copied = match.index + whole.length;
    }
    return Buffer.concat([Buffer.from(pieces.join(''), 'latin1'), bytes.subarray(copied)]);
  }
  const files = [...parts].map(([name, pieces]) => [name, withErrorsAsText(Buffer.concat(pieces))]);
  const bytes = require(zip).zipSync(Object.fromEntries(files), { level: 0 });
  const plain = (value) =>
    value instanceof Date ? { date: new Date(Math.round(value / 1000) * 1000).toISOString() } : value;
  require(library)
    .readSheet(Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length), { trim: false })
    .then((rows) => parentPort.postMessage(rows.map((row) => JSON.stringify(row.map(plain)))));
`;

/**
 * The library runs in a thread with a small heap. There it holds up no sending, and a tiny file with one cell in a
 * sheet's far corner, which it would pad into billions, ends the thread and not the service.
 */
async function firstSheetOf(parts: Parts): Promise<string[]> {
  const { resolve } = createRequire(import.meta.url);
  const reader = new Worker(readerScript, {
    eval: true,
    execArgv: [],
    workerData: { library: resolve('read-excel-file/node'), zip: resolve('fflate'), parts },
    transferList: [...parts.values()].flat().map(({ buffer }) => buffer),
    resourceLimits: { maxOldGenerationSizeMb: maxHeapMb, maxYoungGenerationSizeMb: 8 },
  });
  try {
    const [lines] = (await once(reader, 'message')) as [string[]];
    return lines;
  } catch (error) {
    throw (error as { code?: string }).code === 'ERR_WORKER_OUT_OF_MEMORY' ? tooLarge() : notWorkbook();
  } finally {
    await reader.terminate();
  }
}
