import type { Collection, Documents, Filter, Group, Row } from '../../projections/kernel/collection.js';
import type { Position } from './event-log.js';

/** A row, and the position of the last event folded into it. */
export interface Versioned {
  row: Row;
  version: Position;
}

export interface Put extends Versioned {
  collection: Collection;
  /** The row as the writer read it. It may spare the store a look, and may be out of date. */
  replaces?: Versioned;
}

/** The rows that match go, but for those that have seen the event at `version`, or a later one. */
export interface Purge {
  collection: Collection;
  where: Filter;
  version: Position;
}

export interface Checkpoint {
  /** Names the log and the projections' versions that the rows were built from. */
  source: string;
  /** Random, and new with every generation of rows: it fences off a projector that slept through a reset or a switch. */
  epoch: string;
  position: Position;
}

export interface Batch {
  from: Checkpoint;
  to: Position;
  puts: readonly Put[];
  /** They are carried out before the puts, and may be even when the write is refused. */
  purges?: readonly Purge[];
}

/** Every call ends within the adapter's own timeout, and throws `StoreUnavailable` when the store cannot serve it. */
export interface RowStore extends Documents {
  getVersioned(collection: Collection, ids: readonly string[]): Promise<Map<string, Versioned>>;
  checkpoint(): Promise<Checkpoint | undefined>;
  /**
   * Stores each row unless one of the same or a later version is there, then moves the checkpoint to `to`. Returns
   * false, leaving the checkpoint alone, when it is no longer `from`. The batch need not be atomic, but the checkpoint
   * is never ahead of the rows, and no row written under an earlier epoch is ever seen after a reset.
   */
  write(batch: Batch): Promise<boolean>;
  /** Drops every row and index, and starts from the given checkpoint. Other processes follow. */
  reset(checkpoint: Checkpoint): Promise<void>;
  close(): Promise<void>;
}

/**
 * The read models. Each group has a *live* generation of rows, which queries read, and during a rebuild a *next* one.
 * Where no group is named it is `sending`. A batch goes to the generation that has its epoch, and the erased rows of a
 * live one go to the next one too, which may never get as far as their erasure.
 */
export interface DocumentStore extends RowStore {
  /** The server behind it, for a health report that cannot wait for its error. */
  readonly server?: string;
  /** With an `epoch`, from that generation, or nothing if it is gone. */
  getVersioned(collection: Collection, ids: readonly string[], epoch?: string): Promise<Map<string, Versioned>>;
  checkpoint(group?: Group, role?: Role): Promise<Checkpoint | undefined>;
  /** Drops both of the group's generations, and the rows that format 1 kept under one checkpoint for all. */
  reset(checkpoint: Checkpoint, group?: Group): Promise<void>;
  /** Starts an empty next generation, in place of any that the group had. */
  startNext(checkpoint: Checkpoint, group: Group): Promise<void>;
  /**
   * Makes the next generation live and drops the old one, unless the old one is further along the log: a reader who
   * has waited for a position never loses it. False when it did not, or when no next generation has that epoch.
   */
  switchToNext(epoch: string): Promise<boolean>;
  /** Does nothing unless a next generation has that epoch. */
  dropNext(epoch: string): Promise<void>;
  /** The `source` of each generation that holds rows, format 1's included. It changes nothing. */
  sources(): Promise<string[]>;
}

export type Role = 'live' | 'next';
