import type { Fault } from '../../../domain/kernel/fault.js';
import type { FieldValue } from '../../../domain/people/field-values.js';
import type { Wish } from '../../../domain/people/subscriber-rules.js';
import { dateReader } from '../csv/dates.js';
import { titleAt } from '../csv/header.js';
import type { Cell } from '../csv/records.js';
import { unguard } from '../csv/spreadsheet-text.js';
import { BadCell } from '../csv/values.js';
import { readBotCell } from './bot-columns.js';
import { type Column, isEmailUnsure, type Reading } from './columns.js';
import { stopping } from './meanings.js';
import { answer, applyVerdict, type Draft, readersFor } from './readers.js';
import { isBadStanding, isPlainlyHarmless } from './warning-words.js';

export interface RowDefaults {
  /** Marketing consent for a row that does not say. */
  consent?: boolean;
  list?: string;
  /** For dates without an offset. */
  timezone: string;
}

/** A cell that the row went in despite. Without a `fault` it may be an opt-out, and kept a yes from counting. */
export interface Remark {
  column: Column;
  fault?: string;
}

export interface PersonRow {
  id?: string;
  wish: Wish;
  remarks: Remark[];
  /** The email must not take the place of a stored one. */
  emailUnsure: boolean;
  /** The file does not say when they blocked the bot, so whatever the bot has heard from them may be newer. */
  undatedBlock: boolean;
}

export interface BadRow {
  fault: Fault;
  /** The title of the column at fault, if one is. */
  column?: string;
}

const noCell: Cell = { text: '', quoted: false };

/** Gives a reader of rows. An empty cell says nothing, so it keeps what is stored. */
export function rowReader(
  reading: Reading,
  defaults: RowDefaults,
  now: number,
): (cells: readonly Cell[]) => PersonRow | BadRow {
  const { columns, layout } = reading;
  const readers = readersFor(dateReader(defaults.timezone, layout?.dayFirst));
  const emailUnsure = isEmailUnsure(reading);

  return (cells) => {
    const draft: Draft = { profile: {}, consent: {}, unreachableAt: {} };
    const fields: [string, FieldValue][] = [];
    const remarks: Remark[] = [];
    const doubts: Column[] = [];
    for (const [place, column] of columns.entries()) {
      const cell = cells[place] ?? noCell;
      const { text, exact } = unguard(cell);
      const verdict = column.values?.find(([pattern]) => pattern.test(text))?.[1];
      if (verdict === 'doubt' || isSuspect(column, text)) doubts.push(column);
      else if (verdict) applyVerdict(draft, verdict);
      if (text === '') continue;
      if (column.untitled) return { fault: { code: 'column-untitled', values: { place: place + 1 } } };
      for (const field of column.fields) fields.push([field, cell.quoted && !exact ? cell.text : text]);
      if (column.bot !== undefined) {
        const news = readBotCell(text, column.bot);
        if (!news) return { fault: { code: 'not-bot-standing' }, column: column.title };
        draft.bots = [...(draft.bots ?? []), ...news];
      }
      for (const meaning of column.meanings) {
        try {
          readers[meaning](draft, layout?.tidy?.[meaning]?.(text) ?? text, exact);
        } catch (error) {
          if (!(error instanceof BadCell)) throw error;
          if (!column.inferred) return { fault: error.fault, column: column.title || titleAt(place) };
          if (stopping.includes(meaning)) doubts.push(column);
          else if (remarks.at(-1)?.column !== column) remarks.push({ column, fault: error.message });
        }
      }
    }

    const { id, profile } = draft;
    if (profile.telegramId === undefined && profile.email === undefined) {
      if (id === undefined) return { fault: { code: 'row-names-nobody' } };
      if (/^(total|итого|всего)(:|\s|$)/i.test(id) && !profile.role) return { fault: { code: 'row-is-total' } };
    }
    if (defaults.consent) answer(draft, 'marketing', 'yes');
    if (doubts.length > 0 && draft.consent.marketing === 'yes') {
      delete draft.consent.marketing;
      remarks.push(...doubts.map((column) => ({ column })));
    }
    if (defaults.list !== undefined) profile.lists = [...(profile.lists ?? []), defaults.list];
    if (draft.attributes) fields.unshift(...draft.attributes);
    if (fields.length > 0) profile.fields = Object.fromEntries(fields);
    const undatedBlock = draft.blockedBot === true && draft.unreachableAt.telegram === undefined;
    return { id, wish: wishOf(draft, now), remarks, emailUnsure, undatedBlock };
  };
}

function isSuspect({ suspicion }: Column, text: string): boolean {
  if (suspicion === undefined || text === '') return false;
  return suspicion === 'standing' ? isBadStanding(text) : !isPlainlyHarmless(text);
}

function wishOf(draft: Draft, now: number): Wish {
  const { profile, consent, unreachableAt, firstName, lastName } = draft;
  // Beside a first name, a name is the whole of it. Beside only a last name, it is the first.
  if ((firstName ?? lastName) !== undefined && !(firstName && profile.name)) {
    profile.name = `${firstName ?? profile.name ?? ''} ${lastName ?? ''}`.trim();
  }
  if (draft.bounced) unreachableAt.email ??= now;
  if (draft.blockedBot) unreachableAt.telegram ??= now;
  const wish: Wish = { profile, consent, unreachableAt, fromFile: true };
  if (draft.bots) wish.bots = draft.bots;
  const saidAt = consent.marketing === 'yes' ? draft.agreedAt : draft.optedOutAt;
  if (saidAt !== undefined) wish.saidAt = { marketing: saidAt };
  return wish;
}
