import { join } from 'node:path';
import type { DocumentStore } from '../../../application/ports/document-store.js';
import type { DraftStore } from '../../../application/ports/draft-store.js';
import type { LeaseStore } from '../../../application/ports/lease-store.js';
import { openDatabase } from './database.js';
import { documentsSchema, sqliteDocuments } from './documents.js';
import { sqliteDrafts, sqliteLeases, workingStateSchema } from './working-state.js';

export interface SqliteStores {
  documents: DocumentStore;
  leases: LeaseStore;
  drafts: DraftStore;
  close(): Promise<void>;
}

/** Two files, each with its own lock, so that a long write of read models never makes a lease wait. */
export function openSqliteStores(dir: string): SqliteStores {
  const documents = sqliteDocuments(openDatabase(join(dir, 'read-models.sqlite'), documentsSchema));
  const workingState = openDatabase(join(dir, 'working-state.sqlite'), workingStateSchema);
  return {
    documents,
    leases: sqliteLeases(workingState),
    drafts: sqliteDrafts(workingState),
    close: () => workingState.close().finally(() => documents.close()),
  };
}
