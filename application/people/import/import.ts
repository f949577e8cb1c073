import { createHash } from 'node:crypto';
import type { Actor } from '../../../domain/access/actor.js';
import { forbidden, may } from '../../../domain/access/may.js';
import { extended } from '../../../domain/kernel/extended.js';
import { describeFault, faultDetails } from '../../../domain/kernel/fault.js';
import { ok, type Result } from '../../../domain/kernel/result.js';
import { beginAct } from '../../access/acts.js';
import type { App } from '../../runtime/app.js';
import type { Cell, TableRow } from '../csv/records.js';
import { enrolAll } from '../enrol-all.js';
import type { Enrolled } from '../enrol.js';
import { joining } from '../joining.js';
import { newcomerEnroller } from '../newcomers.js';
import { enrolmentsOf } from './enrolments.js';
import { leaderCheck } from './leaders.js';
import { listOpener } from './lists.js';
import { type FileOptions, openFile, type OpenFile } from './open-file.js';
import { rehearsalOf } from './rehearsal.js';
import { rejectedRowWriter } from './rejected-rows.js';
import { type BadRow, type PersonRow, rowReader } from './rows.js';
import { countEnrolled, countRejected, type Counts, emptyTally, type Rejection } from './tally.js';
import { type ImportWarning, warningsOf } from './warnings.js';

export interface ImportOptions extends FileOptions {
  dryRun?: boolean;
  /** Lets the lists and stages that it sets trigger sequences. */
  trigger?: boolean;
  /** `fingerprintOf` the input. With it, a repeat passes over rows that later ones corrected, however far apart. */
  fingerprint?: string;
  /** Called after each batch, with the counts so far. */
  onProgress?: (counts: Readonly<Counts>) => void;
  /** Called with each rejected row as a line of CSV. Together they make a file to correct and import again. */
  onRejected?: (csv: string) => Promise<void> | void;
  /** Called with each row that went in, and its person as they then are. */
  onEnrolled?: (line: number, enrolled: Enrolled) => void;
}

export interface ImportReport extends Counts {
  /** The tool whose export this is. */
  format: string | null;
  /** The columns that were taken as custom fields: a misspelt one shows up here. */
  customFields: string[];
  warnings: ImportWarning[];
}

/** Rows in flight together, so that they share the log's commits. */
const batchRows = 500;
const projectorPatienceMs = 60_000;
const maxExampleChars = 60;

type Row = Pick<TableRow, 'line' | 'cells'> & (PersonRow | BadRow);

export async function fingerprintOf(input: AsyncIterable<Uint8Array>): Promise<string> {
  const hash = createHash('sha256');
  for await (const chunk of input) hash.update(chunk);
  return hash.digest('base64url');
}

/** The same bytes read under other options are another file. */
async function fileKey(app: App, options: ImportOptions): Promise<string | undefined> {
  const { fingerprint, consent = false, list, timezone, map = [], encoding } = options;
  if (fingerprint === undefined) return undefined;
  // Without a map or an encoding, the key is the one that format 1 stored for the same file.
  const parts = [fingerprint, consent, list, timezone, ...map, ...(encoding === undefined ? [] : [encoding])];
  return (await app.installation()).sign('import', JSON.stringify(parts)).slice(0, 12);
}

/** Streams a file in. A bad row is reported and the others go in; a repeat changes nothing. */
export async function importSubscribers(
  app: App,
  actor: Actor,
  input: AsyncIterable<Uint8Array>,
  options: ImportOptions,
): Promise<Result<ImportReport>> {
  if (!may(actor, 'import subscribers')) return forbidden('import subscribers');
  if (!options.dryRun) await app.readModels.catchUp(projectorPatienceMs);
  const opened = await openFile(app, input, options);
  if (!opened.ok) return opened;
  const importing = options.dryRun ? app : await beginAct(app, actor, 'subscribers.imported');
  return ok(await importRows(importing, opened.value, options));
}

export async function importRows(
  real: App,
  { table, reading }: OpenFile,
  options: ImportOptions,
): Promise<ImportReport> {
  const app = options.dryRun ? rehearsalOf(real) : real;
  const tally = emptyTally(reading.columns);
  let at = app.clock.now();
  const read = rowReader(reading, options, at);
  const file = await fileKey(app, options);
  const lists = listOpener(app);
  const leaders = leaderCheck(app);
  // A rehearsal's appends never reach the log, so it would not tell them that a stream exists.
  const enrolNewcomers = options.dryRun ? undefined : newcomerEnroller(app);
  const rejectedLine = rejectedRowWriter(table.header);
  const projected = (): Promise<void> =>
    options.dryRun ? Promise.resolve() : app.readModels.catchUp(projectorPatienceMs);
  let projecting = Promise.resolve();
  let decodedName: string | undefined;
  let decodedCell = beyondAscii(table.header);

  async function importBatch(batch: readonly Row[]): Promise<void> {
    // A clock that is set back must not reorder the file.
    at = Math.max(at, app.clock.now());
    const people = batch.filter((row) => 'wish' in row);
    await lists.open(people);
    const enrolments = enrolmentsOf(people, file, (line) =>
      extended(joining(app, options.source ?? 'import', at, line), { sender: options.sender, quiet: !options.trigger }),
    );
    // The projector may be two batches behind, which keeps both of them busy. `newcomerEnroller` allows for no more.
    const earlier = projecting;
    projecting = projected();
    projecting.catch(() => undefined); // The next batch, or the end, awaits it and meets the failure.
    const [, results] = await Promise.all([earlier, enrolAll(app, enrolments, enrolNewcomers)]);
    await leaders.note(people.filter((_, place) => results[place]?.ok));

    for (const row of batch) {
      const result = 'wish' in row ? results.shift() : undefined;
      if ('wish' in row && result?.ok) {
        countEnrolled(tally, row, result.value);
        options.onEnrolled?.(row.line, result.value);
        continue;
      }
      const rejection = { line: row.line, ...('fault' in row ? unreadable(row) : inColumnTerms(result)) };
      countRejected(tally, rejection);
      if (options.onRejected) await options.onRejected(rejectedLine(row.line, rejection.reason, row.cells));
    }
    options.onProgress?.(tally.counts);
    await app.clock.sleep(0);
  }

  let batch: Row[] = [];
  for await (const { line, cells, fault } of table.rows) {
    const row: Row = { line, cells, ...(fault === undefined ? read(cells) : { fault }) };
    if (table.decoding.codePage !== undefined && decodedName === undefined && 'wish' in row) {
      decodedName = beyondAscii([{ text: row.wish.profile.name ?? '' }]);
      decodedCell ??= beyondAscii(cells);
    }
    if (batch.push(row) < batchRows) continue;
    await importBatch(batch);
    batch = [];
  }
  await importBatch(batch);
  await Promise.all([projecting, projected()]);

  const warnings = warningsOf({
    table,
    reading,
    tally,
    consent: options.consent === true,
    decoded: decodedName ?? decodedCell,
    unknownLeaders: leaders.unknown,
    listTwins: lists.twins,
  });
  return { ...tally.counts, format: reading.layout?.format ?? null, customFields: [...tally.fieldNames], warnings };
}

const beyondAscii = (cells: readonly Pick<Cell, 'text'>[]): string | undefined =>
  cells.find(({ text }) => /\P{ASCII}/u.test(text))?.text.slice(0, maxExampleChars);

function unreadable({ fault, column }: BadRow): Omit<Rejection, 'line'> {
  const [reason, reasonCode, details] = [describeFault(fault), 'row-unreadable', faultDetails(fault)];
  return column === undefined
    ? { reason, reasonCode, details }
    : { reason: `${column} ${reason}`, reasonCode, details: { ...details, column } };
}

/** A refusal begins with the field's name in the API, and a file has it in snake case. */
function inColumnTerms(result: Result<Enrolled> | undefined): Omit<Rejection, 'line'> {
  if (result?.ok !== false) throw new Error('A row was neither imported nor refused');
  const { code, message, field, details } = result.refusal;
  return {
    reason: inSnakeCase(message),
    reasonCode: code,
    details: { ...details, ...(field && { column: inSnakeCase(field) }) },
  };
}

function inSnakeCase(text: string): string {
  return text.replace(/^\w+/, (field) => field.replace(/[A-Z]/g, (capital) => `_${capital.toLowerCase()}`));
}
