import { randomUUID } from 'node:crypto';
import type { WorkingState } from '../../../application/ports/working-state.js';
import type { HeldLease, LeaseStore } from '../../../application/ports/lease-store.js';
import type { Connection, Schema } from './connection.js';
import type { Database } from './database.js';
import { markForScrub } from './scrub.js';
import { sharedCommits } from './shared-commits.js';

export const workingStateSchema: Schema = {
  store: 'The SQLite store of leases and drafts',
  version: 2,
  synchronous: 'FULL',
  tables: `
    CREATE TABLE leases (
      name TEXT PRIMARY KEY, holder TEXT NOT NULL, note TEXT NOT NULL, expires_at INTEGER NOT NULL, term_ms INTEGER
    );
    CREATE TABLE drafts (key TEXT PRIMARY KEY, version TEXT NOT NULL, expires_at INTEGER NOT NULL, json TEXT NOT NULL);
    CREATE INDEX drafts_by_expiry ON drafts (expires_at)`,
  upgrades: ['ALTER TABLE leases ADD COLUMN term_ms INTEGER'],
};

const sweptPerWrite = 100;

// All processes are on one machine, so its clock is the store's. It is read under the lock, never before waiting for it.

function acquire({ sql }: Connection, ...[name, holder, ttlMs, note]: Parameters<LeaseStore['acquire']>): boolean {
  const now = Date.now();
  const renewal = 'UPDATE leases SET note = ?, expires_at = ?, term_ms = ? WHERE name = ? AND holder = ?';
  if (sql(renewal).run(note, now + ttlMs, ttlMs, name, holder).changes > 0) return true;
  sql('DELETE FROM leases WHERE expires_at <= ?').run(now);
  sql(
    `UPDATE leases SET expires_at = :now + coalesce(term_ms, :ttlMs)
     WHERE (name = :name OR term_ms IS NOT NULL) AND expires_at > :now + coalesce(term_ms, :ttlMs)`,
  ).run({ name, now, ttlMs });
  const taking = 'INSERT OR IGNORE INTO leases VALUES (?, ?, ?, ?, ?)';
  return sql(taking).run(name, holder, note, now + ttlMs, ttlMs).changes > 0;
}

export function sqliteLeases(database: Database): LeaseStore {
  // A process renews all its leases on the same beat.
  const asking = sharedCommits((requests: Parameters<LeaseStore['acquire']>[]) =>
    database.write((connection) => requests.map((request) => acquire(connection, ...request))),
  );
  return {
    acquire: (...request) => asking.add(request),
    release: (name, holder) =>
      database.write(({ sql }) => {
        sql('DELETE FROM leases WHERE name = ? AND holder = ?').run(name, holder);
      }),
    inspect: (name) =>
      database.read(({ sql }) =>
        sql<HeldLease>(
          `SELECT holder, note FROM leases
           WHERE name = :name AND expires_at > :now AND (term_ms IS NULL OR expires_at <= :now + 2 * term_ms)`,
        ).get({ name, now: Date.now() }),
      ),
  };
}

export function sqliteWorkingState(database: Database): WorkingState {
  return {
    async get(key) {
      const stored = await database.read((connection) => liveEntry(connection, key));
      return stored && { value: JSON.parse(stored.json) as unknown, version: stored.version };
    },
    put: (key, value, expectedVersion, ttlMs) =>
      database.write((connection) => {
        if (liveEntry(connection, key)?.version !== expectedVersion) return undefined;
        const { sql } = connection;
        const [version, now] = [randomUUID(), Date.now()];
        sql(`DELETE FROM drafts WHERE rowid IN (SELECT rowid FROM drafts WHERE expires_at <= ? LIMIT ?)`).run(
          now,
          sweptPerWrite,
        );
        sql('REPLACE INTO drafts VALUES (?, ?, ?, ?)').run(key, version, now + ttlMs, JSON.stringify(value ?? null));
        markForScrub(connection);
        return version;
      }),
    delete: (key) =>
      database.write((connection) => {
        if (connection.sql('DELETE FROM drafts WHERE key = ?').run(key).changes > 0) markForScrub(connection);
      }),
  };
}

const liveEntry = ({ sql }: Connection, key: string): { json: string; version: string } | undefined =>
  sql<{ json: string; version: string }>('SELECT json, version FROM drafts WHERE key = ? AND expires_at > ?').get(
    key,
    Date.now(),
  );
