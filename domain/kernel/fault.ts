import { blank } from './reason.js';
import { refuse, type Refusal, type Refused } from './result.js';

/** What can be wrong with markup, a person's data or an imported file, in the API's English. */
export const faultSentences = {
  // Markup.
  'tag-unknown': 'Telegram has no tag <{tag}>; write a line break as it is, and a plain < as &lt;',
  'tag-malformed': 'a tag has a malformed attribute or no closing >; write a plain < as &lt;',
  'end-tag-malformed': 'an end tag has no closing >',
  'tag-not-closed': '<{tag}> has no end tag',
  'tag-not-opened': '</{tag}> has no start tag',
  'tags-crossed': 'expected </{expected}>, found </{tag}>',
  'tags-too-deep': 'tags nest deeper than {limit}',
  'span-not-spoiler': '<span> needs class="tg-spoiler"',
  'tag-needs-number': '<{tag}> needs a numeric {attribute}',
  'elements-too-deep': 'Elements nest more than {limit} deep; close their tags',
  'indents-too-deep': 'Quotations and lists nest more than {limit} deep; close their tags',

  // A value. Each ends a sentence that begins with the name of its field or column.
  'too-long': 'is longer than {limit} characters',
  'not-text': 'holds a character that is not text',
  'blank-or-padded': 'must not be empty, nor begin or end with a space',
  'control-character': 'holds a line break or a control character',
  'field-name-reserved': 'cannot have one named __proto__',
  'too-many': 'can hold at most {limit} for one person',
  'too-much-text': 'can hold at most {limit} characters for one person',
  'not-person-id': "must be a positive whole number: a person's id, not a group's",
  'not-telegram-id': 'must be the number of a Telegram account, not a @username or a phone number',
  'not-username': 'must be a Telegram username, such as @anna_k',
  'not-email': 'must be one address, such as anna@example.org',
  'not-timezone': 'must be an IANA time zone, such as Europe/Moscow',
  'not-whole-number': 'must be a whole number',
  'number-out-of-range': 'must be a whole number from 0 to {limit}',
  'not-bot-standing': 'must be started, not-started, muted or blocked, or several of them with ; between',
  'not-role': 'must be member or leader',
  'not-status':
    'must be active, unconfirmed, unsubscribed, blocklisted, bounced or deleted; correct it, or say with --map what the column means',
  'not-yes-or-no': 'is neither yes nor no; write yes, no, да, нет, true, false, 1 or 0',
  'not-mark': 'is neither yes nor no; write yes, no, да, нет, true, false, 1, 0 or a date',
  'not-names': 'must be names with ; between them, or a JSON array of names',
  'not-json-object': 'must be a JSON object',
  'not-date': 'is not a date; write it as 2026-12-31 or 31.12.2026, with a time if you like',
  'no-such-date': 'is a date or time that does not exist',
  'date-ambiguous': 'is ambiguous: its day and month could be either way round; write it as 2026-12-31 or 31.12.2026',
  'time-too-early': 'must be a time from 1970 on',
  'time-out-of-range': 'must be a time from 1970 to 9999',
  'rounded-to-exponent':
    'was rounded by a spreadsheet (it has the form 1.23E+11); format the column as text and fill it again from the original',
  'rounded-to-millions':
    'was rounded by a spreadsheet (it is long and ends in six zeros); format the column as text and fill it again from the original',
  'rounded-to-15-digits':
    'was rounded by a spreadsheet (only zeros follow its 15th digit); format the column as text and fill it again from the original',
  'spreadsheet-error': "holds a spreadsheet's error",
  'formatted-as-number':
    "was formatted as a number, with decimals or separators; remove them, or put ' before it if they belong",
  taken: 'already belongs to subscriber {ownerId}',
  'taken-by-other-account': 'already belongs to subscriber {ownerId}, who has another Telegram id',
  erased: 'is that of an erased person; only their own /start or confirmed sign-up brings them back',
  'other-email': "is not this subscriber's present one; to replace theirs, name its column with --map",

  // A row of a file.
  'row-names-nobody': 'the row has no id, telegram_id or email, so it names nobody',
  'row-is-total': 'the row is a total, not a person',
  'row-of-one-cell': 'the row has 1 cell and the header has {titles}; it is cut short, or a delimiter is missing',
  'row-too-short': 'the row has {cells} cells and the header has {titles}; it is cut short, or a delimiter is missing',
  'row-too-wide':
    'the row has {cells} cells and the header has {titles}; put quotation marks around a value that holds the delimiter',
  'row-not-text': "it holds bytes that are not text in the file's encoding; save the file as CSV in UTF-8",
  'line-too-long': 'the line is longer than {limit} bytes',
  'quote-not-closed': 'a quotation mark opens a cell and nothing closes it; remove it, or close the cell',
  'column-untitled': 'column {place} has a value but no name in the header',

  // A whole file.
  'file-empty': 'The file is empty',
  'file-old-workbook':
    'The file is not CSV that can be read: it is an old Excel workbook (.xls), or one with a password; save it as CSV or as a plain .xlsx',
  'file-gzip': 'The file is not CSV that can be read: it is compressed with gzip; unpack it first',
  'file-pdf': 'The file is not CSV that can be read: it is a PDF document',
  'file-zip':
    'The file is a zip archive, but not an .xlsx workbook that can be read; unpack it and import each file, or open it in a spreadsheet and save it as CSV',
  'workbook-too-large':
    'The workbook is too large: it may unpack to {mebibytes} MiB, some 50,000 rows; open it in a spreadsheet and save it as CSV',
  'sheet-empty': "The workbook's first sheet is empty",
  'header-not-text':
    "The header cannot be read: it holds bytes that are not text in the file's encoding; save the file as CSV in UTF-8",
  'header-not-found': "No header was found in the file's first {lines} lines: {advice}",
  'header-names-nobody': 'No header was found that names people: {advice}',
  'column-missing': 'The map names the column "{title}", but the file has only {titles}',
  'column-reserved':
    'The column "{title}" is unknown, and names that begin consent_ or vestnik_ are reserved; rename it, or give it a meaning with --map',
  'column-of-unknown-bot':
    'The column "{title}" is about the bot "{bot}", which the settings do not declare. Set {setting}, rename the column after the bot that took its place, or leave out who started and muted it with {flags}',
  'column-not-field': 'The column "{title}" cannot be a field: {cause}',
  'two-email-columns': 'Both "{title}" and "{other}" hold email addresses; choose one, as in {flags}',
  'columns-mean-same':
    'The columns "{title}" and "{other}" both mean {meaning}; remove or rename one, or set one aside with --map',
} as const;

export type FaultCode = keyof typeof faultSentences;

export interface Fault {
  code: FaultCode;
  values?: Refusal['details'];
}

export const withValues = (template: string, values: Fault['values'] = {}): string =>
  template.replace(blank, (_, name: string) => String(values[name] ?? ''));

export const describeFault = ({ code, values }: Fault): string => withValues(faultSentences[code], values);

/** As a refusal's `details`, from which a door words the fault in its reader's language. */
export const faultDetails = ({ code, values }: Fault): NonNullable<Refusal['details']> => ({ fault: code, ...values });

export const refuseField = (kind: Refusal['kind'], code: string, field: string, fault: Fault): Refused =>
  refuse(kind, code, `${field} ${describeFault(fault)}`, { field, details: faultDetails(fault) });
