import type { Clock } from '../../application/ports/clock.js';
import type { Checkpoint, DocumentStore, Put, Versioned } from '../../application/ports/document-store.js';
import type { WorkingState } from '../../application/ports/working-state.js';
import { type EventLog, logStart, noStream, type RecordedEvent } from '../../application/ports/event-log.js';
import type { LeaseStore } from '../../application/ports/lease-store.js';
import { createWakeup } from '../../application/runtime/wakeup.js';
import {
  type Collection,
  conditionsIn,
  type Filter,
  type Group,
  groupOf,
  keyOf,
  type Query,
  type Row,
} from '../../projections/kernel/collection.js';
import { matches } from '../../projections/kernel/filter.js';
import { sortable } from '../../projections/kernel/page.js';

/** What a round trip through JSON gives. Plain data is copied by hand, which is several times quicker. */
function asStored<T>(value: T): T {
  if (typeof value === 'string' || typeof value === 'boolean' || value === null || Number.isFinite(value)) return value;
  if (Array.isArray(value)) return value.map((item) => asStored(item ?? null)) as T;
  if (value === undefined) return value;
  if (Object.getPrototypeOf(value) !== Object.prototype || Object.hasOwn(value!, '__proto__')) {
    return JSON.parse(JSON.stringify(value));
  }
  const copy = {} as T;
  for (const key in value) if (value[key] !== undefined) copy[key] = asStored(value[key]);
  return copy;
}

/** UTF-8 sorts by code point, and JavaScript's strings do so only below the surrogates. */
function compare(a: string | number, b: string | number) {
  const awkward = typeof a === 'string' && /[\ud800-\uffff]/.test(a);
  return awkward ? Buffer.compare(Buffer.from(a), Buffer.from(String(b))) : a < b ? -1 : Number(a > b);
}

export function memoryLog(clock: Clock): EventLog {
  const all: RecordedEvent[] = [];
  const streams = new Map<string, RecordedEvent[]>();
  const cuts = new Map<string, number>();
  const isGone = (stream: string) => (cuts.get(stream) ?? 0) >= (streams.get(stream)?.length ?? 0);
  const appended = createWakeup(clock);
  const written = (last: RecordedEvent) => ({
    conflict: false as const,
    revision: last.revision,
    position: last.position,
  });
  return {
    async append(stream, expected, events) {
      const stored = streams.get(stream) ?? [];
      if (expected !== stored.length - 1 && !(expected === noStream && isGone(stream))) {
        const repeated = events.every(({ id }, index) => stored[expected + 1 + index]?.id === id);
        return repeated ? written(stored[expected + events.length]) : { conflict: true };
      }
      for (const { id, event, envelope } of events) {
        const recorded = {
          id,
          event: asStored(event),
          ...(envelope && { envelope }),
          stream,
          revision: stored.length,
          position: sortable(all.length + 1),
        };
        stored.push(recorded);
        all.push(recorded);
      }
      streams.set(stream, stored);
      appended.wake();
      return written(stored.at(-1)!);
    },
    read: async (stream, from, limit) =>
      (streams.get(stream) ?? []).slice(Math.max(from, cuts.get(stream) ?? 0)).slice(0, limit),
    last: async (stream) => (isGone(stream) ? undefined : streams.get(stream)?.at(-1)),
    async *subscribe(after, signal) {
      for (let next = Number(after); !signal.aborted;) {
        const batch = all.slice(next, next + 1000);
        next += batch.length;
        if (batch.length > 0) yield batch;
        else await appended.wait(60_000, signal);
      }
    },
    head: async () => all.at(-1)?.position ?? logStart,
    truncate: async (stream, before) => void cuts.set(stream, Math.max(before, cuts.get(stream) ?? 0)),
    discard: async ({ stream, revision }) => void cuts.set(stream, Math.max(revision + 1, cuts.get(stream) ?? 0)),
    close: async () => {},
  };
}

interface Generation {
  checkpoint: Checkpoint;
  tables: Map<string, Map<string, Versioned>>;
}

export function memoryDocuments(): DocumentStore & { dump: () => Record<string, Record<string, Row>> } {
  const [live, next] = [new Map<Group, Generation>(), new Map<Group, Generation>()];
  const groupWith = (generations: Map<Group, Generation>, epoch: string) =>
    [...generations].find(([, { checkpoint }]) => checkpoint.epoch === epoch)?.[0];
  const withEpoch = (epoch: string) => live.get(groupWith(live, epoch)!) ?? next.get(groupWith(next, epoch)!);
  const table = (collection: Collection, epoch?: string) =>
    (epoch === undefined ? live.get(groupOf(collection)) : withEpoch(epoch))?.tables.get(collection.name) ??
    new Map<string, Versioned>();
  function some(collection: Collection, ids: readonly string[], epoch?: string) {
    const rows = table(collection, epoch);
    return ids.flatMap((id) => (rows.has(id) ? [[id, rows.get(id)!] as const] : []));
  }
  function put({ tables }: Generation, puts: readonly Put[]) {
    for (const { collection, row, version } of puts) {
      const rows = tables.get(collection.name) ?? tables.set(collection.name, new Map()).get(collection.name)!;
      if ((rows.get(row.id)?.version ?? '') < version) rows.set(row.id, asStored({ row, version }));
    }
  }
  function matching(collection: Collection, where: Filter) {
    const undeclared = conditionsIn(where).find(({ field }) => field !== 'id' && !(field in collection.fields));
    if (undeclared) throw new Error(`${collection.name} declares no field "${undeclared.field}"`);
    const rows: Row[] = [];
    // A plain comparison rules out most rows of a large table.
    const first = where.find((test) => 'eq' in test && collection.fields[test.field] !== 'strings');
    for (const { row } of table(collection).values()) {
      if ((!first || row[first.field] === first['eq']) && matches(row, where)) rows.push(row);
    }
    return rows;
  }
  async function find(collection: Collection, { where, orderBy: field, descending, after, limit }: Query) {
    const beyond = after === undefined ? [] : [descending ? { field, lt: after } : { field, gt: after }];
    const rows = matching(collection, [...where, ...beyond]).sort((a, b) => compare(a[field], b[field]));
    return (descending ? rows.reverse() : rows).slice(0, limit);
  }
  return {
    get: async (collection, id) => table(collection).get(id)?.row,
    getMany: async (collection, ids) => new Map(some(collection, ids).map(([id, { row }]) => [id, row])),
    getVersioned: async (collection, ids, epoch) => new Map(some(collection, ids, epoch)),
    count: async (collection, where) => matching(collection, where).length,
    countEach: async (collection, where, parts) =>
      parts.map((part) => matching(collection, [...where, ...part]).length),
    async countBy(collection, where, field) {
      const counts = new Map<string | null, number>();
      for (const row of matching(collection, where))
        counts.set(row[field] ?? null, (counts.get(row[field] ?? null) ?? 0) + 1);
      return counts;
    },
    find,
    findKeys: async (collection, query) => (await find(collection, query)).map((row) => keyOf(row, query)),
    checkpoint: async (group = 'sending', role = 'live') => (role === 'live' ? live : next).get(group)?.checkpoint,
    async write({ from, to, puts, purges = [] }) {
      const own = withEpoch(from.epoch);
      if (own?.checkpoint.source !== from.source || own.checkpoint.position !== from.position) return false;
      const beside = next.get(groupWith(live, from.epoch)!);
      if (beside)
        put(
          beside,
          puts.filter(({ row }) => row.erased),
        );
      for (const { collection, where, version } of purges) {
        const rows = table(collection, from.epoch);
        for (const [id, stored] of rows) if (stored.version < version && matches(stored.row, where)) rows.delete(id);
      }
      put(own, puts);
      own.checkpoint = { ...from, position: to };
      return true;
    },
    async reset(checkpoint, group = 'sending') {
      next.delete(group);
      live.set(group, { checkpoint, tables: new Map() });
    },
    startNext: async (checkpoint, group) => void next.set(group, { checkpoint, tables: new Map() }),
    async switchToNext(epoch) {
      const group = groupWith(next, epoch);
      if (!group || next.get(group)!.checkpoint.position < live.get(group)!.checkpoint.position) return false;
      live.set(group, next.get(group)!);
      return next.delete(group);
    },
    dropNext: async (epoch) => void next.delete(groupWith(next, epoch)!),
    sources: async () =>
      [...live.values(), ...next.values()]
        .filter(({ tables }) => tables.size > 0)
        .map(({ checkpoint }) => checkpoint.source),
    close: async () => {},
    dump: () =>
      Object.fromEntries(
        [...live.values()]
          .flatMap(({ tables }) => [...tables])
          .filter(([, rows]) => rows.size > 0)
          .map(([name, rows]) => [name, Object.fromEntries([...rows].map(([id, { row }]) => [id, row]))]),
      ),
  };
}

function expiring<Entry>(clock: Clock) {
  const entries = new Map<string, { entry: Entry; until: number }>();
  return {
    get: (key: string) => ((entries.get(key)?.until ?? 0) > clock.now() ? entries.get(key)!.entry : undefined),
    set: (key: string, entry: Entry, ttlMs: number) => entries.set(key, { entry, until: clock.now() + ttlMs }),
    delete: (key: string) => void entries.delete(key),
  };
}

export function memoryLeases(clock: Clock): LeaseStore {
  const leases = new Map<string, { holder: string; note: string; until: number; termMs: number }>();
  return {
    async acquire(name, holder, termMs, note) {
      const [held, now] = [leases.get(name), clock.now()];
      if (held && held.until > now && held.holder !== holder) {
        for (const each of leases.values()) each.until = Math.min(each.until, now + each.termMs);
        return false;
      }
      leases.set(name, { holder, note, termMs, until: now + termMs });
      return true;
    },
    release: async (name, holder) => void (leases.get(name)?.holder === holder && leases.delete(name)),
    async inspect(name) {
      const { holder = '', note = '', until = 0, termMs = 0 } = leases.get(name) ?? {};
      return until > clock.now() && until <= clock.now() + 2 * termMs ? { holder, note } : undefined;
    },
  };
}

export function memoryWorkingState(clock: Clock): WorkingState {
  const workingState = expiring<{ value: unknown; version: string }>(clock);
  let writes = 0;
  return {
    get: async (key) => workingState.get(key),
    async put(key, value, expectedVersion, ttlMs) {
      if (workingState.get(key)?.version !== expectedVersion) return undefined;
      workingState.set(key, { value: asStored(value), version: String(++writes) }, ttlMs);
      return String(writes);
    },
    delete: async (key) => workingState.delete(key),
  };
}
