import { randomUUID } from 'node:crypto';

export interface Proposed {
  id: string;
  type: string;
  contentType: string;
  data: Uint8Array;
  metadata: Uint8Array;
}

export interface Stored extends Proposed {
  stream: string;
  revision: number;
  /** The offset in the log, which serves as both commit and prepare position. */
  offset: number;
  createdMs: number;
}

/** -1 is "no stream". */
export type Expected = number | 'any' | 'exists';

export type Written =
  | { outcome: 'written'; revision: number; offset: number | undefined }
  | { outcome: 'conflict'; current: number }
  | { outcome: 'deleted' };

interface Stream {
  /** Oldest first; a scavenge removes some from the front. */
  events: Stored[];
  revision: number;
  tombstoned: boolean;
}

/** The server marks a soft deletion with the greatest 64-bit `$tb`. */
const deletedMark = 2 ** 63;
const recordHeaderBytes = 97;

export const sizeOf = (event: Proposed) => event.data.length + event.metadata.length + 2 * event.type.length;

const json = (type: string, data: unknown): Proposed => ({
  id: randomUUID(),
  type,
  contentType: 'application/json',
  data: Buffer.from(JSON.stringify(data)),
  metadata: new Uint8Array(),
});

/** The storage rules of EventStoreDB 24.10, in memory. */
export class Database {
  private log: Stored[] = [];
  private end = 0;
  private readonly streams = new Map<string, Stream>();
  /** Stands for the server's cache of recent ids, which a restart empties. */
  private readonly recent = new Map<string, Stored>();
  readonly watchers = new Set<() => void>();

  constructor() {
    this.write('$user-admin', [json('$UserCreated', { loginName: 'admin' })]);
    this.write('$users', [json('$User', 'admin')]);
  }

  append(name: string, expected: Expected, events: Proposed[]): Written {
    const { revision: current = -1, tombstoned = false } = this.streams.get(name) ?? {};
    const softDeleted = this.isSoftDeleted(name);
    const conflict = { outcome: 'conflict', current } as const;
    if (tombstoned || (expected === 'exists' && softDeleted)) return { outcome: 'deleted' };

    if (typeof expected === 'string') {
      if (expected === 'exists' && current < 0 && !this.streams.has(`$$${name}`)) return conflict;
      const seen = events.map(({ id }) => this.recent.get(id)).map((old) => (old?.stream === name ? old : undefined));
      if (seen[0]) return seen.every(Boolean) ? this.repeated(name, seen.at(-1)!.revision) : conflict;
    } else if (expected > current) {
      return conflict;
    } else if (expected < current) {
      const same = events.map(({ id }, index) => this.holds(name, expected + 1 + index, id));
      if (same[0]) return same.every(Boolean) ? this.repeated(name, expected + events.length) : conflict;
      if (expected !== -1 || !softDeleted) return conflict;
    }

    const written = this.write(name, events);
    if (softDeleted) this.setMetadata(name, { $tb: current + 1 });
    return written;
  }

  remove(name: string, expected: Expected, how: 'soft' | 'tombstone'): Written {
    const { revision: current = -1, tombstoned = false } = this.streams.get(name) ?? {};
    if (tombstoned) return { outcome: 'deleted' };
    const matches = expected === 'any' || (expected === 'exists' ? current >= 0 : expected === current);
    if (!matches) return { outcome: 'conflict', current };
    if (how === 'soft') return this.setMetadata(name, { $tb: deletedMark });
    const written = this.write(name, [{ ...json('$streamDeleted', null), data: new Uint8Array() }]);
    this.streams.get(name)!.tombstoned = true;
    return written;
  }

  /** Up to `count` readable events from revision `from`, which is included. */
  read(name: string, from: number, count: number, backwards: boolean): Stored[] | 'not-found' | 'deleted' {
    const stream = this.streams.get(name);
    if (stream?.tombstoned) return 'deleted';
    if (!stream?.events[0] || this.isSoftDeleted(name)) return 'not-found';
    const base = stream.events[0].revision;
    const first = Math.max(this.firstReadable(name) - base, 0);
    if (!backwards) {
      const start = Math.max(first, from - base);
      return stream.events.slice(start, start + count);
    }
    const stop = Math.max(Math.min(from, stream.revision) - base + 1, 0);
    return stream.events.slice(Math.max(first, stop - count), stop).reverse();
  }

  /** Forwards includes the record at `offset`; backwards starts before it. */
  readAll(offset: number, count: number, backwards: boolean): Stored[] {
    let [low, high] = [0, this.log.length];
    while (low < high) {
      const middle = (low + high) >>> 1;
      if (this.log[middle]!.offset < offset) low = middle + 1;
      else high = middle;
    }
    return backwards ? this.log.slice(Math.max(low - count, 0), low).reverse() : this.log.slice(low, low + count);
  }

  /** Drops cut and deleted events from $all. A stream's last record always stays. */
  scavenge() {
    const gone = new Set<Stored>();
    for (const [name, stream] of this.streams) {
      const keepFrom = Math.min(stream.tombstoned ? Infinity : this.firstReadable(name), stream.revision);
      for (const event of stream.events) if (event.revision < keepFrom) gone.add(event);
      stream.events = stream.events.filter((event) => !gone.has(event));
    }
    this.log = this.log.filter((event) => !gone.has(event));
    this.write('$scavenges', [json('$scavengeCompleted', { result: 'Success' })]);
  }

  restart() {
    this.recent.clear();
  }

  private write(name: string, events: Proposed[]): Written {
    const stream = this.streams.get(name) ?? { events: [], revision: -1, tombstoned: false };
    if (events.length > 0) this.streams.set(name, stream);
    let offset = this.end;
    for (const event of events) {
      offset = this.end;
      const stored = { ...event, stream: name, revision: ++stream.revision, offset, createdMs: Date.now() };
      this.end += recordHeaderBytes + name.length + sizeOf(event);
      stream.events.push(stored);
      this.log.push(stored);
      this.recent.set(event.id, stored);
    }
    if (events.length === 0) this.end += recordHeaderBytes;
    for (const watcher of [...this.watchers]) watcher();
    return { outcome: 'written', revision: stream.revision, offset };
  }

  private holds(name: string, revision: number, id: string) {
    const { events } = this.streams.get(name)!;
    const cached = this.recent.get(id);
    return (
      (cached?.stream === name && cached.revision === revision) || events[revision - events[0]!.revision]?.id === id
    );
  }

  /** The server looks the position up with an ordinary read, so it has none for an event that was cut. */
  private repeated(name: string, revision: number): Written {
    const found = this.read(name, revision, 1, true);
    return { outcome: 'written', revision, offset: typeof found === 'string' ? undefined : found[0]?.offset };
  }

  private metadata(name: string): { $tb?: number } {
    const latest = this.streams.get(`$$${name}`)?.events.at(-1);
    try {
      return (latest && JSON.parse(Buffer.from(latest.data).toString())) ?? {};
    } catch {
      return {}; // The server too treats unreadable metadata as empty.
    }
  }

  private setMetadata(name: string, change: { $tb: number }) {
    return this.write(`$$${name}`, [json('$metadata', { ...this.metadata(name), ...change })]);
  }

  private isSoftDeleted(name: string) {
    return (this.metadata(name).$tb ?? 0) >= deletedMark;
  }

  private firstReadable(name: string) {
    return this.metadata(name).$tb ?? 0;
  }
}
