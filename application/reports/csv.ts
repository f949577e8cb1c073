import { ok, type Result } from '../../domain/kernel/result.js';
import { figureNames } from '../../projections/reports/totals.js';
import { noteAct } from '../access/acts.js';
import { csvStart } from '../people/csv/lines.js';
import { guard } from '../people/csv/spreadsheet-text.js';
import type { App } from '../runtime/app.js';
import type { Grouping, Line } from './figures.js';
import type { Growth } from './growth.js';

/** A day is left for the spreadsheet to read as a date. */
export const reportCsv = (by: Grouping, lines: Line[]): string =>
  csvStart([
    [by, ...(by === 'author' ? ['name'] : []), ...figureNames],
    ...lines.map((line) => [
      by === 'day' ? line.key : guard(line.key),
      ...(line.author ? [guard(line.author.name ?? '')] : []),
      ...figureNames.map((figure) => line[figure]),
    ]),
  ]);

export const growthCsv = ({ days, sources }: Growth): string =>
  csvStart([
    ['source', 'joined', 'lost', ...days],
    ...sources.map(({ source, joined, lost, steps }) => [
      guard(source ?? ''),
      joined,
      lost,
      ...days.map((day) => steps[day] ?? 0),
    ]),
  ]);

/** Gives a report as a file, once the audit trail has a line for that. */
export async function exported<Report>(
  app: App,
  read: Result<Report>,
  toCsv: (report: Report) => string,
): Promise<Result<string[]>> {
  if (!read.ok) return read;
  await noteAct(app, 'report.exported');
  return ok([toCsv(read.value)]);
}
