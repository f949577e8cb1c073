import { damage } from '../csv/decode.js';
import { csvLines } from '../csv/lines.js';
import type { Cell } from '../csv/records.js';
import { guard, unguard } from '../csv/spreadsheet-text.js';
import { isPlaceholder } from '../csv/values.js';
import { rejectionTitle } from './titles.js';

/** Text that a spreadsheet may have spoilt. Marked as exact, it would be believed at the next import. */
const mayBeSpoilt = /^(#.*|\d([.,]\d+)?e\+\d+|\d{6,}00|\d+[.,]00?|[1-9]\d{0,2}([\s,.'’]\d{3})+)$/i;

/** Safe in a spreadsheet, and read back as the cell was. */
function written(cell: Cell): string {
  const { text, exact } = unguard(cell);
  if (exact) return guard(text);
  return isPlaceholder(text) || mayBeSpoilt.test(text) ? text : guard(text.replaceAll(damage, '\ufffd'));
}

/** Gives the writer of a file's rejected rows as CSV, each with its reason first. Its first row brings the header. */
export function rejectedRowWriter(header: readonly Cell[]): (line: number, reason: string, cells: Cell[]) => string {
  // A file of rejected rows may itself be the one that is imported.
  const earlierReason = header.findIndex(({ text }) => text.trim() === rejectionTitle);
  const lineOf = (first: string, cells: readonly Cell[]): string =>
    csvLines([[first, ...cells.filter((_, place) => place !== earlierReason).map(written)]]);
  let start = `\ufeff${lineOf(rejectionTitle, header)}`;
  return (line, reason, cells) => {
    const text = start + lineOf(`Line ${line}: ${reason}`, cells);
    start = '';
    return text;
  };
}
