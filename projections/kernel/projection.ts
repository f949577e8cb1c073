import type { Aggregate, DomainEvent } from '../../domain/kernel/aggregate.js';
import type { Envelope } from '../../domain/kernel/envelope.js';
import { type Collection, type Filter, type Group, groupOf, type Row } from './collection.js';

/**
 * What one event does to one row. `apply` may use only the event and that row, never another row: stores write a
 * batch row by row, so after a crash some rows are ahead of others. It must not change its argument, and returns
 * undefined to leave things as they are.
 */
export interface Change {
  collection: Collection;
  id: string;
  /** `position` is the event's place in the log. */
  apply: (row: Row | undefined, position: string) => Row | undefined;
}

/**
 * Deletes rows, before the event's own changes. It is only for rows that have long been at rest, since a stale writer
 * could bring back a recent one. Any other row is overwritten instead.
 */
export interface Removal {
  collection: Collection;
  where: Filter;
}

export interface Projection {
  /** Raise the number at its end when the rows or indexes change: its group then rebuilds itself. */
  version: string;
  prefix: string;
  collections: readonly Collection[];
  project: (event: DomainEvent, source: Source) => (Change | Removal)[];
}

/** Throws for a projection whose collections are in two groups, since each group folds the log by itself. */
export const projectionsOf = (all: readonly Projection[], group: Group): Projection[] =>
  all.filter(({ version, collections }) => {
    const own = new Set(collections.map(groupOf));
    if (own.size !== 1) throw new Error(`The collections of ${version} must all be in one group`);
    return own.has(group);
  });

export interface Source {
  /** The stream's name without its prefix. */
  id: string;
  revision: number;
  /** Events of format 1 have none. */
  envelope?: Envelope;
}

export function projection<State, Event extends DomainEvent>(
  aggregate: Aggregate<State, Event>,
  definition: Pick<Projection, 'version' | 'collections'> & {
    project: (event: Event, source: Source) => (Change | Removal)[];
  },
): Projection {
  // Only events of this aggregate's streams are ever passed in.
  return { ...definition, prefix: aggregate.prefix, project: definition.project as Projection['project'] };
}

export const upsert = <R extends Row>(
  collection: Collection<R>,
  id: string,
  apply: (row: R | undefined, position: string) => R | undefined,
): Change => ({ collection, id, apply: apply as Change['apply'] });

/** Merges into a row that exists. */
export const update = <R extends Row>(
  collection: Collection<R>,
  id: string,
  changes: Partial<R> | ((row: R) => Partial<R>),
): Change =>
  upsert(collection, id, (row) => row && { ...row, ...(typeof changes === 'function' ? changes(row) : changes) });

export const remove = (collection: Collection, ...where: Filter): Removal => ({ collection, where });
