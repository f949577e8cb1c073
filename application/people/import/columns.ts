import { settingOf } from '../../../domain/kernel/sender.js';
import { checkKey } from '../../../domain/people/subscriber-limits.js';
import { type HeaderSigns, titleAt } from '../csv/header.js';
import type { Cell } from '../csv/records.js';
import { unguard } from '../csv/spreadsheet-text.js';
import type { Table } from '../csv/table.js';
import { UnreadableFile } from '../csv/unreadable-file.js';
import { plain } from '../csv/values.js';
import { botTitled } from './bot-columns.js';
import { type ColumnRule, type Layout, layoutOf, ownExport, ownLedger, ruleFor } from './layouts.js';
import { asFlags, type Mapping, placeOf } from './mapping.js';
import { furtherMeaningOf, type Meaning, repeatable } from './meanings.js';
import { columnLooselyNamed, columnNamed, fieldPrefix, rejectionTitle, reservedTitle } from './titles.js';
import { type Alarm, alarmIn, tellsOfStanding } from './warning-words.js';

/** How one column is read. With no meaning, field or bot it is ignored. */
export interface Column {
  /** As the file has it. */
  title: string;
  meanings: Meaning[];
  fields: string[];
  /** It says where each person stands with this bot. */
  bot?: string;
  /** Its meanings are our own reading, so a cell that does not fit them is passed over and not rejected. */
  inferred?: boolean;
  values?: ColumnRule['values'];
  /** It is not understood, but it may be telling who must not be written to. */
  suspicion?: Alarm | 'standing';
  /** It has no title and was given no meaning, so it must stay empty. */
  untitled?: boolean;
  /** No title named the email, and this column is full of addresses. */
  foundByValues?: boolean;
  mapped?: boolean;
}

export interface Reading {
  columns: Column[];
  layout: Layout | undefined;
}

const identifying: readonly Meaning[] = ['id', 'telegram_id', 'email'];
const headerAdvice =
  'one row must name the columns, with id, telegram_id or email among them; ' +
  `or say which column is which, as in ${asFlags(['COLUMN=email'])}`;

const looksLikeEmail = (text: string): boolean => /^[^\s@,;]+@[^\s@,;.]+(\.[^\s@,;.]+)+$/.test(text);
export const looksLikeTelegramId = (text: string): boolean => /^[1-9]\d{4,10}$/.test(text);

export function headerSigns(map: readonly Mapping[] = []): HeaderSigns {
  const mapped = new Set(map.map(({ column }) => plain(column)));
  return {
    score(cells) {
      const titles = cells.map(({ text }) => text);
      const known = new Set(titles.flatMap((title) => columnNamed(title) ?? columnLooselyNamed(title) ?? []));
      const named = titles.filter((title) => plain(title) !== '' && mapped.has(plain(title))).length;
      const namesPeople = [...known].some((column) => identifying.includes(column));
      return namesPeople || named > 0 || layoutOf(titles) ? Math.max(known.size + named, 1) : 0;
    },
    isValue: (text) => looksLikeEmail(text) || looksLikeTelegramId(text),
    expected: headerAdvice,
  };
}

const titlesOf = (header: readonly Cell[]): string[] => header.map((cell) => unguard(cell).text.trim());

export const valuesAt = (sample: Table['sample'], place: number): string[] =>
  sample.flatMap((cells) => (cells[place] ? unguard(cells[place]).text : '') || []);

export const columnMeaning = (columns: readonly Column[], meaning: Meaning): Column | undefined =>
  columns.find(({ meanings }) => meanings.includes(meaning));

/**
 * Decides what each column is: by the map, else by the tool's layout, else by its title, else by its values.
 * `storedFields` lets a column «City» fill the field `city` that the installation already has.
 */
export function readingOf(
  { header, sample }: Pick<Table, 'header' | 'sample'>,
  map: readonly Mapping[],
  storedFields: readonly string[],
  bots: readonly string[],
): Reading {
  const titles = titlesOf(header);
  const layout = layoutOf(titles);
  const placed = map.map((mapping) => ({ ...mapping, place: placeOf(mapping.column, titles) }));
  const missing = placed.find(({ place }) => place < 0);
  if (missing) {
    const has = titles.map((title) => `"${title}"`).join(', ');
    throw new UnreadableFile({ code: 'column-missing', values: { title: missing.column, titles: has } }, titles);
  }

  const chosen = new Set(placed.flatMap(({ meaning }) => meaning ?? []));
  const taken = new Set<Meaning | undefined>(chosen);
  for (const [place, title] of titles.entries()) {
    if (!placed.some((mapping) => mapping.place === place)) taken.add(columnNamed(title));
  }
  const isFree = (meaning: Meaning): boolean => repeatable.includes(meaning) || !taken.has(meaning);

  function fieldFor(title: string): string {
    const field = title.replace(/\s*[\r\n]\s*/g, ' ');
    const stored = storedFields.find((name) => name.toLowerCase() === field.toLowerCase() && !titles.includes(name));
    return storedFields.includes(field) ? field : (stored ?? field);
  }

  function unmapped(title: string, place: number): Column {
    const unread: Column = { title, meanings: [], fields: [] };
    if (title === '') return { ...unread, untitled: true };
    if (title === rejectionTitle) return unread;
    if (title.startsWith(fieldPrefix)) return { ...unread, fields: [title.slice(fieldPrefix.length)] };
    const bot = botTitled(title);
    if (bot !== undefined) {
      if (bots.includes(bot)) return { ...unread, bot };
      const values = { title, bot, setting: settingOf('TELEGRAM_BOT_TOKEN', bot), flags: asFlags([`${title}=ignore`]) };
      throw new UnreadableFile({ code: 'column-of-unknown-bot', values }, titles);
    }
    const named = columnNamed(title);
    const rule = ruleFor(layout, title);
    if (rule) {
      const meanings = (rule.means ?? []).filter(isFree);
      const fields = rule.ignored || named || meanings.includes('email') ? [] : [fieldFor(title)];
      return { title, meanings, fields, values: rule.values, inferred: !meanings.includes('email') };
    }
    const loose = columnLooselyNamed(title);
    const known = named ?? (loose && isFree(loose) ? loose : undefined);
    if (known && !chosen.has(known)) return { ...unread, meanings: [known] };
    if (!known && reservedTitle.test(title)) {
      throw new UnreadableFile({ code: 'column-reserved', values: { title } }, titles);
    }

    const field: Column = { ...unread, fields: [fieldFor(title)] };
    if (layout === ownExport) return field;
    const further = furtherMeaningOf(title);
    if (further && isFree(further)) {
      taken.add(further);
      return { ...field, meanings: [further], inferred: true };
    }
    const mayTell = title === titleAt(place) || tellsOfStanding(title);
    return { ...field, suspicion: alarmIn(title) ?? (mayTell ? 'standing' : undefined) };
  }

  const columns = titles.map((title, place): Column => {
    const own = placed.filter((mapping) => mapping.place === place);
    if (own.length === 0) return unmapped(title, place);
    return {
      title,
      meanings: [...new Set(own.flatMap(({ meaning }) => meaning ?? []))],
      fields: [...new Set(own.flatMap(({ field }) => field ?? []))],
      mapped: true,
    };
  });
  if (!columnMeaning(columns, 'email') && !columnMeaning(columns, 'telegram_id')) {
    findEmail(columns, sample);
  }
  check(columns, titles);
  return { columns, layout };
}

/** A column of managers' addresses repeats a few. A list may hold a slip or a duplicate. */
const holdsAddresses = (values: readonly string[]): boolean =>
  values.filter(looksLikeEmail).length * 2 > values.length && new Set(values).size * 2 > values.length;

function findEmail(columns: readonly Column[], sample: Table['sample']): void {
  const [found, other] = columns.filter(
    ({ meanings, mapped }, place) => meanings.length === 0 && !mapped && holdsAddresses(valuesAt(sample, place)),
  );
  if (!found) return;
  if (!other) {
    const fields = /^column \d+$/.test(found.title) ? [] : found.fields;
    Object.assign(found, { meanings: ['email'], fields, foundByValues: true, untitled: false, suspicion: undefined });
  } else if (!columnMeaning(columns, 'id')) {
    throw new UnreadableFile(
      {
        code: 'two-email-columns',
        values: { title: found.title, other: other.title, flags: asFlags([`${found.title}=email`]) },
      },
      columns.map(({ title }) => title),
    );
  }
}

function check(columns: readonly Column[], titles: readonly string[]): void {
  if (!identifying.some((meaning) => columnMeaning(columns, meaning))) {
    throw new UnreadableFile({ code: 'header-names-nobody', values: { advice: headerAdvice } }, titles);
  }
  const seen = new Map<string, string>();
  for (const { title, meanings, fields } of columns) {
    const badName = fields.map((field) => checkKey('its name', field)).find((refused) => refused);
    if (badName)
      throw new UnreadableFile({ code: 'column-not-field', values: { title, cause: badName.refusal.message } }, titles);
    const single = meanings.filter((meaning) => !repeatable.includes(meaning));
    for (const meaning of [...single, ...fields.map((field) => `the field ${field}`)]) {
      const earlier = seen.get(meaning);
      if (earlier !== undefined) {
        throw new UnreadableFile(
          { code: 'columns-mean-same', values: { title: earlier, other: title, meaning } },
          titles,
        );
      }
      seen.set(meaning, title);
    }
  }
}

/** Whether the email may be someone else's or out of date, and so must not take the place of a stored one. */
export const isEmailUnsure = ({ columns, layout }: Reading): boolean =>
  columns.some(
    ({ meanings, mapped, foundByValues }) =>
      meanings.includes('email') && !mapped && (foundByValues ?? layout === ownLedger),
  );
