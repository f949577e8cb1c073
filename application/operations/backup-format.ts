import { createHash } from 'node:crypto';
import { z } from 'zod';
import { formatVersion } from '../../domain/kernel/installation.js';
import type { RowStore } from '../ports/document-store.js';
import { installationStream, NewerFormat } from '../runtime/installation.js';
import type { OnStage } from './stages.js';
import { clearScratch, type Entry, gapFinder } from './stream-order.js';

// JSON lines: a header, the events in the log's order, and a trailer with their count and the SHA-256 of all before it.

/** Gives the file's lines, without their ends, from the first one on each call. Throws `BadBackup`. */
export type Lines = () => AsyncIterable<string>;

export interface BackupSummary {
  takenAt: string;
  events: number;
  checksum: string;
}

export class BadBackup extends Error {
  override readonly name = 'BadBackup';
}

export const notABackup = (): BadBackup => new BadBackup('The file is not a Vestnik backup.');
export const cutOff = (): BadBackup => new BadBackup('The backup is cut off: its end is missing.');
export const damaged = (how: string): BadBackup => new BadBackup(`The backup is damaged: ${how}.`);

const headerSchema = z.object({ vestnik: z.literal('backup'), format: z.int().positive() });
const takenAtSchema = z.object({ takenAt: z.iso.datetime() });
const trailerSchema = z.object({ events: z.int(), sha256: z.string() });
const entrySchema = z.object({
  stream: z.string().regex(/^[^$]/),
  revision: z.int().nonnegative(),
  id: z.guid(),
  event: z.object({ type: z.string() }),
  envelope: z.object({ recordedAt: z.number(), by: z.object({ kind: z.string() }) }).optional(),
});

/** A batch must fit one append, of which EventStoreDB takes a megabyte, and a character can be three bytes. */
const batchEvents = 1000;
const batchCharacters = 250_000;

export async function* encodeBackup(takenAt: string, batches: AsyncIterable<Entry[]>): AsyncGenerator<string> {
  const hash = createHash('sha256');
  const hashed = (lines: object[]): string => {
    const text = lines.map((line) => `${JSON.stringify(line)}\n`).join('');
    hash.update(text);
    return text;
  };
  let events = 0;
  yield hashed([{ vestnik: 'backup', format: formatVersion, takenAt }]);
  for await (const batch of batches) {
    events += batch.length;
    yield hashed(batch.map(({ stream, revision, id, event, envelope }) => ({ stream, revision, id, event, envelope })));
  }
  yield `${JSON.stringify({ events, sha256: hash.digest('hex') })}\n`;
}

/** The same file always gives the same batches. Only its end, when `onEnd` is called, proves that they were sound. */
export async function* decodeBackup(lines: Lines, onEnd?: (summary: BackupSummary) => void): AsyncGenerator<Entry[]> {
  const hash = createHash('sha256');
  let takenAt: string | undefined;
  let trailer: z.infer<typeof trailerSchema> | undefined;
  let [events, characters] = [0, 0];
  let batch: Entry[] = [];

  for await (const line of lines()) {
    if (trailer) throw damaged('something follows its last line');
    const value = parseJson(line);
    if (takenAt === undefined) takenAt = readHeader(value);
    else if (entrySchema.safeParse(value).success) {
      if (batch.length >= batchEvents || (batch.length > 0 && characters + line.length > batchCharacters)) {
        yield batch;
        [batch, characters] = [[], 0];
      }
      batch.push(value as Entry);
      events++;
      characters += line.length;
    } else {
      trailer = trailerSchema.safeParse(value).data;
      if (!trailer) throw damaged(`line ${events + 2} is not an event`);
    }
    if (!trailer) hash.update(`${line}\n`);
  }
  if (takenAt === undefined) throw notABackup();
  if (!trailer) throw cutOff();
  if (trailer.events !== events) throw damaged(`it holds ${events} events of ${trailer.events}`);
  if (trailer.sha256 !== hash.digest('hex')) throw damaged('its checksum does not match');
  if (batch.length > 0) yield batch;
  onEnd?.({ takenAt, events, checksum: trailer.sha256 });
}

/** Reads the whole file, and throws unless it would restore. */
export async function checkBackup(lines: Lines, scratch: RowStore, onStage: OnStage): Promise<BackupSummary> {
  const start = await clearScratch(scratch);
  const findGaps = gapFinder(scratch);
  let summary: BackupSummary | undefined;
  let gap: string | undefined;
  let format: unknown;
  let events = 0;
  for await (const batch of decodeBackup(lines, (ended) => (summary = ended))) {
    gap ??= (await findGaps(batch, start))[0];
    for (const { stream, event } of batch) if (stream === installationStream && 'format' in event) ({ format } = event);
    onStage('Checking', (events += batch.length));
  }
  if (gap) throw damaged(gap);
  if (!summary || typeof format !== 'number') throw damaged('it holds no installation');
  if (format > formatVersion) throw new NewerFormat(format, 'The backup');
  return summary;
}

function readHeader(value: unknown): string {
  const header = headerSchema.safeParse(value).data;
  if (!header) throw notABackup();
  if (header.format > formatVersion) throw new NewerFormat(header.format, 'The backup');
  const takenAt = takenAtSchema.safeParse(value).data?.takenAt;
  if (!takenAt) throw damaged('its header has no time');
  return takenAt;
}

/** The parser's own message would quote the line, which may hold a name. */
function parseJson(line: string): unknown {
  try {
    return JSON.parse(line);
  } catch {
    return undefined;
  }
}
