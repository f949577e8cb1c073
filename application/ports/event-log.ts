import type { DomainEvent } from '../../domain/kernel/aggregate.js';
import type { Envelope } from '../../domain/kernel/envelope.js';
import type { EventAddress } from '../../domain/kernel/reactor.js';

/** A place in the whole log. Opaque, except that a later one compares greater as a string. A restore changes them. */
export type Position = string;

/** Before every event. */
export const logStart: Position = '';

/** The revision of a stream without events; its first event has revision 0. */
export const noStream = -1;

export interface NewEvent {
  /** A random UUID. Only a retry of the same append reuses it. */
  id: string;
  event: DomainEvent;
  envelope?: Envelope;
}

export interface RecordedEvent extends NewEvent {
  stream: string;
  revision: number;
  position: Position;
}

/** Gives a stored event in today's shape, or undefined when this version does not know it. */
export type Upcast = (stream: string, event: DomainEvent) => DomainEvent | undefined;

export type Appended = { conflict: false; revision: number; position: Position } | { conflict: true };

/** Every call ends within the adapter's own timeout, and throws `StoreUnavailable` when the store cannot serve it. */
export interface EventLog {
  /** The server behind it, by which a health report names it. An embedded log has none. */
  readonly server?: string;
  /**
   * Writes all the events durably or none, if the stream is at `expectedRevision`. An append that threw may have
   * landed: repeating it with the same ids and revision succeeds without writing again, whatever came after it.
   */
  append(stream: string, expectedRevision: number, events: readonly NewEvent[]): Promise<Appended>;
  /** Up to `limit` events from revision `from` on, oldest first. Cut events are left out; no stream reads as empty. */
  read(stream: string, from: number, limit: number): Promise<RecordedEvent[]>;
  /** The stream's newest event. */
  last(stream: string): Promise<RecordedEvent | undefined>;
  /**
   * Every event after `after`, in order and without gaps, in non-empty batches of at most 1000; then new ones, from
   * any process, until `signal` aborts. Reads ahead only a bounded amount. Cut or discarded events may still appear.
   * Given `prefixes`, it may leave out the events of other streams, except the last one of each batch.
   */
  subscribe(after: Position, signal: AbortSignal, prefixes?: readonly string[]): AsyncIterable<RecordedEvent[]>;
  /** The position of the newest event that `subscribe` would give, or `logStart`. */
  head(): Promise<Position>;
  /** Cuts the events before that revision, which must exist. Revisions go on as they were. */
  truncate(stream: string, beforeRevision: number): Promise<void>;
  /**
   * Deletes a stream's events up to and including this one, which must not be the newest of the whole log. Safe to
   * repeat. A stream that is left with none may be begun anew from `noStream`, and its revisions may or may not go on.
   */
  discard(upTo: EventAddress): Promise<void>;
  close(): Promise<void>;
}
