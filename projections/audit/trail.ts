import type { Aggregate, DomainEvent } from '../../domain/kernel/aggregate.js';
import type { Author, Envelope } from '../../domain/kernel/envelope.js';
import type { Collection } from '../kernel/collection.js';
import { sortable } from '../kernel/page.js';
import { type Change, type Projection, projection, type Source, upsert } from '../kernel/projection.js';

/** Ids and our own words only. Names are looked up when it is read, so an erasure leaves none behind here. */
export interface AuditEntry {
  at: number;
  by: Author;
  /** The type of its subject, a dot and a verb. */
  action: string;
  subjectId: string;
  /** What it was about: a role, scopes, or the keys that changed. Never their values. */
  particulars: string[];
}

/** The row of an event that an erasure has cut keeps nothing but its id. */
export interface AuditRow extends Partial<AuditEntry> {
  id: string;
  timeKey?: string;
  terms?: string[];
  erased?: true;
}

export const auditTrail: Collection<AuditRow> = {
  name: 'auditTrail',
  group: 'reporting',
  fields: { timeKey: 'string', terms: 'strings' },
  indexes: [['timeKey'], ['terms', 'timeKey']],
};

export const subjectTypeOf = (action: string): string => action.slice(0, action.indexOf('.'));

export const terms = {
  actor: (id: string): string => `by:${id}`,
  subject: (id: string): string => `on:${id}`,
  /** A whole action, or the type of a subject. */
  action: (name: string): string => `did:${name}`,
};

export const rowId = (prefix: string, id: string, revision: number): string =>
  `${prefix}-${id}/${sortable(revision, 9)}`;

export function entryFor(
  prefix: string,
  source: Source,
  { recordedAt: at, by }: Envelope,
  { action, subjectId, particulars }: Omit<AuditEntry, 'at' | 'by'>,
): Change {
  const id = rowId(prefix, source.id, source.revision);
  const found = [
    terms.actor(by.kind === 'system' ? by.kind : by.id),
    terms.subject(subjectId),
    terms.action(action),
    terms.action(subjectTypeOf(action)),
  ];
  return upsert(auditTrail, id, () => ({
    id,
    at,
    by,
    action,
    subjectId,
    particulars,
    timeKey: sortable(at) + id,
    terms: found,
  }));
}

/** A rebuild never meets the events before an erasure's marker, so the rows that they made must go too. */
const cutBefore = (prefix: string, { id, revision }: Source): Change[] =>
  Array.from({ length: revision }, (_, earlier) =>
    upsert(auditTrail, rowId(prefix, id, earlier), (row) => row && { id: row.id, erased: true }),
  );

interface Options<Event extends DomainEvent> {
  /** The stream's id by default. */
  subjectOf?: (event: Event, id: string) => string;
  particularsOf?: (event: Event) => string[];
  /** The marker that an erasure leaves in such a stream. */
  cutBy?: Event['type'];
}

export interface Audited<Action extends string> {
  actions: Action[];
  projection: Projection;
}

/**
 * Puts these events in the trail when someone caused them. What the service does by itself, and what a subscriber does
 * to their own record, stay out.
 */
export function audited<State, Event extends DomainEvent, const Action extends `${string}.${string}`>(
  aggregate: Aggregate<State, Event>,
  actions: Partial<Record<NoInfer<Event['type']>, Action>>,
  { subjectOf = (_, id) => id, particularsOf = () => [], cutBy }: Options<NoInfer<Event>> = {},
): Audited<Action> {
  const { prefix } = aggregate;
  function project(event: Event, source: Source): Change[] {
    if (event.type === cutBy) return cutBefore(prefix, source);
    const { envelope, id } = source;
    const action = actions[event.type as Event['type']];
    if (!action || !envelope || envelope.by.kind === 'system' || envelope.cause !== undefined) return [];
    if (envelope.by.kind === 'subscriber' && ['', id].includes(envelope.by.id)) return [];
    return [
      entryFor(prefix, source, envelope, {
        action,
        subjectId: subjectOf(event, id),
        particulars: particularsOf(event),
      }),
    ];
  }
  return {
    actions: Object.values(actions) as Action[],
    projection: projection(aggregate, { version: `audit-${prefix}-1`, collections: [auditTrail], project }),
  };
}
