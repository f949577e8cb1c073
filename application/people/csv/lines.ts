import { stringify } from 'csv-stringify/sync';

/** A spreadsheet set to another delimiter would split a bare cell at ; or a tab, and might find a formula there. */
export const csvLines = (records: (string | number)[][]): string =>
  stringify(records, { record_delimiter: 'windows', quoted_match: /[\r\n;\t]/ });

/** A file's first lines. Without the byte order mark, Excel reads UTF-8 as a local code page. */
export const csvStart = (records: (string | number)[][]): string => `\ufeff${csvLines(records)}`;
