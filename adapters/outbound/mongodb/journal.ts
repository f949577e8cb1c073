import type { Collection as MongoCollection } from 'mongodb';
import type { Versioned } from '../../../application/ports/document-store.js';
import type { Filter } from '../../../projections/kernel/collection.js';
import { matches } from '../../../projections/kernel/filter.js';
import { sortable } from '../../../projections/kernel/page.js';
import { unavailable } from './faults.js';
import { physicalName, toFilter } from './rows.js';
import { readVersioned, rowsOf, type Table, type Write, writeRows } from './table.js';
import { changed, changesOf, type Total, totalsOf } from './totals.js';

// A standalone server cannot change rows and their totals in one step, but it can change one document. So both are
// first written to a journal, as its next turn, and only then put in place: by their writer, or after a crash by the
// next one. Rows and totals have versions, so doing that twice, or long afterwards, changes nothing.

interface Journal {
  _id: 'journal';
  turn: number;
  /** The last turn's `Write`s as JSON, until they are in place. */
  rows?: string;
  totals?: string;
  /** The totals are no longer kept. */
  abandoned?: true;
}

const journalId = { _id: 'journal' } as const;
const emptied = { rows: true, totals: true } as const;
const maxWriteAttempts = 20;
const maxReadAttempts = 3;
/** A document holds 16 MB, and a character takes three bytes at most. */
const maxTurnChars = 5_000_000;

export const totalsTable = (table: Table): Table => ({ ...table, collection: totalsOf(table.collection) });

/** It is kept among the totals, where no filter matches it. */
const journalOf = ({ db, generation, collection }: Table): MongoCollection<Journal> =>
  db.collection(physicalName(generation, totalsOf(collection)));

const writesIn = (json = '[]'): Write[] => JSON.parse(json) as Write[];

/** Like `writeRows`, for a collection that has totals. */
export async function writeCounted(table: Table, writes: readonly Write[]): Promise<void> {
  const journal = journalOf(table);
  for (let attempt = 0; attempt < maxWriteAttempts; attempt++) {
    const last = await journal.findOne(journalId);
    if (last?.abandoned) return writeRows(table, writes);
    if (!last) await journal.updateOne(journalId, { $setOnInsert: { turn: 0 } }, { upsert: true });
    if (last?.rows) await putInPlace(table, last.turn, writesIn(last.rows), writesIn(last.totals));

    const turn = (last?.turn ?? 0) + 1;
    const { rows, totals } = await plan(table, writes, turn);
    const entry = { turn, rows: JSON.stringify(rows), totals: JSON.stringify(totals) };
    if (entry.rows.length + entry.totals.length > maxTurnChars && writes.length > 1) {
      await writeCounted(table, writes.slice(0, writes.length >> 1));
      return writeCounted(table, writes.slice(writes.length >> 1));
    }
    // What `plan` read still holds only if nobody has taken a turn since.
    const { matchedCount } = await journal.updateOne({ ...journalId, turn: turn - 1 }, { $set: entry });
    if (matchedCount > 0) return putInPlace(table, turn, rows, totals);
  }
  throw unavailable(`other projectors keep writing ${table.collection.name}`);
}

/** The rows that are newer than those stored, and the totals as they will then be. */
async function plan(
  table: Table,
  puts: readonly Versioned[],
  turn: number,
): Promise<Record<'rows' | 'totals', Write[]>> {
  const stored = await readVersioned(
    table,
    puts.map(({ row }) => row.id),
  );
  const newer = new Map<string, Write>();
  for (const { row, version } of puts) {
    const before = newer.get(row.id) ?? stored.get(row.id);
    if (!before || before.version < version) newer.set(row.id, { row, version, isNew: !stored.has(row.id) });
  }
  const rows = [...newer.values()];
  const gone = rows.flatMap(({ row }) => stored.get(row.id)?.row ?? []);
  const changes = changesOf(
    table.collection,
    gone,
    rows.map(({ row }) => row),
  );
  const kept = await readVersioned(
    totalsTable(table),
    changes.map(({ id }) => id),
  );
  const totals = changes.map((change) => {
    const before = kept.get(change.id)?.row as Total | undefined;
    return { row: changed(before, change), version: sortable(turn), isNew: !before };
  });
  return { rows, totals };
}

async function putInPlace(table: Table, turn: number, rows: Write[], totals: Write[]): Promise<void> {
  // The rows come last: a projector that finds one missing writes it again, and so finishes the turn.
  await writeRows(totalsTable(table), totals);
  await writeRows(table, rows);
  await journalOf(table).updateOne({ ...journalId, turn }, { $unset: emptied });
}

/**
 * Call before deleting rows. A deleted row has no version, so a frozen writer could bring it back uncounted. From then
 * on the collection is counted by its indexes, and what is being deleted from stays small enough for that.
 */
export async function abandonTotals(table: Table): Promise<void> {
  const update = { $set: { abandoned: true }, $inc: { turn: 1 }, $unset: emptied } as const;
  await journalOf(table).updateOne(journalId, update, { upsert: true });
  await rowsOf(totalsTable(table)).deleteMany({ _id: { $ne: journalId._id } });
}

/** The matching totals as of one whole turn. Undefined if they are not kept, or change faster than they can be read. */
export async function readTotals(table: Table, place: number, where: Filter): Promise<Total[] | undefined> {
  const journal = (): Promise<Journal | null> => journalOf(table).findOne(journalId, { projection: { rows: 0 } });
  const wanted = [{ field: 'totalsPlace', eq: place }, ...where];
  const filter = toFilter(totalsOf(table.collection), wanted);
  const options = { projection: { _id: 0, json: 1 }, batchSize: 10_000 };
  let last = await journal();
  for (let attempt = 0; attempt < maxReadAttempts && !last?.abandoned; attempt++) {
    const stored = await rowsOf(totalsTable(table)).find(filter, options).toArray();
    const now = await journal();
    if (now?.turn === last?.turn) {
      const found = stored.map(({ json }) => JSON.parse(json) as Total);
      const pending = new Map(writesIn(last?.totals).map(({ row }) => [row.id, row as Total]));
      const unchanged = found.filter(({ id }) => !pending.has(id));
      return [...unchanged, ...[...pending.values()].filter((total) => matches(total, wanted))];
    }
    last = now;
  }
  return undefined;
}
