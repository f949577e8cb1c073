import { join } from 'node:path';
import type { Batch, Checkpoint, DocumentStore, Role } from '../../../application/ports/document-store.js';
import { StoreUnavailable } from '../../../application/ports/store-unavailable.js';
import { type Collection, type Group, groupOf } from '../../../projections/kernel/collection.js';
import { type Database, openDatabase } from './database.js';
import { enlist, type Generation, listed, listFile, promote, remove, sweep, unlistNext } from './generations.js';
import { checkpointIn, documentsSchema, dropRows, type RowFile, sourceOfRows, sqliteRows } from './row-store.js';

interface OpenFile {
  database: Database;
  rows: RowFile;
}

type Wanted = (generation: Generation) => boolean;

const attempts = 4;
/** A dropped generation stays whole while its file is open, so reads this close together share one look at the list. */
const listTrustedMs = 2;

const inRole =
  (group: Group, role: Role): Wanted =>
  (each) =>
    each.group === group && each.role === role;

const withEpoch =
  (epoch: string): Wanted =>
  (each) =>
    each.epoch === epoch;

/** Sends each call to the file of its generation. */
export function sqliteDocuments(dir: string, rowsOnEventLoop?: number): DocumentStore {
  const list = openDatabase(join(dir, listFile), documentsSchema);
  const files = new Map<string, OpenFile>();
  let known: Generation[] = [];
  let listedAt = -Infinity;
  /** A process that died may have left the file of a generation that it had dropped. */
  let sweepDue = true;
  let closed = false;

  function open({ file }: Generation): OpenFile {
    if (closed) throw new StoreUnavailable(documentsSchema.store, 'it has been closed');
    let opened = files.get(file);
    if (!opened) {
      const database = openDatabase(join(dir, file), documentsSchema);
      files.set(file, (opened = { database, rows: sqliteRows(database, rowsOnEventLoop) }));
    }
    return opened;
  }

  /** Reads the list again, and lets go of the files that have left it. */
  async function refresh(): Promise<Generation[]> {
    const asked = performance.now();
    known = await list.read(listed);
    listedAt = asked;
    for (const [file, { rows }] of files) {
      if (known.some((each) => each.file === file)) continue;
      files.delete(file);
      sweepDue = true;
      // Removed first, or closing might vacuum it.
      await remove(dir, file).finally(() => rows.close());
    }
    return known;
  }

  async function tidy(): Promise<void> {
    await sweep(dir, refresh);
    sweepDue = false;
  }

  /** The list is checked after the work: only then is it certain that the generation was not dropped under it. */
  async function within<T>(wanted: Wanted, ifNone: T, work: (file: OpenFile) => Promise<T>, trustedMs = 0): Promise<T> {
    for (let attempt = 0; attempt < attempts; attempt++) {
      const opened = known.find((each) => wanted(each) && files.has(each.file));
      const generation = opened ?? (await refresh()).find(wanted);
      if (!generation) return ifNone;
      const answer = work(open(generation));
      await Promise.allSettled([answer]);
      const isFresh = opened && performance.now() - listedAt < trustedMs;
      if ((isFresh ? known : await refresh()).find(wanted)?.file === generation.file) return answer;
    }
    throw new StoreUnavailable(documentsSchema.store, 'the read models are being replaced again and again');
  }

  const read = <T>(collection: Collection, ifNone: T, query: (rows: RowFile) => Promise<T>): Promise<T> =>
    within(inRole(groupOf(collection), 'live'), ifNone, ({ rows }) => query(rows), listTrustedMs);

  async function write(batch: Batch): Promise<boolean> {
    if (sweepDue) await tidy();
    const erased = batch.puts.filter(({ row }) => row.erased).map((put) => ({ ...put, replaces: undefined }));
    const own = erased.length > 0 ? (await refresh()).find(withEpoch(batch.from.epoch)) : undefined;
    if (own?.role === 'live') await within(inRole(own.group, 'next'), undefined, ({ rows }) => rows.put(erased));
    return within(withEpoch(batch.from.epoch), false, ({ rows }) => rows.write(batch));
  }

  async function start(checkpoint: Checkpoint, group: Group, role: Role): Promise<void> {
    await list.write((connection) => enlist(connection, group, role, checkpoint.epoch));
    await within(withEpoch(checkpoint.epoch), undefined, ({ rows }) => rows.reset(checkpoint));
    await tidy();
  }

  async function dropFormat1(): Promise<void> {
    if (!(await list.read(checkpointIn))) return;
    await list.write(dropRows);
    await list.vacuum();
  }

  async function switchToNext(epoch: string): Promise<boolean> {
    const next = (await refresh()).find(withEpoch(epoch));
    const live = next?.role === 'next' && known.find(inRole(next.group, 'live'));
    if (!next || !live) return false;
    const reached = await within(withEpoch(epoch), undefined, ({ rows }) => rows.checkpoint());
    if (!reached) return false;
    // The old file's lock keeps its checkpoint from moving between the comparison and the switch.
    const switched = await open(live).database.write(
      (old) =>
        (checkpointIn(old)?.position ?? '') <= reached.position &&
        list.writeNow((connection) => promote(connection, next, live)),
    );
    if (switched) await tidy();
    return switched;
  }

  return {
    get: (collection, id) => read(collection, undefined, (rows) => rows.get(collection, id)),
    getMany: (collection, ids) => read(collection, new Map(), (rows) => rows.getMany(collection, ids)),
    find: (collection, query) => read(collection, [], (rows) => rows.find(collection, query)),
    findKeys: (collection, query) => read(collection, [], (rows) => rows.findKeys(collection, query)),
    count: (collection, where) => read(collection, 0, (rows) => rows.count(collection, where)),
    countEach(collection, where, parts) {
      const zeros = parts.map(() => 0);
      return read(collection, zeros, (rows) => rows.countEach(collection, where, parts));
    },
    countBy: (collection, where, field) =>
      read(collection, new Map(), (rows) => rows.countBy(collection, where, field)),
    getVersioned(collection, ids, epoch) {
      const wanted = epoch === undefined ? inRole(groupOf(collection), 'live') : withEpoch(epoch);
      return within(wanted, new Map(), ({ rows }) => rows.getVersioned(collection, ids));
    },
    checkpoint: (group = 'sending', role = 'live') =>
      within(inRole(group, role), undefined, ({ rows }) => rows.checkpoint()),
    write,
    async reset(checkpoint, group = 'sending') {
      await dropFormat1();
      await start(checkpoint, group, 'live');
    },
    startNext: (checkpoint, group) => start(checkpoint, group, 'next'),
    switchToNext,
    async dropNext(epoch) {
      const next = (await refresh()).find(withEpoch(epoch));
      if (next) await list.write((connection) => unlistNext(connection, next));
      await tidy();
    },
    async sources() {
      const found = [await list.read(sourceOfRows)];
      for (const { epoch } of await refresh()) {
        found.push(await within(withEpoch(epoch), undefined, ({ database }) => database.read(sourceOfRows)));
      }
      return found.filter((source) => source !== undefined);
    },
    async close() {
      closed = true;
      await Promise.all([list, ...[...files.values()].map(({ rows }) => rows)].map((each) => each.close()));
    },
  };
}
