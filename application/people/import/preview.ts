import type { Actor } from '../../../domain/access/actor.js';
import { forbidden, may } from '../../../domain/access/may.js';
import { ok, type Refusal, type Result } from '../../../domain/kernel/result.js';
import { subscriberRow } from '../../../projections/people/subscriber-projection.js';
import type { SubscriberRow } from '../../../projections/people/subscribers.js';
import type { App } from '../../runtime/app.js';
import type { TableRow } from '../csv/records.js';
import { unguard } from '../csv/spreadsheet-text.js';
import { botTitle } from './bot-columns.js';
import type { Column } from './columns.js';
import { type ImportReport, importRows } from './import.js';
import { type FileOptions, openFile } from './open-file.js';
import { standingOf } from './tally.js';

export interface PreviewOptions extends FileOptions {
  /** The sample is the whole file, so its last row is not cut short. */
  whole?: boolean;
  /** Where a map could make the file readable, gives its titles and the `problem` in place of a refusal. */
  forMapping?: boolean;
}

export interface ImportPreview {
  columns: { header: string; becomes: string | null; meanings: string[] }[];
  rows: string[][];
  /** The first rows' people, as they would be stored. */
  people: { line: number; reachable: boolean; subscriber: SubscriberRow }[];
  /** Of a dry run over the first rows. */
  report: ImportReport | null;
  /** Whether those were all the rows. */
  complete: boolean;
  problem: string | null;
  problemDetails?: Refusal['details'];
}

export const previewRows = 10;
export const rehearsedRows = 2000;
/** A sample of this size may be the start of a longer file, so its last row is not to be trusted. */
const cutFromBytes = 32 * 1024;

function shown({ title, meanings, fields, values, bot }: Column): ImportPreview['columns'][number] {
  if (bot !== undefined) return { header: title, becomes: botTitle(bot), meanings: [botTitle(bot)] };
  // A tool's own words for someone's standing are read as a status is.
  const known = values && meanings.length === 0 ? ['status'] : meanings;
  return {
    header: title,
    becomes: known[0] ?? (fields[0] === undefined ? null : `fields.${fields[0]}`),
    meanings: [...known, ...fields.map((field) => `field:${field}`)],
  };
}

/** What an import would make of a file, told from its start. It changes nothing. */
export async function previewImport(
  app: App,
  actor: Actor,
  sample: AsyncIterable<Uint8Array>,
  options: PreviewOptions,
): Promise<Result<ImportPreview>> {
  if (!may(actor, 'import subscribers')) return forbidden('import subscribers');
  await app.readModels.catchUp();
  let bytes = 0;
  async function* counted(): AsyncGenerator<Uint8Array> {
    for await (const chunk of sample) {
      bytes += chunk.length;
      yield chunk;
    }
  }
  const opened = await openFile(app, counted(), options);
  if (!opened.ok) {
    if (!options.forMapping || !('titles' in opened) || !opened.titles) return opened;
    const columns = opened.titles.map((title) => shown({ title, meanings: [], fields: [] }));
    const { message: problem, details: problemDetails } = opened.refusal;
    return ok({ columns, rows: [], people: [], report: null, complete: false, problem, problemDetails });
  }

  const { table, reading } = opened.value;
  const first: TableRow[] = [];
  for await (const row of table.rows) if (first.push(row) > rehearsedRows) break;
  const uncut = options.whole ?? (table.sheets !== undefined || bytes < cutFromBytes);
  const complete = uncut && first.length <= rehearsedRows;
  if (!complete) first.pop();

  const people: ImportPreview['people'] = [];
  const report = await importRows(
    app,
    { table: { ...table, rows: first }, reading },
    {
      ...options,
      dryRun: true,
      onEnrolled(line, { id, state }) {
        if (people.length === previewRows) return;
        people.push({ line, reachable: standingOf(state) === 'reachable', subscriber: subscriberRow(id, state) });
      },
    },
  );
  // The leader may be further down.
  const warnings = report.warnings.filter(({ code }) => complete || code !== 'unknown-leader');
  const readable = first.filter(({ fault }) => fault === undefined).slice(0, previewRows);
  return ok({
    columns: reading.columns.map(shown),
    rows: readable.map(({ cells }) => cells.map((cell) => unguard(cell).text)),
    people,
    report: { ...report, warnings },
    complete,
    problem: null,
  });
}
