import { stringify } from 'csv-stringify/sync';

/** A spreadsheet set to another delimiter would split a bare cell at ; or a tab, and might find a formula there. */
export const csvLines = (records: string[][]): string =>
  stringify(records, { record_delimiter: 'windows', quoted_match: /[\r\n;\t]/ });
