import { faultDetails } from '../../../domain/kernel/fault.js';
import { ok, refuse, type Refused, type Result } from '../../../domain/kernel/result.js';
import { checkKey } from '../../../domain/people/subscriber-limits.js';
import type { App } from '../../runtime/app.js';
import { botNames, unknownSender } from '../../runtime/senders.js';
import { isEncoding } from '../csv/encoding.js';
import { readTable, type Table } from '../csv/table.js';
import { UnreadableFile } from '../csv/unreadable-file.js';
import { storedFieldNames } from '../queries.js';
import { headerSigns, type Reading, readingOf } from './columns.js';
import { parseMap } from './mapping.js';
import type { RowDefaults } from './rows.js';

/** How a file is to be read. */
export interface FileOptions extends RowDefaults {
  /** For newcomers whose row names none. */
  source?: string;
  /** The bot that these people have started. */
  sender?: string;
  /** Entries of the form `COLUMN=MEANING`. */
  map?: readonly string[];
  encoding?: string;
}

export interface OpenFile {
  table: Table;
  reading: Reading;
}

/** `titles` are there when a map could put it right. */
export type Unopened = Refused & { titles?: readonly string[] };

/** Reads as far as the first rows, and settles what the columns mean. The read models must have caught up. */
export async function openFile(
  app: App,
  input: AsyncIterable<Uint8Array>,
  { list, source, sender, map = [], encoding }: FileOptions,
): Promise<Result<OpenFile> | Unopened> {
  const mappings = parseMap(map);
  if (!mappings.ok) return mappings;
  const badOption = checkKey('list', list) ?? checkKey('source', source) ?? unknownSender(app, 'telegram', sender);
  if (badOption) return badOption;
  if (encoding !== undefined && !isEncoding(encoding)) {
    const message = `encoding "${encoding}" is unknown; name one such as utf-8, windows-1251, windows-1252 or koi8-r`;
    return refuse('invalid', 'unknown-encoding', message, { field: 'encoding' });
  }
  try {
    const table = await readTable(input, headerSigns(mappings.value), encoding);
    return ok({ table, reading: readingOf(table, mappings.value, await storedFieldNames(app), botNames(app)) });
  } catch (error) {
    if (!(error instanceof UnreadableFile)) throw error;
    const refused = refuse('invalid', 'unreadable-csv', error.message, { details: faultDetails(error.fault) });
    return error.titles ? { ...refused, titles: error.titles } : refused;
  }
}
